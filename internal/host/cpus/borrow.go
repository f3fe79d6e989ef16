package cpus

import (
	"runtime"
	"sync"
	"time"

	"github.com/gorcce/gorcce/internal/host/pace"
)

// borrowed is held by the one run that may change this process's GOMAXPROCS.
var borrowed sync.Mutex

// bystanders is how many goroutines a process may have besides a run's, and still
// count as doing nothing else: main, and those of package testing that wait for the run.
const bystanders = 4

// Borrow is Narrow for a run of so many goroutines inside somebody else's program.
// It narrows only while that has hardly any others, so a server or parallel tests
// keep their CPUs. giveBack returns when GOMAXPROCS is as it was.
func Borrow(meter *pace.Meter, goroutines int) (giveBack func()) {
	if !borrowed.TryLock() {
		return func() {}
	}
	all := runtime.GOMAXPROCS(0)
	var narrowing sync.WaitGroup
	narrowing.Go(func() {
		defer borrowed.Unlock()
		// A UE that saves and restores the setting, as testing.AllocsPerRun does, may keep our 1.
		defer func() {
			if runtime.GOMAXPROCS(0) == 1 {
				runtime.GOMAXPROCS(all)
			}
		}()
		Narrow(meter.AwaitWaits, func(span time.Duration) float64 {
			if rate := meter.Pace(span); runtime.NumGoroutine()-1 <= goroutines+bystanders {
				return rate
			}
			return 0
		})
	})
	return func() {
		meter.Close()
		narrowing.Wait()
	}
}
