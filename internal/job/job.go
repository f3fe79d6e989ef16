// Package job is the one pipeline of a run, for rcce.Run and rccerun alike:
//
//	settings -> chip -> tools -> program -> findings -> trace -> result
//
// A Job is a value, and running it changes nothing in it. So whatever makes many
// runs copies one, changes the copy, and reads each Result: explore.go does that
// with the seed. The pipeline prints nothing, and writes no file until Result.Save.
package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/gorcce/gorcce/internal/host/cpus"
	"github.com/gorcce/gorcce/internal/host/files"
	"github.com/gorcce/gorcce/internal/hw/event"
	"github.com/gorcce/gorcce/internal/hw/region"
	"github.com/gorcce/gorcce/internal/hw/spec"
	"github.com/gorcce/gorcce/internal/machine"
	"github.com/gorcce/gorcce/internal/run/launch"
	"github.com/gorcce/gorcce/internal/tools/check"
	"github.com/gorcce/gorcce/internal/tools/report"
)

// Job describes a run.
type Job struct {
	Spec    spec.Spec // as the user gave it, without defaults
	Program Program
	Streams Streams
	// Quiet gives the UEs no input, and keeps the end of their output in the
	// result, in place of Streams.
	Quiet bool

	Silence []string       // kinds of finding that the checker leaves out
	Outputs report.Outputs // if any is wanted, the result has a trace
	Command []string       // what the trace calls the program
	Tools   []Tool         // besides the checker and the recorder

	stock     *region.Stock   // of a job that is repeated
	skipLines bool            // it is one of a search's runs, whose steps need no lines
	written   map[string]bool // the paths that those have written so far, if it WatchesFiles
	hasPassed bool            // the search's first schedule, before it began again to watch files
}

// Streams is the input and output of a program that is not part of this process.
type Streams struct {
	Stdin          *os.File  // nil gives UE 0 no input
	Stdout, Stderr io.Writer // may be one and the same
}

// Program is what the UEs do: a Func, or an executable from package program.
type Program interface {
	// Run runs the UEs. When they are over it calls on.Conclude, and then closes
	// the chip. If it turns out unfit to run, it says why without concluding.
	Run(ctx context.Context, on *Stage) error
}

// Repeater is a Program that makes runs faster if it knows that many will follow.
type Repeater interface {
	// Repeat returns the program for quiet runs that differ only in their seed or
	// schedule. They are as independent as any others. They take their memory from the stock. Call done after the last.
	Repeat() (p Program, stock *region.Stock, done func())
}

// repeated returns the job for many such runs.
func (j Job) repeated() (_ Job, done func()) {
	release, stop := func() {}, cpus.KeepTimerPending()
	if r, ok := j.Program.(Repeater); ok && j.Quiet {
		j.Program, j.stock, release = r.Repeat()
	}
	return j, func() { release(); stop() }
}

// Stage is what a program runs on.
type Stage struct {
	Machine   *machine.Machine
	Consumers []event.Consumer
	Streams
	Conclude func(ended error)
	UsesFile func(files.Use) // unless nil, it wants to know what processes do with files: see files.go
}

// Func is a program whose UEs are goroutines of this process.
type Func launch.Body

// Run makes Func a Program.
func (f Func) Run(ctx context.Context, on *Stage) error {
	return launch.Goroutines(ctx, on.Machine, launch.Body(f), on.Conclude, on.Consumers...)
}

// Settings returns the job's settings with all that they imply, or why they
// cannot work.
func (j Job) Settings() (*spec.Spec, error) {
	s := &j.Spec
	s.Sim = s.Sim || s.Timing != nil || s.ChargeHost > 0
	if err := check.ValidateKinds(j.Silence); err != nil {
		return nil, err
	}
	return s, s.Complete()
}

// UseProbes makes a job on the virtual clock count the program's own work, if the
// program turns out to have probes, and unless the host's CPU time is charged for it.
func (j *Job) UseProbes() {
	if s, err := j.Settings(); err == nil && s.Sim && s.ChargeHost == 0 {
		j.Spec.Instrument = true
	}
}

// Run makes one run. Several may go on at once, of the same job too.
func (j Job) Run(ctx context.Context) *Result {
	r := &Result{outputs: j.Outputs}
	if err := j.run(ctx, r); err != nil && r.Err == nil {
		r.Err = err
	}
	r.interrupted = r.outOfMemory() || r.Err != nil && errors.Is(ctx.Err(), context.Canceled)
	return r
}

func (j *Job) run(ctx context.Context, r *Result) (err error) {
	if r.Spec, err = j.Settings(); err != nil {
		return err
	}
	if err := context.Cause(ctx); err != nil {
		return fmt.Errorf("the run was not started: %w", err)
	}
	if err := checkCacheMemory(r.Spec); err != nil {
		return err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stage, guard := &Stage{Streams: j.Streams}, &memoryGuard{cancel: cancel, checked: time.Now()}
	if j.Quiet {
		stage.Streams = Streams{Stdout: &r.Stdout, Stderr: &r.Stderr}
	}
	var conclusions []Conclusion
	for _, tool := range j.tools() {
		consumer, conclusion := tool(r.Spec)
		if consumer != nil {
			guard.consumers = append(guard.consumers, consumer)
			stage.Consumers, r.Spec.Record = []event.Consumer{guard}, true
		}
		conclusions = append(conclusions, conclusion)
	}
	if stage.Machine, err = machine.NewFrom(j.stock, r.Spec); err != nil {
		return err
	}
	if j.skipLines && r.Spec.Schedule != nil {
		stage.UsesFile = func(use files.Use) { r.noteFile(stage.Machine, use) }
	}
	stage.Conclude = func(ended error) {
		r.read(stage.Machine, cmp.Or(guard.err, ended)) // the UEs may have ended before the tools were through
		for _, conclude := range conclusions {
			conclude(stage.Machine, r)
		}
	}
	return j.Program.Run(ctx, stage)
}
