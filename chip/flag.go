package chip

import (
	"math/bits"
	"sync/atomic"

	"github.com/gorcce/gorcce/internal/hw/event"
	"github.com/gorcce/gorcce/internal/hw/region"
)

// stampsPerByte is how finely the virtual clock remembers when flags changed.
const stampsPerByte = 4

// FlagByte is a byte of some UE's MPB that holds flags. Go has no atomic bytes,
// and two cores write neighbouring flags at once, so it is reached through the
// 32-bit word around it. Every supported host is little-endian.
type FlagByte struct {
	word       *atomic.Uint32
	ue, offset int32
}

// FlagByte returns the flag byte at an address.
func (c *Core) FlagByte(at Address) FlagByte {
	return FlagByte{region.Word(c.mpbs, c.index(at)&^3), int32(at.UE), int32(at.Offset)}
}

// UE returns the rank in whose MPB the byte is.
func (f FlagByte) UE() int { return int(f.ue) }

func (f FlagByte) shift() uint32 { return uint32(f.offset) & 3 * 8 }

func (f FlagByte) address() Address { return Address{int(f.ue), int(f.offset)} }

// Peek returns the byte. It is free and leaves no trace, so that how often a
// wait looks makes no difference. Call SawFlag before acting on it.
func (f FlagByte) Peek() byte { return byte(f.word.Load() >> f.shift()) }

// WriteFlag sets the bits in mask to those of value.
func (c *Core) WriteFlag(f FlagByte, mask, value byte) {
	if c.observed {
		c.beforeFlagWrite(f, mask, value, false)
	}
	for {
		old := f.word.Load()
		if f.word.CompareAndSwap(old, old&^(uint32(mask)<<f.shift())|uint32(value&mask)<<f.shift()) {
			break
		}
	}
	c.unit.Notify(f.UE())
}

// ChangeFlag is a faster WriteFlag for the library's own flag bytes, each of
// which has one writer, who therefore knows its old value.
func (c *Core) ChangeFlag(f FlagByte, old, value byte) {
	if c.observed {
		c.beforeFlagWrite(f, old^value, value, true)
	}
	f.word.Add((uint32(value) - uint32(old)) << f.shift())
	c.unit.Notify(f.UE())
}

// SawFlag accounts for the look that found value in the bits of mask. It orders
// the UE after whoever wrote them.
func (c *Core) SawFlag(f FlagByte, mask, value byte, library bool) {
	if c.observed {
		c.afterFlagRead(f, mask, value, library)
	}
}

// PollFlag reads the bits in mask for a program that may be polling them. Only
// the program knows which value it hopes for, so every read lets others run.
func (c *Core) PollFlag(f FlagByte, mask byte) byte {
	c.Yield()
	c.Poll()
	value := f.Peek() & mask
	c.SawFlag(f, mask, value, false)
	return value
}

func (c *Core) beforeFlagWrite(f FlagByte, mask, value byte, library bool) {
	i := c.index(f.address())
	if c.sim {
		c.unit.Sync(slack)
		c.unit.Advance(c.chip.model.FlagWrite(c.rank, c.unit.Now(), f.UE()))
		for m := mask; m != 0; m &= m - 1 {
			c.chip.stamps[stampIndex(i, m)] = c.unit.Now()
		}
	}
	if c.log != nil {
		c.emitFlag(event.FlagWrite, f, mask, value, library)
	}
	c.chip.orderings.release(int64(-i - 1))
}

func (c *Core) afterFlagRead(f FlagByte, mask, value byte, library bool) {
	i := c.index(f.address())
	if c.sim {
		for m := mask; m != 0; m &= m - 1 {
			c.unit.AdvanceTo(c.chip.stamps[stampIndex(i, m)])
		}
		c.unit.Advance(c.chip.model.FlagRead(c.rank, c.unit.Now(), f.UE()))
	}
	c.chip.orderings.acquire(int64(-i - 1))
	if c.log != nil {
		c.endWaitEvent()
		c.emitFlag(event.FlagSeen, f, mask, value, library)
	}
}

func (c *Core) emitFlag(kind event.Kind, f FlagByte, mask, value byte, library bool) {
	c.emit(&event.Event{Kind: kind, Peer: f.ue, Addr: int64(f.offset), Mask: mask, Value: int64(value & mask), Library: library})
}

// stampIndex finds the stamp of the lowest bit in mask.
func stampIndex(index int, mask byte) int {
	return index*stampsPerByte + bits.TrailingZeros8(mask)*stampsPerByte/8
}
