package report

import (
	"math/bits"

	"github.com/gorcce/gorcce/internal/hw/event"
)

// write is who last changed something that UEs wait for, and when.
type write struct {
	time int64
	ue   int32
}

// causes remembers the last write to each bit of a flag, each lock and each off-chip word.
type causes map[place]write

type place struct {
	address int64
	bit     int
}

// maxCauses bounds the memory for a program that keeps using new words. A cause
// matters only until it is seen, so little is lost by forgetting them all.
const maxCauses = 1 << 19

// follow notes e if it is a write. If it is a read, follow returns what it saw.
func (c causes) follow(e *event.Event) write {
	const lock = spaceOfUE - 1
	switch e.Kind {
	case event.FlagWrite:
		c.note(onChip(e.Peer, e.Addr), e.Mask, e)
	case event.Unlock:
		c.note(onChip(e.Peer, lock), 1, e)
	case event.Release:
		c.note(e.Addr, 1, e)
	case event.FlagSeen:
		return c.latest(onChip(e.Peer, e.Addr), e.Mask)
	case event.WaitEnd:
		return write{time: e.Value, ue: e.Peer}
	case event.Lock:
		return c.latest(onChip(e.Peer, lock), 1)
	case event.Acquire:
		return c.latest(e.Addr, 1)
	}
	return write{}
}

const spaceOfUE = 1 << 32

// onChip gives a place in a core a key that no off-chip address has.
func onChip(ue int32, offset int64) int64 { return ^(int64(ue)*spaceOfUE + offset) }

func (c causes) note(address int64, mask uint8, e *event.Event) {
	if len(c) >= maxCauses {
		clear(c)
	}
	for ; mask != 0; mask &= mask - 1 {
		c[place{address, bits.TrailingZeros8(mask)}] = write{time: e.Time, ue: e.UE}
	}
}

func (c causes) latest(address int64, mask uint8) (last write) {
	for ; mask != 0; mask &= mask - 1 {
		if w := c[place{address, bits.TrailingZeros8(mask)}]; w.time > last.time {
			last = w
		}
	}
	return last
}
