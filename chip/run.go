package chip

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"time"

	"github.com/gorcce/gorcce/internal/base/fault"
	"github.com/gorcce/gorcce/internal/hw/event"
	"github.com/gorcce/gorcce/internal/hw/region"
	"github.com/gorcce/gorcce/internal/hw/sched"
	"github.com/gorcce/gorcce/internal/hw/spec"
)

// Run runs program on each of the Config's cores, as goroutines, and returns when all
// have returned. The MPBs and registers keep their contents from one run to the next.
//
// If a core returns an error or panics, if ctx ends, or if every core that is left waits
// for another, then all waits fail, and Run returns the cause. So a program should return
// the errors that it gets. A core that polls counts as running, so only ctx ends a poll that never succeeds.
//
// A chip makes one run at a time. A Core, and whatever is built on it, lasts until its program returns.
func (c *Chip) Run(ctx context.Context, program func(*Core) error) error {
	if err := c.use(); err != nil {
		return err
	}
	defer c.inUse.Unlock()
	s := &spec.Spec{UEs: len(c.config.Cores), Mesh: c.config.Mesh, CPUs: runtime.GOMAXPROCS(0)}
	memory, err := region.Create(nil, sched.Bytes(s), nil)
	if err != nil {
		return err
	}
	board := sched.NewBoard(memory, s, nil, true)
	board.Host()

	var cause error
	var running sync.WaitGroup
	errs := make([]error, s.UEs)
	for rank := range s.UEs {
		running.Go(func() {
			defer board.Exit(rank)
			core := c.Start(new(board.Unit(rank, nil)), nil)
			if errs[rank] = core.run(program); errs[rank] != nil && board.Stop(sched.ByFailure) {
				cause = errs[rank]
			}
		})
	}
	watch(ctx, board, &running)
	switch board.Stopped() {
	case sched.ByDeadlock:
		cause = fmt.Errorf("%w: no core can continue\n%w", fault.Deadlock, errors.Join(errs...))
	case sched.ByRequest:
		cause = context.Cause(ctx)
	}
	return errors.Join(cause, memory.Close())
}

func (c *Core) run(program func(*Core) error) (err error) {
	defer c.retire()
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("panic: %v", value)
		}
		if err != nil {
			err = fmt.Errorf("core %d: %w", c.id, err)
		}
	}()
	return program(c)
}

// retire cuts a core off from the chip, whose memory may be unmapped while the program still has the core.
// Calls that can fail then do so, in Check or Expect, and the rest panic with the same error.
func (c *Core) retire() {
	err := fault.Errorf(fault.Stopped, "core %d is used after its program has returned; use it only within Run", c.id)
	c.chip, c.observer = &Chip{config: c.chip.config, gone: err}, retired{err: err}
}

// retired is the observer of such a core.
type retired struct {
	Observer // nil, for the accesses that programs do not make
	err      error
}

func (r retired) Flag(Op, Address, byte, byte) { panic(r.err) }
func (r retired) Wait(Op)                      { panic(r.err) }
func (r retired) Expect(Wait, Condition) error { return r.err }
func (retired) Report(event.Event)             {}

// watch returns when the cores have. Meanwhile it stops a run that cannot go on, or must not.
func watch(ctx context.Context, board *sched.Board, running *sync.WaitGroup) {
	ended := make(chan struct{})
	go func() { running.Wait(); close(ended) }()
	watcher, tick := sched.NewWatcher(board), time.Tick(20*time.Millisecond)
	for {
		select {
		case <-ended:
			return
		case <-tick:
		}
		if ctx.Err() != nil {
			board.Stop(sched.ByRequest)
		} else if why := watcher.Scan(); why != sched.NotStopped {
			board.Stop(why)
		}
	}
}
