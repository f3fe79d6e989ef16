package chip

import (
	"fmt"

	"github.com/gorcce/gorcce/internal/base/fault"
	"github.com/gorcce/gorcce/internal/hw/event"
	"github.com/gorcce/gorcce/internal/hw/sched"
	"github.com/gorcce/gorcce/internal/hw/spec"
)

// Core is one UE's door to the chip. One goroutine uses it at a time. Other UEs
// are named by rank. Its methods trust their arguments: the layers above check
// what programs pass.
type Core struct {
	chip     *Chip
	rank     int
	size     int
	mpbs     []byte // the chip's, like size and stride: every message needs them
	stride   int
	sim      bool
	log      *event.Log
	observed bool // accesses are priced, recorded or shown to the race detector
	closed   bool
	debug    Debug

	// The call that the program is in, or made last.
	call  string
	depth int
	site  event.Text
	wait  Wait

	refusals map[refusal]event.Text // what the checker has been told of each

	progress func()            // moves open requests along
	locate   func() event.Text // finds the program's file and line
	closing  func()            // runs when the UE ends

	unit  sched.Unit
	clock clockState
}

// Core returns a door for a UE. Only a UE with several threads needs more than one.
func (c *Chip) Core(rank int) *Core {
	core := &Core{chip: c, rank: rank, size: c.spec.UEs, mpbs: c.mpbs, stride: c.stride, sim: c.spec.Sim, log: c.log, locate: c.goSite}
	core.observed = core.sim || core.log != nil || raceEnabled
	core.unit = c.board.Unit(rank, core.describe)
	return core
}

// Begin starts the UE. Under the virtual clock it waits for the UE's first turn.
func (c *Core) Begin() {
	c.unit.Begin()
	if !c.sim {
		c.Emit(event.Event{Kind: event.Start})
	}
	c.resumeProgram()
}

// Close ends the use of the core: from now on Enter fails, and the clock stands still.
func (c *Core) Close() {
	if c.closed {
		return
	}
	c.pauseProgram()
	if c.closing != nil {
		c.closing()
	}
	c.site = 0
	c.Emit(event.Event{Kind: event.Exit})
	c.clock.final = c.unit.Now()
	c.closed = true
}

// Closed reports whether Close has been called. The chip may then be unmapped.
func (c *Core) Closed() bool { return c.closed }

// Chip returns the chip that the core is on.
func (c *Core) Chip() *Chip { return c.chip }

// Spec returns the run's settings, which must not be changed.
func (c *Core) Spec() *spec.Spec { return c.chip.spec }

// Rank returns the UE's rank.
func (c *Core) Rank() int { return c.rank }

// Size returns the number of UEs.
func (c *Core) Size() int { return c.size }

// Enter starts a library call. It fails if the run has ended; otherwise the
// caller must Leave. Calls nest, and the outermost is the one that reports name.
func (c *Core) Enter(call string) error {
	if c.depth > 0 {
		return c.enterNested(call)
	}
	c.depth, c.call = 1, call
	if c.closed || c.unit.Stopped() {
		c.depth = 0
		return c.Errorf(fault.Stopped, "return from the UE's function")
	}
	if c.observed {
		c.observeEnter()
	}
	return nil
}

func (c *Core) enterNested(call string) error {
	if c.wait.What != "" {
		return fmt.Errorf("UE %d: %s: %w: another goroutine is in %s, and a UE makes one call at a time; "+
			"to overlap messages, use SendRecv, Isend or Irecv", c.rank, call, fault.Argument, c.call)
	}
	c.depth++
	return nil
}

func (c *Core) observeEnter() {
	c.pauseProgram()
	if c.log != nil {
		c.site = c.locate()
		c.Emit(event.Event{Kind: event.Enter, Text: c.Intern(c.call)})
	}
	if c.sim {
		c.unit.Advance(c.chip.model.Call(c.rank, c.unit.Now()))
	}
}

// Leave ends the call that Enter started.
func (c *Core) Leave() {
	if c.depth--; c.observed {
		c.observeLeave()
	}
}

func (c *Core) observeLeave() {
	if c.depth == 0 {
		c.Emit(event.Event{Kind: event.Leave})
		c.resumeProgram()
	}
}

// Errorf returns an error of a kind that names the UE and its call.
func (c *Core) Errorf(kind fault.Code, format string, args ...any) error {
	err := fmt.Errorf("%s: %w: %s", c.call, kind, fmt.Sprintf(format, args...))
	if c.Debugging(DebugErrors) && kind != fault.Stopped {
		c.Debugf("%v", err)
	}
	c.noteRefusal(kind, err)
	return fmt.Errorf("UE %d: %w", c.rank, err)
}

// CheckRank refuses a number that is not the rank of a UE.
func (c *Core) CheckRank(rank int) error {
	if rank < 0 || rank >= c.Size() {
		return c.Errorf(fault.ID, "there is no UE %d; ranks run from 0 to %d", rank, c.Size()-1)
	}
	return nil
}

// Recording reports whether anybody consumes events.
func (c *Core) Recording() bool { return c.log != nil }

// Emit reports an event, after filling in its UE, time and site.
func (c *Core) Emit(e event.Event) {
	if c.log != nil {
		c.emit(&e)
	}
}

func (c *Core) emit(e *event.Event) {
	if c.unit.Stopped() {
		return // the UEs now unwind in no fixed order, which is no part of the run
	}
	e.UE, e.Time, e.Site = int32(c.rank), int64(c.unit.Now()), c.site
	c.log.Append(e)
}

// Intern stores a string for an event.
func (c *Core) Intern(s string) event.Text { return c.chip.texts.Intern(s) }

// SetLocator replaces the way the program's "file:line" is found, for programs
// that are not written in Go. locate is called on the UE's own goroutine.
func (c *Core) SetLocator(locate func() event.Text) { c.locate = locate }

// SetBeforeClose names a function to run when the UE ends, while it can still emit events.
func (c *Core) SetBeforeClose(f func()) { c.closing = f }

// SetBeforeHandoff names a function to run before the UE gives up its turn under
// the virtual clock.
func (c *Core) SetBeforeHandoff(f func()) { c.unit.BeforeHandoff = f }
