package main

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/gorcce/gorcce/internal/hw/choice"
	"github.com/gorcce/gorcce/internal/job"
)

// exhaustOptions is the flags of an exhaustive search.
type exhaustOptions struct {
	exhaustive bool
	budget     job.Budget
}

func (c *command) defineExhaustFlags() {
	f := c.flags
	f.BoolVar(&c.exhaustive, "exhaustive", false, "try every order of the UEs' steps that could make a difference, until one fails; implies -sim")
	f.Func("budget", "with -exhaustive, give up after `LIMIT`, which is a number of runs or a time", c.parseBudget)
	f.Func("schedule", "replay the failed run that -exhaustive has printed as `TEXT`; implies -sim", into(&c.job.Spec.Schedule, choice.Parse))
}

func (c *command) parseBudget(text string) error {
	before := c.budget
	if n, err := strconv.Atoi(text); err == nil && n > 0 {
		c.budget.Schedules, before.Time = n, 0
	} else if d, err := time.ParseDuration(text); err == nil && d > 0 {
		c.budget.Time, before.Schedules = d, 0
	} else {
		return errors.New("use a number of schedules or a time, above 0, as in 10000 or 30s")
	}
	if before != (job.Budget{}) {
		return errors.New("it is given twice: keep one number of schedules, and one time")
	}
	return nil
}

func (c *command) configureExhaust() error {
	if c.given("budget") && !c.exhaustive {
		return errors.New("-budget needs -exhaustive")
	}
	var orders []string
	for _, name := range []string{"exhaustive", "schedule", "explore", "seed"} {
		if c.given(name) && (name != "exhaustive" || c.exhaustive) {
			orders = append(orders, "-"+name)
		}
	}
	if len(orders) > 1 && (c.exhaustive || c.given("schedule")) {
		return fmt.Errorf("%s and %s each decide the order of the UEs: use one of them", orders[0], orders[1])
	}
	if c.exhaustive {
		c.job.Spec.Schedule = new(choice.Schedule) // the first
	}
	return nil
}

// exhaust carries out -exhaustive.
func (c *command) exhaust() int {
	j, shown := c.job, time.Time{}
	j.Quiet = true
	s := j.Prove(c.ctx, c.budget, c.workers(), func(passed int) {
		if time.Since(shown) > 100*time.Millisecond {
			c.progress("%s so far", schedules(passed))
			shown = time.Now()
		}
	})
	c.progress("")
	status := c.concludeSearch(&s)
	if s.Ran || s.Schedules > 0 {
		say(c.stderr, "%s", schedules(s.Schedules))
	}
	return status
}

func (c *command) concludeSearch(s *job.Searched) int {
	switch {
	case context.Cause(c.ctx) != nil:
		say(c.stderr, "the search is unfinished")
		return c.refuse(nil)
	case s.Fails:
		c.showOutput(s.Result)
		status := c.conclude(s.Result)
		flag, value := s.Replay()
		if s.Spec.Schedule == nil {
			say(c.stderr, "no schedule fails, but seed %s does, %s", value, job.SeedAdvice)
		} else if len(s.Choices) == 0 && c.failsPlainly(s.Result) {
			say(c.stderr, "it fails in the usual order, with no choice changed")
		}
		if s.Spec.Processes && !c.job.Spec.Processes {
			say(c.stderr, "a UE exits the process, which would hide this, so each has been given its own")
			say(c.stderr, "to replay it:\n  %s", strings.Replace(c.replay(flag, value, "exhaustive", "budget", "jobs", "mode"), " -schedule ", " -mode process -schedule ", 1))
		} else {
			say(c.stderr, "to replay it:\n  %s", c.replay(flag, value, "exhaustive", "budget", "jobs"))
		}
		return status
	case !s.Ran:
		return c.refuse(s.Err)
	}
	if s.Spec.Check {
		whole := *s.Result
		whole.Err = nil // it is the search that is unfinished, and no run
		c.sayFindings(&whole)
	}
	saved := c.save(s.Result)
	switch {
	case s.Err != nil:
		return c.complain(s.Err)
	case s.Spec.Check:
		say(c.stderr, "the search is complete, and nothing fails")
	default:
		say(c.stderr, "the search is complete, and nothing fails; add -check to look for races too")
	}
	return saved
}

// failsPlainly reports whether a plain run on the virtual clock fails too, whose order is not the search's first.
func (c *command) failsPlainly(found *job.Result) bool {
	j := c.job
	j.Quiet = true
	return j.FailsPlainly(c.ctx, found)
}

// sayChoices says what a schedule has changed in a run that fails.
func (c *command) sayChoices(r *job.Result) {
	if len(r.Choices) > 0 && r.Status() != 0 {
		say(c.stderr, "the choices that matter:\n  %s", strings.Join(r.Choices, "\n  "))
	}
}

func schedules(n int) string {
	if n == 1 {
		return "1 schedule"
	}
	return fmt.Sprintf("%d schedules", n)
}
