package job

import (
	"context"
	"fmt"
	"time"

	"github.com/gorcce/gorcce/internal/base/fault"
	"github.com/gorcce/gorcce/internal/hw/choice"
	"github.com/gorcce/gorcce/internal/hw/event"
	"github.com/gorcce/gorcce/internal/hw/spec"
	"github.com/gorcce/gorcce/internal/machine"
	"github.com/gorcce/gorcce/internal/run/launch"
	"github.com/gorcce/gorcce/internal/tools/check"
	"github.com/gorcce/gorcce/internal/tools/report"
	"github.com/gorcce/gorcce/internal/tools/search"
)

// Budget limits an exhaustive search. Schedules or Time of 0 is no limit.
type Budget struct {
	Schedules int
	Time      time.Duration // no run is begun after it, and any but the first is cut short
	Turns     int           // that a polling loop is given to end by itself; 0 is choice.LongSpin
}

// Searched is how an exhaustive search ended.
type Searched struct {
	// Result is that of the schedule that fails, which is in its Spec. Otherwise it is
	// that of the last one, with the warnings of all; and then Err is ErrUnfinished,
	// unless every class has been run.
	*Result
	Schedules int  // that have been run, the one that fails too
	Fails     bool // the program does, under the result's schedule; or it polls on, with no end in sight
	// Uncovered is the lines that it could not cover, each with the reason and the remedy.
	Uncovered []string
}

// ErrUnfinished is the end of a search that has neither found a failure nor run every class.
const ErrUnfinished = unfinished("the search is unfinished")

type unfinished string

func (u unfinished) Error() string { return string(u) }
func (unfinished) ExitStatus() int { return launch.StatusUnfinished }

// Exhaust runs the job with one schedule of each class, until one fails, on several
// workers at once. After each run that passes it calls passed with the classes so far.
func (j Job) Exhaust(ctx context.Context, budget Budget, workers int, passed func(schedules int)) Searched {
	trial, done := j.trial().repeated()
	defer done()
	return j.exhaust(ctx, trial, budget, workers, passed)
}

// exhaust makes most of its runs with trial.
func (j Job) exhaust(ctx context.Context, trial Job, budget Budget, workers int, passed func(schedules int)) Searched {
	s, pool, began := &searching{Search: search.New(budget.Turns), job: j, gaps: gaps{}}, newPool(trial, workers), time.Now()
	runs, stopRuns := context.WithCancel(ctx)
	defer pool.running.Wait()
	defer stopRuns()
	for first := true; ; first = false {
		schedule := s.Schedule()
		r := pool.run(runs, schedule, s.Planned)
		if runs.Err() != nil && ctx.Err() == nil {
			return s.end(ctx, true)
		}
		if !r.Ran || r.outOfMemory() || context.Cause(ctx) != nil {
			return Searched{Result: r, Schedules: s.Count}
		}
		genuine, fails := !schedule.Pretends(), r.Status() != 0 && (r.verdict == choice.Followed || r.verdict == choice.Polled)
		switch {
		case fails && first && j.hasPassed && !r.waitsUnseen():
			return r.spoilt(j.written)
		case !j.Spec.WatchesFiles && len(r.written) > 0 && (!first || !fails): // the first run has had the files to itself
			pool.running.Wait()
			j.Spec.WatchesFiles, j.hasPassed, j.written = true, true, map[string]bool{}
			j.noteWritten(r)
			return j.Exhaust(ctx, budget, 1, passed)
		case genuine && r.waitsUnseen():
			r.Findings, r.Err = nil, noProof(r.uncovered...)
			return Searched{Result: r, Schedules: s.Count + 1, Uncovered: r.uncovered}
		case (first || genuine && r.Status() != 0) && j.trial().guardDisturbs(ctx, r):
			j.Spec.Unguarded, j.hasPassed = true, false
			return j.Exhaust(ctx, budget, workers, passed)
		case genuine && fails:
			return Searched{Result: j.explainFailure(ctx, r), Schedules: s.Count + 1, Fails: true}
		case genuine && r.exiter != choice.Any:
			return j.exhaustProcesses(ctx, budget, workers, passed, r)
		case first && budget.Time > 0:
			limit := time.AfterFunc(budget.Time-time.Since(began), stopRuns)
			defer limit.Stop()
		}
		j.noteWritten(r)
		more := s.advance(ctx, r)
		spent := budget.Schedules > 0 && max(s.Count, s.Repeats) >= budget.Schedules && s.Counts() || budget.Time > 0 && time.Since(began) >= budget.Time
		if !more || spent {
			return s.end(ctx, more)
		}
		passed(s.Count)
	}
}

// searching is a search, and what its runs have shown so far.
type searching struct {
	*search.Search
	job      Job
	warnings []check.Finding
	gaps     gaps
	last     *Result // of the latest class
	genuine  *Result // of the latest run that has pretended nothing
}

// advance takes a run that does not end the search by itself, and reports whether there is another.
func (s *searching) advance(ctx context.Context, r *Result) (more bool) {
	genuine, count := !r.Spec.Schedule.Pretends(), s.Count
	r.history.Passed = r.Status() == 0 && r.exiter == choice.Any
	more = (!genuine || r.verdict != choice.TooLong) && s.Advance(r.history)
	if s.last == nil || s.Count > count {
		s.last = r
	}
	if genuine {
		s.warnings, s.genuine = check.Merge(s.warnings, r.Findings), r
	}
	s.gaps.add(ctx, s.job, s.genuine, s.Gaps)
	s.Gaps = nil
	return more
}

