package event

import (
	"encoding/binary"
	"sync"
	"sync/atomic"

	"github.com/gorcce/gorcce/internal/hw/region"
)

const (
	// TextBytes is the room that Texts takes in the region.
	TextBytes = 16 << 20
	maxText   = 1<<16 - 1
)

// Text names a string in the region. Zero is the empty string. Equal strings
// from different processes have different Texts.
type Text uint32

// Texts stores the strings that events and reports refer to.
type Texts struct {
	used  *atomic.Uint64
	bytes []byte // each string follows its 16-bit length

	mu      sync.RWMutex
	ids     map[string]Text
	strings map[Text]string
}

// NewTexts carves a table from r.
func NewTexts(r *region.Region) *Texts {
	return &Texts{
		used:    &region.Carve[atomic.Uint64](r, 1)[0],
		bytes:   region.Carve[byte](r, TextBytes-region.HostLine),
		ids:     map[string]Text{"": 0},
		strings: map[Text]string{0: ""},
	}
}

// Intern stores s, cut to 64 KiB. When the table is full, s becomes empty.
func (t *Texts) Intern(s string) Text {
	s = s[:min(len(s), maxText)]
	t.mu.RLock()
	id, known := t.ids[s]
	t.mu.RUnlock()
	if known {
		return id
	}
	size := uint64(2 + len(s))
	end := t.used.Add(size)
	if end > uint64(len(t.bytes)) {
		return 0
	}
	start := end - size
	binary.LittleEndian.PutUint16(t.bytes[start:], uint16(len(s)))
	copy(t.bytes[start+2:], s)
	id = Text(start + 2)
	t.mu.Lock()
	defer t.mu.Unlock()
	t.ids[s] = id
	return id
}

// String returns a stored string.
func (t *Texts) String(id Text) string {
	t.mu.RLock()
	s, known := t.strings[id]
	t.mu.RUnlock()
	if known {
		return s
	}
	size := binary.LittleEndian.Uint16(t.bytes[id-2:])
	s = string(t.bytes[id:][:size])
	t.mu.Lock()
	defer t.mu.Unlock()
	t.strings[id] = s
	return s
}
