package worker

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gorcce/gorcce/internal/course/match"
	"github.com/gorcce/gorcce/internal/hw/choice"
	"github.com/gorcce/gorcce/internal/hw/spec"
	"github.com/gorcce/gorcce/internal/hw/timing"
	"github.com/gorcce/gorcce/internal/job"
	"github.com/gorcce/gorcce/internal/job/program"
	"github.com/gorcce/gorcce/internal/run/launch"
	"github.com/gorcce/gorcce/internal/tools/check"
)

// maxOutput is the most that a run may print.
const maxOutput = 1 << 20

// Run runs a program on the virtual clock: once in the plain order, unless it has Seeds or a Budget.
type Run struct {
	Args   []string // with the program first
	UEs    int
	Input  string // a file
	Report string

	Check  bool
	Seeds  job.Seeds
	Budget int // schedules for a search

	// Want, unless it is empty, fails a run with any other output. An answer must not learn it
	// before it has printed it once.
	Want  string
	Rules match.Rules
}

// Ran is what a Run has shown. Of many, that is the one that fails, or else the last.
type Ran struct {
	Stdout, Stderr string
	Crashed        bool          // a signal has ended a UE
	Time           time.Duration // virtual, of the whole run
	Uncounted      string        // why that may be too short
	Calls          []Call
	Warnings       []string

	Flags     []string // those of rccerun that repeat it
	Schedules int      // that a search has tried
	Proved    bool
}

// Call is one of the library, from one line.
type Call struct{ Name, Site string }

func (r *Run) do(ctx context.Context) (reply Reply) {
	p := &program.Program{Args: r.Args}
	if err := p.Find(ctx); err != nil {
		return Reply{Failure: err.Error()}
	}
	j := job.Job{
		Spec:    spec.Spec{UEs: r.UEs, Processes: true, Sim: true, Instrument: true, Check: r.Check, Watchdog: -1}, // the patience stands in for that
		Program: fedProgram{p, r}, Quiet: true, Command: append([]string{filepath.Base(r.Args[0])}, r.Args[1:]...),
	}
	j.Outputs.ReportFile = r.Report
	var result *job.Result
	switch {
	case r.Budget > 0:
		j.Spec.Schedule = new(choice.Schedule)
		s := j.Prove(ctx, job.Budget{Schedules: r.Budget}, 1, func(int) {})
		if result, reply.Schedules = s.Result, s.Schedules; !s.Fails {
			reply.Proved = s.Ran && s.Err == nil && ctx.Err() == nil
			return reply
		}
		flag, value := s.Replay()
		reply.Flags = []string{flag, value}
	case r.Seeds.Count > 0:
		if result = j.Explore(ctx, r.Seeds, 1, func() {}); result.Spec != nil {
			reply.Flags = []string{"-seed", fmt.Sprint(result.Spec.Seed)}
		}
	case r.Check:
		result, reply.Flags = j.Run(ctx), []string{"-check"}
	default:
		j.Outputs.Stats = io.Discard // for the calls
		result, reply.Flags = j.Run(ctx), []string{"-sim"}
	}
	_, unsaved := result.Save()
	reply.Late, result.Err = result.Err != nil && ctx.Err() != nil, errors.Join(result.Err, unsaved)
	reply.read(result)
	return reply
}

func (reply *Reply) read(r *job.Result) {
	reply.Stdout, reply.Stderr = string(r.Stdout.Kept), string(r.Stderr.Kept)
	reply.Time = time.Duration(r.Elapsed / timing.Nanosecond)
	if r.Unseen.LowerBound {
		reply.Uncounted = fmt.Sprint("it leaves out work that cannot be seen: ", r.Unseen)
	} else if r.NoProbes {
		reply.Uncounted = "the program has no probes, which for C need Linux on amd64"
	}
	var failures []string
	if r.Err != nil {
		failures = append(failures, strings.TrimSpace(r.Err.Error()))
	}
	for _, f := range r.Findings {
		if f.Severity == check.Error {
			failures = append(failures, f.String())
		} else {
			reply.Warnings = append(reply.Warnings, f.String())
		}
	}
	if failures != nil {
		reply.Failure = strings.Join(slices.Concat(failures, r.Choices), "\n")
	}
	reply.Crashed = r.Failure() != nil && r.Failure().Status > launch.StatusSignal && strings.Contains(r.Failure().Message, "signal")
	if r.Trace != nil {
		for _, c := range r.Trace.Calls {
			reply.Calls = append(reply.Calls, Call{c.Name, r.Trace.Sites[c.Site].String()})
		}
	}
}

// fedProgram gives each of many runs the same input, and fails one that prints something wrong.
// So seeds and the search find a wrong value, as they would a deadlock.
type fedProgram struct {
	program *program.Program
	task    *Run
}

func (f fedProgram) Run(ctx context.Context, on *job.Stage) (err error) {
	if on.Stdin, err = os.Open(f.task.Input); err != nil {
		return errors.Join(err, on.Machine.Close())
	}
	defer on.Stdin.Close() //nolint:errcheck // only read
	printed, conclude := new(limited), on.Conclude
	on.Stdout = io.MultiWriter(printed, on.Stdout)
	on.Conclude = func(ended error) {
		if printed.over {
			ended = errTooMuch
		} else if ended == nil && f.task.Want != "" {
			ended = f.task.Rules.Compare(printed.text.String(), f.task.Want)
		}
		conclude(ended)
	}
	return f.program.Run(ctx, on)
}

var errTooMuch = fmt.Errorf("it prints more than %d MiB", maxOutput>>20)

// limited ends a run that prints too much.
type limited struct {
	text strings.Builder
	over bool
}

func (l *limited) Write(p []byte) (int, error) {
	if l.over = l.over || l.text.Len()+len(p) > maxOutput; l.over {
		return 0, errTooMuch
	}
	return l.text.Write(p)
}
