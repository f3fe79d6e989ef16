package job

import (
	"errors"
	"runtime"
	"slices"

	"github.com/gorcce/gorcce/internal/base/terms"
	"github.com/gorcce/gorcce/internal/host/output"
	"github.com/gorcce/gorcce/internal/hw/choice"
	"github.com/gorcce/gorcce/internal/hw/event"
	"github.com/gorcce/gorcce/internal/hw/sched"
	"github.com/gorcce/gorcce/internal/hw/spec"
	"github.com/gorcce/gorcce/internal/hw/timing"
	"github.com/gorcce/gorcce/internal/hw/unseen"
	"github.com/gorcce/gorcce/internal/machine"
	"github.com/gorcce/gorcce/internal/run/launch"
	"github.com/gorcce/gorcce/internal/sim"
	"github.com/gorcce/gorcce/internal/tools/check"
	"github.com/gorcce/gorcce/internal/tools/report"
	"github.com/gorcce/gorcce/internal/tools/search"
)

// Result is how a run ended, and what it measured.
type Result struct {
	// Ran is false if the settings or the program were refused, or if the context
	// had ended already. Then Err says so, and the fields below it may be empty.
	Ran bool
	Err error // what went wrong, findings aside

	Spec    *spec.Spec  // complete
	Terms   terms.Terms // in which to speak of the program
	Elapsed timing.Time
	// Timed is the part of Elapsed that the program has marked, or else all of it.
	Timed   timing.Time
	Marked  bool
	Energy  []float64 // joules for each voltage domain, under the virtual clock
	Account sim.Account
	// NoProbes says that the program's own work was to be counted, and that it has no probes.
	NoProbes bool
	// Unseen is the calls whose work the probes could not see, and whether that makes the times lower bounds.
	Unseen unseen.Summary
	// Later is the UEs that failed after the first, in a run that kept going.
	Later []sched.Failure

	Findings       []check.Finding
	Unchecked      []string      // the collectives whose native algorithm the checker has not seen
	Trace          *report.Trace // nil unless an output is wanted
	Stdout, Stderr Tail          // of a quiet job

	// Choices is the rules of the run's schedule in words, if it was recorded.
	Choices []string

	interrupted bool // by a signal, a lack of memory, or whoever has cancelled the context

	written   []string // paths
	fileUses  []search.FileUse
	guarding  guarding
	outputs   report.Outputs
	history   *search.History // of a run with a schedule
	verdict   choice.Verdict
	uncovered []string              // the lines that a search cannot cover, each with its reason
	lines     map[event.Text]string // that its trail names
	exiter    int                   // the UE that has ended the process under the others, or choice.Any
}

// read takes what the chip knows of a run that has ended.
func (r *Result) read(m *machine.Machine, ended error) {
	board := m.Board()
	r.Ran, r.Err, r.Elapsed, r.Terms = true, ended, board.Elapsed(), board.Terms()
	r.Timed, r.Marked = board.Timed()
	if r.Spec.Sim {
		r.Energy, r.Account, r.Unseen = m.Model().Energy(r.Elapsed), m.Account(), m.Unseen()
	}
	if r.NoProbes = r.Spec.Instrument && !r.Account.Probed; r.NoProbes {
		r.Spec.Instrument = false
	}
	// To stop a run fails all of its UEs, which is no news.
	if first := r.Failure(); first != nil && board.Stopped() == sched.NotStopped {
		for rank := range r.Spec.UEs {
			if rank != first.Rank && board.State(rank) == sched.Failed {
				r.Later = append(r.Later, board.Failure(rank))
			}
		}
	}
}

// LibraryOnly reports whether the time is a virtual one that has nothing of the program's
// own work but what it has declared with Compute.
func (r *Result) LibraryOnly() bool {
	return r.Spec.Sim && !r.Spec.Instrument && r.Spec.ChargeHost == 0
}

// Failure returns the first UE to fail, or nil.
func (r *Result) Failure() *launch.FailureError {
	failure, _ := errors.AsType[*launch.FailureError](r.Err)
	return failure
}

// Status returns the exit status of a command that has made this run.
func (r *Result) Status() int {
	// A UE that fails after a finding most likely fails because of it.
	if check.Errors(r.Findings) > 0 && (r.Err == nil || r.Failure() != nil) {
		return launch.StatusFinding
	}
	if r.Ran {
		return launch.Status(r.Err, launch.StatusFailed)
	}
	return launch.Status(r.Err, launch.StatusUsage)
}

// Extent says how much of an output the run has given, if it has anything to put there.
// The trace of a run that fails is whole: it shows the failure.
func (r *Result) Extent(anything bool) output.Extent {
	switch {
	case r.interrupted && anything:
		return output.Partial
	case r.Err != nil && !anything && !errors.Is(r.Err, ErrUnfinished):
		return output.Empty
	}
	return output.Whole
}

// Save writes the job's outputs. Its notes say which earlier files it has kept.
func (r *Result) Save() (notes []string, err error) {
	if r.Trace == nil {
		return nil, nil
	}
	if r.Spec.Check {
		runtime.GC() // the checker may have left no room to write the files
	}
	return r.outputs.Write(r.Trace, r.Extent(len(r.Trace.Calls) > 0))
}

// Tail keeps the end of what is written to it: at least the last MiB.
type Tail struct {
	Kept    []byte
	Dropped int // bytes before those
}

func (t *Tail) Write(p []byte) (int, error) {
	const keep = 1 << 20
	if t.Kept = append(t.Kept, p...); len(t.Kept) > 2*keep {
		t.Dropped += len(t.Kept) - keep
		t.Kept = slices.Clone(t.Kept[len(t.Kept)-keep:])
	}
	return len(p), nil
}
