// Package process runs a program as the UEs of a chip: one process for each, or
// one that hosts them all as goroutines.
//
// This file is the life of a run. start.go starts its processes, verdict.go says
// why it ended, output.go carries what it prints, and order.go orders
// that under the virtual clock. series.go keeps what one run of a search can leave to the next.
package process

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/gorcce/gorcce/internal/base/crash"
	"github.com/gorcce/gorcce/internal/base/lines"
	"github.com/gorcce/gorcce/internal/host/child"
	"github.com/gorcce/gorcce/internal/host/files"
	"github.com/gorcce/gorcce/internal/hw/event"
	"github.com/gorcce/gorcce/internal/hw/region"
	"github.com/gorcce/gorcce/internal/hw/sched"
	"github.com/gorcce/gorcce/internal/hw/spec"
	"github.com/gorcce/gorcce/internal/machine"
	"github.com/gorcce/gorcce/internal/run/launch"
)

const (
	termDelay  = 250 * time.Millisecond // from a stop to SIGTERM: UEs in the library leave by themselves
	killDelay  = time.Second            // from a signal to SIGKILL
	drainLimit = time.Second            // for what the UEs left behind, such as a tee, to finish its output
	stallLimit = 500 * time.Millisecond // of a reader, after which a run that is out of time drops its output
)

// Job is a program, and the chip to run it on.
type Job struct {
	Machine   *machine.Machine
	Consumers []event.Consumer

	Path           string
	Args           []string // with the program's name first
	Stdin          *os.File // for UE 0; nil gives it none
	Stdout, Stderr io.Writer
	Tag            bool // start each line with its UE's rank

	Timeout time.Duration   // 0 for none
	Hurry   <-chan struct{} // closed to cut the grace period short
	Control *JobControl     // nil leaves Ctrl-Z to the launcher alone
	Series  *Series         // nil for a run by itself

	// UsesFile, unless nil, is told of each file that the processes write, or with Spec.WatchesFiles of each use of one.
	UsesFile func(files.Use)
}

// run is the state of a job. Only Run's goroutine changes it.
type run struct {
	*Job
	spec       *spec.Spec
	board      *sched.Board
	worker     *worker
	output     *output
	supervisor *launch.Supervisor

	living map[int]child.Process // by rank
	exits  chan exit
	cause  error // why the launcher ended the run, if it did

	files lines.Cache // of programs that have crashed

	cutShort bool // some process has ended without leaving the library

	ending               bool
	termTimer, killTimer <-chan time.Time // when to send SIGTERM, and SIGKILL
}

type exit struct {
	rank int
	child.Exit
}

// Run runs the job, and returns when its processes are gone and their output has
// been written. While it runs, SIGQUIT prints what the UEs are doing, and
// SIGUSR1 and SIGUSR2 are passed on.
//
// The error is what came first: a *launch.FailureError, *launch.StuckError,
// *HostError, *TimeoutError, *child.StartError or *OutputError, region.ErrVersion, or
// the context's cause.
func Run(ctx context.Context, job *Job) error {
	r := &run{Job: job, spec: job.Machine.Spec(), board: job.Machine.Board(), living: map[int]child.Process{}}
	children := 1
	if r.spec.Processes {
		children = r.spec.UEs
	}
	r.exits = make(chan exit, children)
	var err error
	if r.worker, err = job.Series.take(job); err != nil {
		return err
	}
	if r.output, err = newOutput(job, children); err != nil {
		r.worker.close()
		return err
	}
	signals := make(chan os.Signal, 8)
	notify(signals)
	defer signal.Stop(signals)
	var timeout <-chan time.Time
	if job.Timeout > 0 {
		timeout = time.After(job.Timeout)
	}

	r.supervisor = launch.Supervise(job.Machine, func(text string) { r.output.say("rccerun: " + text) }, job.Consumers...)
	go r.output.pump()
	forget := job.Control.follow(r)
	r.worker.tell(job.UsesFile)
	r.startAll(ctx)
	r.handleEvents(ctx, signals, timeout)
	r.worker.tell(nil)
	forget()
	r.awaitSharedInterrupt(ctx)
	return r.collect(ctx, r.verdict(r.supervisor.Finish()), timeout)
}

// notify asks for the signals that a run relays.
func notify(signals chan<- os.Signal) {
	signal.Notify(signals, append(child.UserSignals(), syscall.SIGQUIT)...)
}

func (r *run) startAll(ctx context.Context) {
	defer func() {
		for _, src := range r.output.sources[len(r.living):] { // those that were never started
			src.closeWriters()
			src.gone.Store(true)
		}
	}()
	null, err := os.Open(os.DevNull)
	if err != nil {
		r.abort(err)
		return
	}
	defer null.Close() //nolint:errcheck // only read
	command := r.command(null)
	for rank := range r.output.sources {
		if ctx.Err() != nil {
			r.abort(context.Cause(ctx))
			return
		}
		p, err := r.start(command, rank)
		if err != nil {
			r.abort(err)
			return
		}
		r.living[rank] = p
		go func() { r.exits <- exit{rank, r.reap(rank, p)} }()
	}
}

// reap waits for a child. If it has died in its turn, what it printed last comes
// before whatever the next UE prints.
func (r *run) reap(rank int, p child.Process) child.Exit {
	status := r.worker.wait(p)
	if src := r.output.sources[rank]; r.output.inTurns && r.board.State(rank) == sched.Running {
		launch.NewOutputPipes(r.board, src.stdout().reader, src.stderr().reader).Drain(rank)
	}
	return status
}

