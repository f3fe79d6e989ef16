// Package call stands between a program and the library, in every language and for every
// programming model. A Context is one UE's side of it. It lets one call in at a time
// (call.go), knows the program's line, and completes each error with it (error.go).
//
// So a public function is a name and a body:
//
//	return ctx.Do("Lock", func() error { return ctx.Core.Lock(id) })
//
// The layers below it never enter a call themselves, and their errors only say what is wrong.
package call

import (
	"sync/atomic"

	"github.com/gorcce/gorcce/chip"
	"github.com/gorcce/gorcce/internal/base/fault"
	"github.com/gorcce/gorcce/internal/hw/cpu"
	"github.com/gorcce/gorcce/internal/hw/event"
	"github.com/gorcce/gorcce/internal/hw/sched"
	"github.com/gorcce/gorcce/internal/hw/spec"
	"github.com/gorcce/gorcce/internal/hw/timing"
	"github.com/gorcce/gorcce/internal/machine"
	"github.com/gorcce/gorcce/internal/sim"
)

// Context is a UE on its core. Only a UE whose threads make calls at once needs more than one.
type Context struct {
	active   atomic.Uint64 // the packed name of the call that the program is in, or 0
	name     string        // of that call, or of the last
	observer *sim.Observer // nil in a plain run
	closed   bool
	debug    Debug

	Core *chip.Core
	// The observer's parts. Each is nil unless the run has it.
	Log   *sim.Recorder
	Guide *sim.Guide
	Clock *sim.Clock
	Work  *sim.Work

	// Remark, if set, returns what a programming model adds to the words of a wait in a report.
	Remark func(*sched.Wait) string

	Sched   sched.Unit
	machine *machine.Machine
	cores   []chip.CoreID // by rank
	hooks   Hooks

	atClose []func()
	final   timing.Time           // when it was closed
	misuses map[misuse]event.Text // what the checker has been told of each
}

// Hooks is what a context must know of the program around it. The zero value suits a Go program.
type Hooks struct {
	// Caller returns where the program has made its present call, and is cheap. Line
	// turns that into "file:line". Both are called on the UE's own goroutine.
	Caller func() uintptr
	Line   func(caller uintptr) event.Text

	// These are those of sim.Program.
	Freed       func(forget func(cpu.Span))
	Locals      func() []byte
	Digest      func() (uint64, error)
	HasThreads  func() bool
	HasHandlers func() bool
	Unpin       func()

	// BeforeHandoff runs before the UE gives up its turn under the virtual clock.
	BeforeHandoff func()
	// Asleep lets several threads use the context in turn. It is given
	// a sleep to run, and meanwhile may let another thread make calls,
	// which must all have ended or be asleep too when it returns.
	Asleep func(sleep func())
}

// New returns a context for the UE of a rank.
func New(m *machine.Machine, rank int, hooks Hooks) *Context {
	program := sim.Program{
		Freed: hooks.Freed, Locals: hooks.Locals, Digest: hooks.Digest, LineAt: hooks.Line, Caller: hooks.Caller,
		HasThreads: hooks.HasThreads, HasHandlers: hooks.HasHandlers, Unpin: hooks.Unpin,
	}
	if hooks.Caller == nil {
		program.LineAt, program.Locals = m.Sites().At, m.Sites().Locals
		hooks.Caller = func() uintptr { return uintptr(m.Sites().Caller()) }
		hooks.Line = func(site uintptr) event.Text { return event.Text(site) }
	}
	c := &Context{machine: m, cores: m.Spec().Cores, hooks: hooks}
	c.Sched = m.Board().Unit(rank, c.describe)
	if c.Sched.BeforeHandoff = hooks.BeforeHandoff; hooks.Asleep != nil {
		c.Sched.AroundSleep = c.stepAside
	}
	program.Locate = c.locate
	c.Core, c.observer = m.Start(&c.Sched, program)
	if o := c.observer; o != nil {
		c.Log, c.Guide, c.Clock, c.Work = o.Recorder, o.Guide, o.Clock, o.Work
	}
	return c
}

// Begin starts the UE. Under the virtual clock it waits for the UE's first turn.
func (c *Context) Begin() {
	if c.Sched.Begin(); c.observer != nil {
		c.observer.Begin()
	}
}

// LocateBy says how to find the present line of a program that is neither Go nor the host's C.
func (c *Context) LocateBy(line func() event.Text) {
	c.hooks.Caller, c.hooks.Line = func() uintptr { return 0 }, func(uintptr) event.Text { return line() }
}

// AtClose names a function to call when the UE ends, while it can still emit events.
func (c *Context) AtClose(f func()) { c.atClose = append(c.atClose, f) }

// Close ends the UE: from now on calls fail, and its clock stands still.
func (c *Context) Close() {
	if c.closed {
		return
	}
	last := func() {
		for _, f := range c.atClose {
			f()
		}
	}
	if c.observer != nil {
		c.observer.Close(last)
	} else {
		last()
	}
	c.final, c.closed = c.Sched.Now(), true
}

// Closed reports whether Close has been called. The machine may then be unmapped.
func (c *Context) Closed() bool { return c.closed }

// Observer returns what watches the UE's core, which is nil in a plain run.
func (c *Context) Observer() *sim.Observer { return c.observer }

// Machine returns what the UE shares with the others.
func (c *Context) Machine() *machine.Machine { return c.machine }

// Spec returns the run's settings, which must not be changed.
func (c *Context) Spec() *spec.Spec { return c.machine.Spec() }

// Rank returns the UE's rank.
func (c *Context) Rank() int { return c.Sched.Rank() }

// Size returns the number of UEs.
func (c *Context) Size() int { return len(c.cores) }

// CoreOf returns the core of a rank that has been checked.
func (c *Context) CoreOf(rank int) chip.CoreID { return c.cores[rank] }

// CheckRank refuses a number that is not the rank of a UE.
func (c *Context) CheckRank(rank int) error {
	if rank < 0 || rank >= c.Size() {
		return fault.Errorf(fault.ID, "there is no UE %d; ranks run from 0 to %d", rank, c.Size()-1)
	}
	return nil
}

// OnCore calls f with the core of a rank, if there is such a UE.
func (c *Context) OnCore(rank int, f func(chip.CoreID) error) error {
	if err := c.CheckRank(rank); err != nil {
		return err
	}
	return f(c.cores[rank])
}
