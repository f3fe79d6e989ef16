package job

import (
	"context"
	"fmt"
	"math"
	"sync"

	"github.com/gorcce/gorcce/internal/base/fault"
	"github.com/gorcce/gorcce/internal/tools/check"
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

// Explore runs the job on the virtual clock with each seed, on several workers
// at once, until one fails. It returns the result of the lowest seed that fails, or
// else that of the last with the warnings of all. It calls passed after each seed
// that does, one call at a time.
func (j Job) Explore(ctx context.Context, seeds Seeds, workers int, passed func()) *Result {
	if err := seeds.Check(); err != nil {
		return &Result{Err: err}
	}
	j, done := j.repeated()
	defer done()
	var (
		mu       sync.Mutex
		warnings []check.Finding
	)
	found := firstFailure(ctx, seeds, workers, func(ctx context.Context, seed uint64) (*Result, bool) {
		r := j.seeded(ctx, seed)
		if r.Status() != 0 {
			return r, true
		}
		mu.Lock()
		defer mu.Unlock()
		warnings = check.Merge(warnings, r.Findings)
		passed()
		return r, false
	})
	if found.Status() == 0 {
		found.Findings = warnings
	}
	return found
}

func (j Job) seeded(ctx context.Context, seed uint64) *Result {
	j.Spec.Sim, j.Spec.Schedule, j.Spec.Seed = true, nil, seed
	return j.Run(ctx)
}

// firstFailure returns the result of the lowest seed that fails, however the runs
// were timed, or else of the last. A run is cancelled when a lower seed has failed.
// try must report a run that ctx has ended as failed.
func firstFailure[R any](ctx context.Context, seeds Seeds, workers int, try func(ctx context.Context, seed uint64) (result R, failed bool)) R {
	var (
		mu      sync.Mutex
		next    int
		last    = seeds.Count - 1 // the run whose result is wanted
		wanted  R
		running = map[int]context.CancelFunc{}
		group   sync.WaitGroup
	)
	for range min(workers, seeds.Count) {
		group.Go(func() {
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
	group.Wait()
	return wanted
}
