package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/gorcce/gorcce/internal/base/fault"
	"github.com/gorcce/gorcce/internal/host/files"
	"github.com/gorcce/gorcce/internal/hw/spec"
	"github.com/gorcce/gorcce/internal/run/launch"
)

// A search orders the UEs' steps. But UEs may also talk through a file or a variable of their process, and a UE may
// act on a random number. None of that is a step. So a complete search is followed by a few seeds, which order
// everything else too. They prove nothing, but one that fails shows the proof to be wrong.

const (
	fewestSeeds = 8
	// fewestRuns is for what is random. Without probes, the less likely order of a Go map
	// with two keys comes once in 8 runs, so 48 runs miss it with a chance of 0.2%.
	fewestRuns = 48

	// No seed is begun once they have taken some time, and also some times as long as the search.
	seedTime, seedRatio = 2 * time.Second, 4
)

// SeedAdvice says why a seed may fail although no schedule does.
const SeedAdvice = "so it depends on something that a search cannot order, such as a file, a variable that UEs share, " +
	"a random number, the order of a Go map, or what an earlier run has left behind"

// Prove is Exhaust, followed by those seeds. If one of them fails, the result is its run, which has no Schedule.
func (j Job) Prove(ctx context.Context, budget Budget, workers int, passed func(schedules int)) Searched {
	trial, done := j.trial().repeated()
	defer done()
	began := time.Now()
	end := j.exhaust(ctx, trial, budget, workers, passed)
	if !end.Ran || end.Status() != 0 || context.Cause(ctx) != nil {
		return end
	}
	searched := time.Since(began)
	limit := searched + max(seedTime, seedRatio*searched)
	if budget.Time > 0 {
		limit = min(limit, budget.Time)
	}
	if end.Spec.WatchesFiles || !files.CanWatch { // two runs could get in each other's way in a file
		workers = 1
	}
	trial.Spec.Watchdog = cmp.Or(j.Spec.Watchdog, spec.WatchdogLimit) // as in the search
	failed := firstFailure(ctx, Seeds{Count: max(fewestSeeds, fewestRuns-end.Schedules)}, workers, func(ctx context.Context, seed uint64) (*Result, bool) {
		if time.Since(began) < limit {
			if r := trial.seeded(ctx, seed); r.Status() != 0 {
				return r, true
			}
		}
		return nil, false
	})
	if failed == nil {
		return end
	}
	if stuck, is := errors.AsType[*launch.StuckError](failed.Err); is && j.Spec.Watchdog == 0 && stuck.Code == fault.Watchdog {
		end.Uncovered = []string{end.blame(stuck.Holder, 0, fmt.Sprintf("with seed %d %s", failed.Spec.Seed, unseenWait))}
		end.Err = noProof(end.Uncovered...)
		return end
	}
	if failed.Ran && j.Outputs.Wanted() {
		if again := j.seeded(ctx, failed.Spec.Seed); again.Status() == failed.Status() {
			failed = again
		}
	}
	return Searched{Result: failed, Schedules: end.Schedules, Fails: failed.Ran && !failed.interrupted}
}

// Replay returns the flag of rccerun's, and its value, that repeats the run of a search that Fails.
func (s *Searched) Replay() (flag, value string) {
	if s.Spec.Schedule == nil {
		return "-seed", strconv.FormatUint(s.Spec.Seed, 10)
	}
	return "-schedule", s.Spec.Schedule.String()
}
