package rcce

import (
	"github.com/gorcce/gorcce/chip"
	"github.com/gorcce/gorcce/internal/base/fault"
)

// Counter is one of the chip's 96 atomic counters, which all start at 0.
type Counter struct {
	ue    *UE
	index int
}

// Counter returns counter number index, from 0 to 95.
func (ue *UE) Counter(index int) Counter { return Counter{ue, index} }

// Add adds delta in one step, and returns the value before.
func (c Counter) Add(delta int64) (int64, error) {
	return c.update("Counter.Add", func(old uint64) uint64 { return old + uint64(delta) })
}

// Store sets the counter.
func (c Counter) Store(value int64) error {
	_, err := c.update("Counter.Store", func(uint64) uint64 { return uint64(value) })
	return err
}

// Load returns the counter.
func (c Counter) Load() (int64, error) { return c.update("Counter.Load", nil) }

func (c Counter) update(call string, change func(old uint64) uint64) (int64, error) {
	var old uint64
	err := c.ue.do(call, func() error {
		core := c.ue.core()
		if c.index < 0 || c.index >= chip.Counters {
			return core.Errorf(fault.Argument, "there is no counter %d; they run from 0 to %d", c.index, chip.Counters-1)
		}
		window, offset := core.CounterWindow(), int64(8*c.index)
		if change != nil {
			old = core.UpdateWord(window, offset, 0, change)
		} else {
			old = core.PollWord(window, offset)
		}
		core.SawWord(window, offset, old)
		return nil
	})
	return int64(old), err
}
