package site_test

import (
	"testing"

	"github.com/gorcce/gorcce/internal/hw/region"
	"github.com/gorcce/gorcce/internal/hw/site"
)

func TestLocalsAreTheSameOnAStackThatHasMoved(t *testing.T) {
	// A frame's link, a return address, a pointer to a local variable, and a count.
	before := []uintptr{0x52fd0, 0x5d9a31, 0x52f98, 7}
	for name, c := range map[string]struct {
		after []uintptr
		same  bool
	}{
		"moved":              {[]uintptr{0x9ffd0, 0x5d9a31, 0x9ff98, 7}, true},
		"counted":            {[]uintptr{0x52fd0, 0x5d9a31, 0x52f98, 8}, false},
		"moved and counted":  {[]uintptr{0x9ffd0, 0x5d9a31, 0x9ff98, 8}, false},
		"moved, and gone on": {[]uintptr{0x9ffd0, 0x5d9a31, 0x9ffa0, 7}, false},
		"in a shorter frame": {before[:3], false},
	} {
		if site.SameLocals(region.Bytes(before), region.Bytes(c.after)) != c.same {
			t.Errorf("%s: want %v", name, c.same)
		}
	}
}