// handleEvents handles whatever happens until the last child has ended.
func (r *run) handleEvents(ctx context.Context, signals <-chan os.Signal, timeout <-chan time.Time) {
	cancelled, stopped, broken, hurry := ctx.Done(), r.supervisor.Stopped(), r.output.broken, r.Hurry
	starvation := r.starvationChecks()
	for len(r.living) > 0 {
		select {
		case e := <-r.exits:
			r.record(e)
		case <-stopped:
			stopped = nil
			r.scheduleKill()
		case <-cancelled:
			if cancelled = nil; errors.Is(ctx.Err(), context.DeadlineExceeded) && !r.ending { // whoever has set one wants to know what took so long
				r.abort(fmt.Errorf("%w\n%s", context.Cause(ctx), launch.Table(r.supervisor.Inquire())))
			} else {
				r.interrupt(context.Cause(ctx))
			}
		case <-timeout:
			if !r.ending {
				r.abort(&TimeoutError{After: r.Timeout, UEs: r.supervisor.Inquire()})
			}
		case err := <-broken:
			broken = nil
			r.abort(&OutputError{err})
		case sig := <-signals:
			r.relay(sig.(syscall.Signal))
		case <-starvation:
			if r.warnOfStarvation() {
				starvation = nil
			}
		case <-r.termTimer:
			r.signal(syscall.SIGTERM)
		case <-r.killTimer:
			r.kill()
		case <-hurry:
			hurry = nil
			r.interrupt(context.Cause(ctx))
			r.kill()
		}
	}
}

// record puts the end of a child on the board.
func (r *run) record(e exit) {
	delete(r.living, e.rank)
	r.cutShort = r.cutShort || r.board.State(e.rank) == sched.Running
	status, message := e.Status, e.Message
	src := r.output.sources[e.rank]
	src.neverBegan.Store(r.board.State(e.rank) == sched.Starting)
	switch {
	case r.Machine.Region().RefusedBy() != 0:
		r.abort(fmt.Errorf("%w (the program has layout %d, and rccerun %d)", region.ErrVersion, r.Machine.Region().RefusedBy(), region.Version))
	case !r.spec.Processes:
		if status != 0 || !r.board.Hosted() {
			r.setCause(&HostError{Status: status, Message: message, Hosted: r.board.Hosted()})
		}
		r.board.Lose()
	case status == 0:
		r.board.Exit(e.rank)
	default:
		if r.cause != nil {
			r.board.Stop(sched.ByRequest) // it died of the signal that we passed on
		}
		if status > launch.StatusSignal && r.board.Stopped() == sched.NotStopped {
			c := crash.Parse(r.Machine.Backtrace(e.rank))
			message += c.Describe(&r.files)
		}
		r.board.Fail(sched.Failure{Rank: e.rank, Status: status, Message: message})
	}
	src.gone.Store(true)
	r.output.wake()
	if r.board.Stopped() != sched.NotStopped {
		r.scheduleKill()
	}
}

// abort ends the run.
func (r *run) abort(cause error) {
	r.setCause(cause)
	r.board.Stop(sched.ByRequest)
	r.scheduleKill()
}

// scheduleKill sets the times at which children that have not left are made to.
func (r *run) scheduleKill() {
	if !r.ending {
		r.ending = true
		r.termTimer, r.killTimer = time.After(termDelay), time.After(termDelay+killDelay)
	}
}

// interrupt ends the run of a cancelled context. After a signal the library goes
// on working, so that a handler can still send messages to save its state.
func (r *run) interrupt(cause error) {
	i, ok := errors.AsType[*Interrupt](cause)
	if !ok {
		r.abort(cause)
		return
	}
	r.setCause(cause)
	if !child.SharesInterrupts {
		r.signal(i.Signal)
	}
	if !r.ending {
		r.ending, r.killTimer = true, time.After(killDelay)
	}
}

func (r *run) kill() {
	r.board.Stop(sched.ByRequest)
	r.signal(syscall.SIGKILL)
}

// signal reaches every child, and whatever they have started.
func (r *run) signal(sig syscall.Signal) {
	r.worker.signal(sig)
	for _, p := range r.living {
		p.SignalStray(sig)
	}
}

// relay acts on a signal that does not end the run.
func (r *run) relay(sig syscall.Signal) {
	if sig != syscall.SIGQUIT {
		r.signal(sig)
		return
	}
	age := r.board.Age().Round(time.Millisecond)
	r.output.say(fmt.Sprintf(r.board.Terms().Say("rccerun: after %v the UEs are doing this:\n%s"), age, launch.Table(r.supervisor.Inquire())))
}

// collect ends what the children have left behind, and sees the last of the
// output written. A slow reader is waited for, unless the run is out of time.
func (r *run) collect(ctx context.Context, verdict error, timeout <-chan time.Time) error {
	o := r.output
	o.allExited.Store(true)
	o.wake()
	select {
	case <-o.ended:
	case <-time.After(drainLimit):
	case <-r.Hurry:
	}
	r.Series.release(r.worker, r.Machine.Region())
	o.closing.Store(true)
	o.wake()
	if _, late := errors.AsType[*TimeoutError](verdict); !late {
		select {
		case <-o.ended:
		case <-ctx.Done():
			verdict = firstOf(verdict, context.Cause(ctx))
		case <-timeout:
			verdict = firstOf(verdict, &TimeoutError{After: r.Timeout, UEs: r.supervisor.Inquire()})
		}
	}
	for seen := int64(-1); ; {
		select {
		case <-o.ended:
			r.sayOutOfMemory()
			o.conclude(verdict != nil || r.spec.Sim)
			o.close()
			if len(o.broken) > 0 {
				return firstOf(verdict, &OutputError{<-o.broken})
			}
			return verdict
		case <-time.After(stallLimit):
			if now := o.progress.Load(); now != seen {
				seen = now
				continue
			}
			return verdict // the pump is stuck in a write, and keeps its pipes
		}
	}
}
