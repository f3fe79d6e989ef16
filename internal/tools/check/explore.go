package check

import (
	"context"
	"fmt"
	"math"
	"sync"

	"github.com/gorcce/gorcce/internal/base/fault"
)

// Seeds is a range of schedules.
type Seeds struct {
	First uint64
	Count int
}

// Check refuses a range that is negative or runs past the last seed.
func (s Seeds) Check() error {
	if s.Count < 0 || s.Count > 0 && s.First > math.MaxUint64-uint64(s.Count-1) {
		return &fault.Worded{Code: fault.Config, Text: fmt.Sprintf("%d schedules from seed %d: seeds run from 0 to %d", s.Count, s.First, uint64(math.MaxUint64))}
	}
	return nil
}

// Explore tries the seeds in order, several at once, until one fails. It returns
// the result of the lowest seed that fails, however the runs were timed, or else
// of the last. A run is cancelled when a lower seed has failed. try must report a
// run that ctx has ended as failed.
func Explore[R any](ctx context.Context, seeds Seeds, workers int, try func(ctx context.Context, seed uint64) (result R, failed bool)) R {
	var (
		mu      sync.Mutex
		next    int
		last    = seeds.Count - 1 // the run whose result is wanted
		wanted  R
		running = map[int]context.CancelFunc{}
		team    sync.WaitGroup
	)
	for range min(workers, seeds.Count) {
		team.Go(func() {
			mu.Lock()
			defer mu.Unlock()
			for next <= last {
				i := next
				next++
				runCtx, cancel := context.WithCancel(ctx)
				running[i] = cancel
				mu.Unlock()
				result, failed := try(runCtx, seeds.First+uint64(i))
				cancel()
				mu.Lock()
				delete(running, i)
				if i == last || failed && i < last {
					last, wanted = i, result
				}
				for j, stop := range running {
					if j > last {
						stop()
					}
				}
			}
		})
	}
	team.Wait()
	return wanted
}
