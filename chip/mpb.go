package chip

import (
	"github.com/gorcce/gorcce/internal/hw/event"
)

// Address is a byte in some UE's MPB.
type Address struct{ UE, Offset int }

// Use says what a put or get is part of.
type Use struct {
	// Footprint is the size of the whole message. It decides which cache the
	// private end of the copy fits in.
	Footprint int
	// Library marks the library's own traffic, as against the program's.
	Library bool
}

func (c *Core) index(a Address) int { return a.UE*c.stride + a.Offset }

// Put copies private memory into an MPB. A last, partial line costs a whole one.
// Another UE may rely on the bytes once it has seen a later flag write of this UE.
func (c *Core) Put(to Address, src []byte, use Use) {
	if c.sim {
		c.unit.Sync(slack)
		c.unit.Advance(c.chip.model.Put(c.rank, c.unit.Now(), to.UE, len(src), use.Footprint))
	}
	if c.log != nil {
		c.emit(access(event.Put, to, len(src), use))
	}
	copy(c.mpbs[c.index(to):], src)
}

// Get copies from an MPB into private memory.
func (c *Core) Get(dst []byte, from Address, use Use) {
	if c.sim {
		c.unit.Sync(slack)
		c.unit.Advance(c.chip.model.Get(c.rank, c.unit.Now(), from.UE, len(dst), use.Footprint))
	}
	copy(dst, c.mpbs[c.index(from):])
	if c.log != nil {
		c.emit(access(event.Get, from, len(dst), use))
	}
}

func access(kind event.Kind, a Address, size int, use Use) *event.Event {
	return &event.Event{Kind: kind, Peer: int32(a.UE), Addr: int64(a.Offset), Size: int64(size), Library: use.Library}
}

// Notify wakes UEs that wait for a change in owner's MPB. Flag writes do so
// themselves; this is for a put that may have covered a flag.
func (c *Core) Notify(owner int) { c.unit.Notify(owner) }
