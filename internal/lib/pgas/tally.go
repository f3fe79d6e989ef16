package pgas

import (
	"sync/atomic"

	"github.com/gorcce/gorcce/chip"
	"github.com/gorcce/gorcce/internal/hw/region"
)

// A wait for any of many notifications would look at each, and so to take them all
// would cost their square. An annex therefore has a tally for each run of them, which
// is never less than how many are set. Tallies only spare the host, and take no
// virtual time. The first run, which is all that most programs use, goes without.
const run = 256

func (p *Process) tallyAt(id int) int64 { return p.notificationAt(int(p.notifications) + id/run) }

func (p *Process) tally(annex *chip.Window, id int) *atomic.Int64 {
	return &region.View[atomic.Int64](annex.Bytes[p.tallyAt(id):][:wordSize])[0]
}

// swapNotification sets or clears a notification, and returns what it held.
func (c *Call) swapNotification(annex *chip.Window, id int, q chip.Queue, value uint64) uint64 {
	if id >= run && value != 0 {
		c.tally(annex, id).Add(1)
	}
	old := c.core.SwapWord(annex, c.notificationAt(id), q, value)
	if id >= run && old != 0 {
		c.tally(annex, id).Add(-1)
	}
	return old
}

// lowestSet returns the first notification from id up to end that is set, or a value of 0.
func (c *Call) lowestSet(annex *chip.Window, id, end int) (lowest int, value uint64) {
	for ; id < end; id += run - id%run {
		if id >= run && c.tally(annex, id).Load() == 0 {
			continue
		}
		if i, value := c.core.FirstSetWord(annex, c.notificationAt(id), min(run-id%run, end-id)); value != 0 {
			return id + i, value
		}
	}
	return 0, 0
}