// end is for a search in which nothing has failed. more says that it has runs left.
func (s *searching) end(ctx context.Context, more bool) Searched {
	last := s.last
	if s.job.Outputs.Wanted() && last.verdict == choice.Followed {
		last = s.job.guided(ctx, last.Spec.Schedule)
	}
	end := Searched{Result: last, Schedules: s.Count, Uncovered: s.gaps.lines()}
	if last.Findings = s.warnings; end.Uncovered != nil {
		last.Err = noProof(end.Uncovered...)
	} else if more {
		last.Err = fmt.Errorf("%w: its budget is spent, with %d run and no failure so far, and at least %d to go", ErrUnfinished, s.Count, s.Pending())
		if gap, known := s.Busiest(last.history); known {
			s.gaps.add(ctx, s.job, last, []search.Gap{gap})
			last.Err = fmt.Errorf("%w\n  %s", last.Err, s.gaps.lines()[0])
		}
	}
	return end
}

// exhaustProcesses follows a run in which a UE has ended the process that all of them share. That
// hides what the others would have done, so their failures are looked for with a process for each.
func (j Job) exhaustProcesses(ctx context.Context, budget Budget, workers int, passed func(schedules int), r *Result) Searched {
	j.Spec.Processes, j.hasPassed = true, false
	end := j.Exhaust(ctx, budget, workers, passed)
	if end.Ran && end.Status() == 0 {
		end.Uncovered = []string{fmt.Sprintf(r.Terms.Say("UE %d: it exits the process, and so stops the other UEs wherever they are; "+
			"return from its function instead, or use -mode process"), r.exiter)}
		end.Err = noProof(end.Uncovered...)
	}
	return end
}

// trial returns the job for runs that need no outputs and no source lines.
func (j Job) trial() Job {
	j.Outputs, j.skipLines = report.Outputs{}, true
	return j
}

func (j Job) guided(ctx context.Context, s *choice.Schedule) *Result {
	if j.Spec.Schedule = s; s.Prolongs() {
		j.Spec.Check = false
	}
	return j.Run(ctx)
}

// explainFailure returns the run of a short schedule that fails as r has.
func (j Job) explainFailure(ctx context.Context, r *Result) *Result {
	trial := j.trial()
	alike := func(other *Result) bool {
		return other.Ran && other.verdict == r.verdict && other.Status() == r.Status()
	}
	whole := r.history.Pin(r.Spec.Schedule.Method)
	if r.Err != nil {
		whole.Rules = append(whole.Rules, r.history.Unreached()...)
	}
	short := whole
	if r.Status() != launch.StatusTimeout { // each try would take as long
		short = search.Shrink(whole, func(s *choice.Schedule) bool {
			brief := *s
			brief.Brief = true
			return alike(trial.guided(ctx, &brief))
		})
	}
	for _, s := range []*choice.Schedule{short, whole} {
		if again := j.guided(ctx, s); alike(again) {
			return again
		}
	}
	r.Spec.Schedule, r.Choices = whole, []string{"it has not failed again with the same schedule, so the program does not repeat"}
	return r
}

// discarder has a run recorded, so that its steps know their lines.
type discarder struct{}

func (discarder) Consume(*event.Event, *event.Texts) {}

// scheduleReader reads what has become of a run's schedule. It comes after the checker, and before the recorder.
func (j *Job) scheduleReader(s *spec.Spec) (consumer event.Consumer, _ Conclusion) {
	if !j.skipLines {
		consumer = discarder{}
	}
	return consumer, func(m *machine.Machine, r *Result) {
		guide := m.Board().Guide()
		r.history, r.verdict = search.Read(guide.Trail(), s.UEs), guide.Verdict()
		r.readGaps(m, j.written)
		if r.verdict == choice.Followed && guide.Unfinished() && r.Err == nil && r.exiter == choice.Any {
			r.verdict = choice.Misfit
		}
		switch r.verdict {
		case choice.Misfit:
			r.Findings, r.Err = nil, errMisfit
		case choice.TooLong, choice.Polled:
			r.Findings, r.Err = nil, noProof(r.uncovered...)
		case choice.Followed:
		}
		if !j.skipLines && len(s.Schedule.Order) == 0 && (r.verdict == choice.Followed || r.verdict == choice.Polled) {
			r.Choices = r.explain(s.Schedule, m.Texts())
		}
	}
}

// errMisfit says that a program has not done what a schedule asked.
const errMisfit = misfit("the schedule does not fit the program: it asks for a step that is never taken; use the program, arguments and flags that the search had")

type misfit string

func (m misfit) Error() string { return string(m) }
func (misfit) Unwrap() error   { return fault.Config }
func (misfit) ExitStatus() int { return launch.StatusUsage }

// FailsPlainly reports whether a run with no schedule ends with the same status as one that a search has found.
func (j Job) FailsPlainly(ctx context.Context, found *Result) bool {
	const patience = 2 * time.Second // a loop that polls for ever is not noticed there
	if found.verdict != choice.Followed {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	j = j.trial()
	j.Spec.Schedule, j.Spec.Sim = nil, true
	return j.Run(ctx).Status() == found.Status() && ctx.Err() == nil
}
