package chip

import "github.com/gorcce/gorcce/internal/hw/event"

// Lock waits until it has taken owner's test-and-set register.
func (c *Core) Lock(owner int) error {
	goal := event.Goal{Kind: event.ToUnlock, Place: int32(owner)}
	r := &c.chip.registers[owner]
	wait := Wait{Peer: Anyone, For: goal, Remote: true, Owner: owner}
	if c.guided != nil {
		if err := c.stepLock(&wait); err != nil {
			return err
		}
	}
	return c.Await(&wait, func() bool {
		if c.sim {
			c.unit.AdvanceTo(r.freed)
			c.unit.Sync(0)
		}
		for !r.holder.CompareAndSwap(0, int32(c.rank+1)) {
			if holder := r.holder.Load(); holder != 0 {
				c.Awaiting(int(holder-1), goal)
				return false
			}
		}
		if c.sim {
			c.unit.AdvanceTo(r.freed)
			c.unit.Advance(c.chip.model.Lock(c.rank, c.unit.Now(), owner))
		}
		c.chip.orderings.acquire(c.chip.lockKey(owner))
		c.endWaitEvent()
		c.Emit(event.Event{Kind: event.Lock, Peer: int32(owner)})
		return true
	})
}

// Unlock frees owner's register. As on the chip, any core may do so.
func (c *Core) Unlock(owner int) {
	if c.guided != nil {
		c.stepUnlock(owner)
	}
	r := &c.chip.registers[owner]
	if c.sim {
		c.unit.Sync(0)
		c.unit.Advance(c.chip.model.Lock(c.rank, c.unit.Now(), owner))
		r.freed = c.unit.Now()
	}
	c.Emit(event.Event{Kind: event.Unlock, Peer: int32(owner), Value: int64(r.holder.Load() - 1)})
	c.chip.orderings.release(c.chip.lockKey(owner))
	r.holder.Store(0)
	c.unit.Notify(owner)
}

// lockKey names a register to the race detector, apart from every MPB byte.
func (c *Chip) lockKey(owner int) int64 { return int64(-len(c.mpbs)*stampsPerByte - 1 - owner) }
