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
	// launched says that rccerun -instrument has started the program. Then its time is
	// virtual outside the UEs too, as it may read that before they start or after they end.
	launched = os.Getenv(spec.EnvInstrument) != ""
	// epoch is when every program begins.
	epoch = time.Date(2010, time.January, 1, 0, 0, 0, 0, time.UTC)
	// outside is the clock of code that is no UE's, in nanoseconds: the latest time that a UE
	// has seen. It moves a little at each look, so that a loop that waits for it ends.
	outside atomic.Int64
)

// Now is time.Now.
func Now() time.Time {
	if u := Here(); u.hasClock() {
		return date(u.readClock())
	}
	if launched {
		return date(time.Duration(outside.Add(int64(time.Microsecond))))
	}
	return time.Now()
}

// Sleep is time.Sleep.
func Sleep(d time.Duration) {
	if u := Here(); u.hasClock() && unit.Sleep(u.core, d) == nil {
		u.now()
		return
	}
	time.Sleep(d)
	if launched {
		outside.Add(int64(max(d, 0)))
	}
}

func date(t time.Duration) time.Time { return epoch.Add(t).Local() }

// hasClock reports whether u is a UE whose core is not in use for a library call.
func (u *UE) hasClock() bool { return u != nil && u.useCore(func() error { return nil }) }

// readClock is now, at the price of a system call.
func (u *UE) readClock() time.Duration {
	_ = u.core.ReadClock() // if the run has ended, the program's next call says so
	return u.now()
}

// now returns the UE's time since the epoch, and lets the clock outside catch up.
func (u *UE) now() time.Duration {
	now := u.run.start + time.Duration(u.core.Now()/timing.Nanosecond)
	if launched {
		outside.Store(max(outside.Load(), int64(now)))
	}
	return now
}
