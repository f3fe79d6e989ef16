// Command rccerun runs a program on the UEs of an emulated SCC.
//
//	rccerun -nue 48 ./examples/stencil
//
// docs/rccerun.md is its reference. Here, flags.go reads the command line,
// program.go finds or builds the program, and job.go makes one run of it.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"

	"github.com/gorcce/gorcce/internal/hw/spec"
	"github.com/gorcce/gorcce/internal/run/process"
)

// The exit statuses that are rccerun's own.
const (
	statusFailed  = 1
	statusUsage   = 2
	statusFinding = 3 // a deadlock, or something that the checker found
	statusTimeout = 124
	statusSignal  = 128 // plus the signal's number
)

// command is one use of rccerun.
type command struct {
	ctx            context.Context // cancelled by a signal, with a *process.Interrupt as the cause
	hurry          chan struct{}   // closed by a second signal
	control        *process.JobControl
	stdout, stderr io.Writer

	args  []string      // as typed, without rccerun's own name
	flags *flag.FlagSet // its Args are the program and its arguments
	options
	spec       spec.Spec // as the flags give it, without defaults
	extensions []extension

	prepare func() (*program, error) // does its work once
	tidy    func()                   // removes a program that was built
}

func main() { os.Exit(execute(os.Args[1:])) }

func execute(args []string) int {
	c := &command{ctx: context.Background(), stdout: os.Stdout, stderr: os.Stderr, args: args, tidy: func() {}}
	if status, done := c.parse(); done {
		return status
	}
	for _, e := range c.extensions {
		if e.configure != nil {
			if err := e.configure(c); err != nil {
				return c.refuse(err)
			}
		}
	}
	if c.placement {
		return c.showPlacement()
	}
	c.catchSignals()
	defer process.AdoptOrphans()()
	c.prepare = sync.OnceValues(c.findProgram)
	defer func() { c.tidy() }()
	for _, e := range c.extensions {
		if e.takeOver != nil {
			if status, taken := e.takeOver(c); taken {
				return status
			}
		}
	}
	j, err := c.newJob()
	if err != nil {
		return c.refuse(err)
	}
	return j.run(c.ctx).status
}

// refuse reports why nothing can be run, and returns the exit status.
func (c *command) refuse(err error) int {
	if i, ok := errors.AsType[*process.Interrupt](context.Cause(c.ctx)); ok {
		say(c.stderr, "%v", i)
		return statusSignal + int(i.Signal)
	}
	say(c.stderr, "%v", err)
	return statusUsage
}

// say prints a message of rccerun's own.
func say(w io.Writer, format string, args ...any) {
	_, _ = fmt.Fprintf(w, "rccerun: "+format+"\n", args...) // there is nowhere to report a failure
}

func (c *command) catchSignals() {
	ctx, cancel := context.WithCancelCause(c.ctx)
	c.ctx, c.hurry = ctx, make(chan struct{})
	c.control = process.NewJobControl()
	// Go's defaults are to die of a closed pipe and to dump its stacks on SIGQUIT.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE, syscall.SIGQUIT)
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, syscall.SIGINT, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // as under nohup
		signal.Notify(signals, syscall.SIGHUP)
	}
	go func() {
		first := (<-signals).(syscall.Signal)
		cancel(&process.Interrupt{Signal: first})
		<-signals
		close(c.hurry)
		time.Sleep(time.Second) // enough to kill the UEs, but not to wait for a reader or a report
		os.Exit(statusSignal + int(first))
	}()
}
