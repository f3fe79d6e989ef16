package sched_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/gorcce/gorcce/internal/hw/choice"
	"github.com/gorcce/gorcce/internal/hw/sched"
	"github.com/gorcce/gorcce/internal/hw/spec"
	"github.com/gorcce/gorcce/internal/machine"
)

// A loop that sleeps or counts as it polls looks like work. A search has nobody to ask, so it gives up.
func TestOnlyASearchEndsAUEThatSeemsToWork(t *testing.T) {
	for schedule, want := range map[*choice.Schedule]sched.Reason{nil: sched.NotStopped, {}: sched.ByWatchdog} {
		synctest.Test(t, func(t *testing.T) {
			m, err := machine.New(&spec.Spec{UEs: 2, Sim: true, Schedule: schedule})
			if err != nil {
				t.Fatal(err)
			}
			defer m.Close() //nolint:errcheck // the test is over
			unit := m.Board().Unit(0, nil)
			unit.Begin()
			watcher, got, began := sched.NewWatcher(m.Board()), sched.NotStopped, time.Now()
			for ; got == sched.NotStopped && time.Since(began) < time.Minute; time.Sleep(time.Second / 2) {
				got = watcher.Scan()
			}
			if got != want || time.Since(began) < 30*time.Second {
				t.Errorf("with the schedule %v: reason %d after %v", schedule, got, time.Since(began))
			}
		})
	}
}
