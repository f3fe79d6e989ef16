package rcce

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/gorcce/gorcce/internal/hw/choice"
	"github.com/gorcce/gorcce/internal/hw/spec"
	"github.com/gorcce/gorcce/internal/job"
)

// ErrUnfinished is the kind of error that Run returns when Exhaustive has neither
// found a failure nor proved that there is none, as when its budget is spent.
const ErrUnfinished = job.ErrUnfinished

// order checks the fields that decide the order of the UEs, and reads the schedule.
func (c *Config) order(s *spec.Spec) (err error) {
	switch {
	case c.MaxSchedules < 0 || c.MaxTime < 0:
		return errors.New("MaxSchedules and MaxTime cannot be negative; 0 is no limit")
	case !c.Exhaustive && (c.MaxSchedules > 0 || c.MaxTime > 0):
		return errors.New("MaxSchedules and MaxTime need Exhaustive")
	case c.Exhaustive && c.Schedule != "" || c.Explore != 0 && (c.Exhaustive || c.Schedule != ""):
		return errors.New("each of Exhaustive, Schedule and Explore decides the order of the UEs: use one of them")
	case c.Schedule != "":
		if s.Schedule, err = choice.Parse(c.Schedule); err != nil {
			return fmt.Errorf("the Schedule %q: %w", c.Schedule, err)
		}
	}
	return nil
}

func (c *Config) exhaust(ctx context.Context, j job.Job) (Result, error) {
	// One run at a time, since they share whatever variables the UEs' function has captured.
	s := j.Prove(ctx, job.Budget{Schedules: c.MaxSchedules, Time: c.MaxTime}, 1, func(int) {})
	result, err := conclude(s.Result)
	if result.Schedules, result.Unseen = s.Schedules, s.Uncovered != nil; s.Fails && s.Spec.Schedule == nil {
		err = fmt.Errorf("no schedule fails, but Seed %d does, %s: %w", result.Seed, job.SeedAdvice, err)
	} else if s.Fails {
		result.Schedule = s.Spec.Schedule.String()
		err = fmt.Errorf("with Schedule %q: %w", result.Schedule, err)
	}
	return result, err
}

// choicesError says what a schedule has changed in a run that fails.
func choicesError(r *job.Result) error {
	if len(r.Choices) == 0 || r.Status() == 0 {
		return nil
	}
	return errors.New("the choices that matter:\n  " + strings.Join(r.Choices, "\n  "))
}
