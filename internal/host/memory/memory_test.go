package memory

import (
	"errors"
	"os"
	"testing"
)

func newFile(t *testing.T) *os.File {
	f, err := NewFile()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = f.Close() }) // nothing in it is wanted
	return f
}

func mapped(t *testing.T, f *os.File, offset, size int64) []byte {
	grown := Grow(f, offset+size)
	mem, err := Map(f, offset, size)
	if err := errors.Join(grown, err); err != nil {
		t.Fatal(err)
	}
	return mem
}

func TestTheFileGrowsUnderItsMappingsAndNeverShrinks(t *testing.T) {
	const part = 64 << 10
	f := newFile(t)
	first, third := mapped(t, f, 0, part), mapped(t, f, 2*part, part)
	first[0], third[part-1] = 1, 3
	second := mapped(t, f, part, part)
	second[0] = 2
	whole := mapped(t, f, 0, 3*part)
	if got := [...]byte{whole[0], whole[part], whole[3*part-1]}; got != [...]byte{1, 2, 3} {
		t.Errorf("the whole shows %v", got)
	}
	if err := errors.Join(Unmap(first), Unmap(second), Unmap(third), Unmap(whole)); err != nil {
		t.Error(err)
	}
}

func TestARetiredMappingIsHarmless(t *testing.T) {
	f := newFile(t)
	live, late := mapped(t, f, 0, 100), mapped(t, f, 0, 100)
	if err := Retire(late); err != nil {
		t.Fatal(err)
	}
	if late[99] = 1; live[99] != 0 {
		t.Error("a late write has reached the file")
	}
	if err := Unmap(live); err != nil {
		t.Error(err)
	}
}
