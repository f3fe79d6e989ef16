package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"syscall"
	"time"

	"github.com/gorcce/gorcce/chip"
	"github.com/gorcce/gorcce/internal/hw/event"
	"github.com/gorcce/gorcce/internal/hw/region"
	"github.com/gorcce/gorcce/internal/hw/sched"
	"github.com/gorcce/gorcce/internal/hw/spec"
	"github.com/gorcce/gorcce/internal/hw/timing"
	"github.com/gorcce/gorcce/internal/run/launch"
	"github.com/gorcce/gorcce/internal/run/process"
	"github.com/gorcce/gorcce/internal/tools/check"
)

// job is one run of the program. Jobs share nothing that changes, so several may
// run at once.
type job struct {
	command *command
	program *program
	spec    spec.Spec // the defaults are filled in when the chip is made

	stdin          *os.File  // nil gives UE 0 no input
	stdout, stderr io.Writer // may be one and the same

	consumers []event.Consumer // with any, the chip records events
	// after is called in order once the UEs are gone, however the run ended, unless
	// the program could not be run at all. An error is printed, and fails the job.
	after []func(o *outcome) error
}

// outcome is how a job ended.
type outcome struct {
	chip    *chip.Chip // open during job.after, and nil afterwards
	status  int        // rccerun's exit status
	elapsed timing.Time

	err     error                // what went wrong, already printed; see process.Run
	failure *launch.FailureError // the first UE to fail, if one did
	stuck   *launch.StuckError   // the deadlock or the watchdog's catch, if there was one

	findings []check.Finding // under -check
}

// raise sets the exit status, unless something has gone wrong before.
func (o *outcome) raise(status int) { o.status = cmp.Or(o.status, status) }

// newJob returns a job as the command line describes it, which the caller may
// change before it runs. The first call builds the program. Pass an error to refuse.
func (c *command) newJob() (*job, error) {
	if c.flags.NArg() == 0 {
		return nil, errors.New("no program to run; try rccerun -nue 4 PROGRAM, or rccerun -h")
	}
	if _, err := c.completeSpec(); err != nil {
		return nil, err
	}
	p, err := c.prepare()
	if err != nil {
		return nil, err
	}
	return &job{command: c, program: p, spec: c.spec, stdin: os.Stdin, stdout: c.stdout, stderr: c.stderr}, nil
}

// run runs the job, and says on its stderr how it ended. Derive ctx from the command's.
func (j *job) run(ctx context.Context) *outcome {
	o := new(outcome)
	if o.chip, o.err = j.makeChip(); o.err != nil {
		say(j.stderr, "%v", o.err)
		o.status = statusUsage
		return o
	}
	o.err = process.Run(ctx, &process.Job{
		Chip: o.chip, Consumers: j.consumers,
		Path: j.program.path, Args: j.program.args,
		Stdin: j.stdin, Stdout: j.stdout, Stderr: j.stderr, Tag: j.command.tag,
		Timeout: j.command.timeout, Hurry: j.command.hurry, Control: j.command.control,
	})
	o.elapsed = o.chip.Board().Elapsed()
	if refusal := j.refusal(o.err); refusal != nil {
		say(j.stderr, "%v", refusal)
		o.err, o.status = refusal, statusUsage
	} else {
		j.conclude(o)
	}
	j.complain(o, o.chip.Close())
	o.chip = nil
	return o
}

func (j *job) makeChip() (*chip.Chip, error) {
	for _, e := range j.command.extensions {
		if e.before != nil {
			if err := e.before(j); err != nil {
				return nil, err
			}
		}
	}
	j.spec.Record = j.spec.Record || len(j.consumers) > 0
	return chip.New(&j.spec)
}

// refusal explains an error that means that the program is unfit to run, and is
// nil for any other.
func (j *job) refusal(err error) error {
	name := j.program.name
	if start, ok := errors.AsType[*process.StartError](err); ok {
		return j.program.explain(start.Errno)
	}
	if host, ok := errors.AsType[*process.HostError](err); ok && !host.Hosted {
		return fmt.Errorf("-mode goroutine needs a Go program that calls rcce.Main, but %s %s without doing so; try -mode process", name, host.Message)
	}
	if errors.Is(err, region.ErrVersion) {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

func (j *job) conclude(o *outcome) {
	o.failure, _ = errors.AsType[*launch.FailureError](o.err)
	o.stuck, _ = errors.AsType[*launch.StuckError](o.err)
	o.status = exitStatus(o.err)
	j.explain(o)
	for _, after := range j.after {
		j.complain(o, after(o))
	}
	if j.spec.Sim && o.err == nil {
		say(j.stderr, "virtual time elapsed: %v", time.Duration(o.elapsed/timing.Nanosecond))
	}
}

// explain says what went wrong, in the order in which it did.
func (j *job) explain(o *outcome) {
	errs := []error{o.err}
	if joined, ok := o.err.(interface{ Unwrap() []error }); ok {
		errs = joined.Unwrap()
	}
	for _, err := range errs {
		if err == nil || errors.Is(err, syscall.EPIPE) { // a reader such as head has seen enough
			continue
		}
		say(j.stderr, "%v", err)
		if errors.Is(err, o.failure) && j.spec.KeepGoing {
			j.listOtherFailures(o)
		}
	}
}

// listOtherFailures names the UEs that failed after the first, unless the run
// was stopped, which fails them all.
func (j *job) listOtherFailures(o *outcome) {
	board := o.chip.Board()
	if board.Stopped() != sched.NotStopped {
		return
	}
	var messages []string
	ranks := map[string][]int{}
	for rank := range j.spec.UEs {
		if rank != o.failure.Rank && board.State(rank) == sched.Failed {
			message := board.Failure(rank).Message
			if ranks[message] == nil {
				messages = append(messages, message)
			}
			ranks[message] = append(ranks[message], rank)
		}
	}
	for _, message := range messages {
		say(j.stderr, "then %s %s", launch.Ranks(ranks[message]), message)
	}
}

func (j *job) complain(o *outcome, err error) {
	if err != nil {
		say(j.stderr, "%v", err)
		o.raise(statusFailed)
	}
}

func exitStatus(err error) int {
	if err == nil {
		return 0
	}
	if f, ok := errors.AsType[*launch.FailureError](err); ok {
		return f.Status
	}
	if host, ok := errors.AsType[*process.HostError](err); ok {
		return host.Status
	}
	if _, ok := errors.AsType[*launch.StuckError](err); ok {
		return statusFinding
	}
	if _, ok := errors.AsType[*process.TimeoutError](err); ok {
		return statusTimeout
	}
	if i, ok := errors.AsType[*process.Interrupt](err); ok {
		return statusSignal + int(i.Signal)
	}
	if errors.Is(err, syscall.EPIPE) {
		return statusSignal + int(syscall.SIGPIPE)
	}
	return statusFailed
}
