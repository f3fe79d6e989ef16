package meter

import (
	"os"
	"sync/atomic"
	"time"

	"github.com/gorcce/gorcce/internal/hw/spec"
	"github.com/gorcce/gorcce/internal/hw/timing"
	"github.com/gorcce/gorcce/internal/lib/unit"
)

var (
	// virtual says that package time is to follow the virtual clock. A program may
	// read the time before it starts its UEs, so the chip comes too late to ask.
	virtual = os.Getenv(spec.EnvInstrument) != ""
	// epoch is when every run begins.
	epoch = time.Date(2010, time.January, 1, 0, 0, 0, 0, time.UTC)
	// outside is the clock of code that is no UE's, in nanoseconds: the latest time that a UE
	// has seen. It moves a little at each look, so that a loop that waits for it ends.
	outside atomic.Int64
)

// Now is time.Now.
func Now() time.Time {
	if !virtual {
		return time.Now()
	}
	u := Here()
	if u == nil || !u.outsideLibrary() {
		return epoch.Add(time.Duration(outside.Add(int64(time.Microsecond)))).Local()
	}
	_ = u.core.ReadClock() // if the run has ended, the program's next call says so
	return epoch.Add(u.publishTime()).Local()
}

// Sleep is time.Sleep.
func Sleep(d time.Duration) {
	if u := Here(); u != nil && u.outsideLibrary() && unit.Sleep(u.core, d) == nil {
		u.publishTime()
		return
	}
	time.Sleep(d)
	outside.Add(int64(max(d, 0)))
}

func (u *UE) outsideLibrary() bool { return u.useCore(func() error { return nil }) }

func (u *UE) publishTime() time.Duration {
	now := time.Duration(u.core.Now() / timing.Nanosecond)
	outside.Store(max(outside.Load(), int64(now)))
	return now
}
