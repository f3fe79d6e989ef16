package chip

import (
	"time"

	"github.com/gorcce/gorcce/internal/hw/timing"
)

// Sleep lets time pass on the run's clock, while the core does nothing. Call it
// between Enter and Leave.
func (c *Core) Sleep(d timing.Time) {
	if !c.sim {
		time.Sleep(time.Duration(d / timing.Nanosecond))
		return
	}
	c.stopPolling()
	now := c.unit.Now()
	c.awaitController(now + min(max(d, 0), timing.Never-1-now))
}

// ReadClock charges for asking the core's operating system the time, so that a loop
// that waits for the clock ends. It is for the virtual clock, and fails once the
// run has ended.
func (c *Core) ReadClock() error {
	const systemCall = 200 // cycles, as Barrelfish's technical note 005 measured
	const turn = 50 * timing.Microsecond
	if c.closed {
		return nil
	}
	before := c.unit.Now()
	c.pauseProgram()
	c.unit.Advance(c.chip.model.Cycles(c.rank, before, systemCall))
	if c.unit.Now()/turn != before/turn { // nobody else sees the reading, so others need to run only now and then
		c.unit.Sync(0)
	}
	c.resumeProgram()
	return c.stopped()
}
