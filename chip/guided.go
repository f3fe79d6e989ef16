package chip

import (
	"hash/crc32"
	"path/filepath"
	"slices"

	"github.com/gorcce/gorcce/internal/base/fault"
	"github.com/gorcce/gorcce/internal/hw/choice"
	"github.com/gorcce/gorcce/internal/hw/timing"
)

// This file is a core's side of a guided run, in which a schedule decides every step
// that the program could observe. Package choice has the idea, and steps.go the
// chip's own steps. No other run comes here.

// guided is what a core keeps in such a run.
type guided struct {
	*choice.Guide
	loops []choice.Loop
	turn  []poll // the looks of the streak that polling loops have made

	stepped, yielded, awaited bool // in the present call

	updated, before []byte // the bytes of the program's last atomic update, and what they held

	vain   int  // looks at a place of the streak, with nothing changed
	idle   int  // calls that have yielded, and taken no step
	free   int  // turns that the UE may still make without a step
	freed  bool // it has been released since its last step
	spins  bool // the compiler says that its next load begins another turn of a loop
	inTurn bool // its streak is a later turn of a loop
}

type poll struct {
	loop    choice.Loop
	at      choice.Span
	request int64
}

func (c *Chip) newGuided() *guided {
	if c.spec.Schedule == nil {
		return nil
	}
	return &guided{Guide: c.board.Guide(), loops: slices.Clone(c.spec.Schedule.Loops)}
}

// Guided reports whether a schedule decides the run. Only then may Step be called.
func (c *Core) Guided() bool { return c.guided != nil }

// Step returns when the schedule lets the UE take s, which it must then do without
// waiting. can says whether the step is possible, and fills in what it would do. If
// it may be impossible, w describes the wait. A note is recorded at once, and a Match
// never waits either: it fails unless it has been chosen.
func (c searchDoor) Step(s *choice.Step, w *Wait, can func(*choice.Step) bool) error {
	g := c.guided
	switch s.Actor, s.Site = choice.Program(c.rank), c.site; {
	case c.unit.Stopped():
		return c.Errorf(fault.Stopped, "return from the UE's function")
	case s.Kind == choice.Finish:
		g.EndStreak(c.rank)
		fallthrough
	case !s.Kind.IsStep():
		g.Note(s)
		return nil
	case s.Kind == choice.Match:
		if s.Actor = choice.Matcher(c.rank); !g.Offer(s, can) {
			return fault.Timeout
		}
	default:
		if taken, err := c.awaitStep(s, w, can); !taken {
			return err
		}
	}
	if c.log != nil && s.Kind != choice.Match && c.depth > 0 {
		s.Call = c.Intern(c.call)
	}
	s.Time = int64(c.unit.Now())
	g.Take(s, c.unit.Notify)
	return nil
}

// awaitStep reports false, and no error, for a look that a released UE makes in vain.
func (c *Core) awaitStep(s *choice.Step, w *Wait, can func(*choice.Step) bool) (taken bool, err error) {
	g := c.guided
	g.stepped, g.idle = true, 0
	repeats, _ := g.Seen(c.rank, s.Place())
	if g.free > 0 && c.lookFreely(s, can) {
		return false, nil
	}
	loop, polls := c.loop(repeats)
	if g.Streak(c.rank) == 0 {
		g.turn = g.turn[:0]
	}
	look := poll{loop, s.Place(), s.Request}
	s.Again = polls && s.Kind != choice.Unlock && slices.Contains(g.turn, look)
	for {
		if (g.free > 0 || !s.Again) && c.lookFreely(s, can) {
			return false, nil
		}
		if err := c.park(s, w, can); err != nil {
			return false, err
		}
		if !g.Released(c.rank) {
			break
		}
		if g.freed, g.free = true, choice.TurnsOfRelease; can(s) && !s.Looks() {
			s.Again = false // the call is the same, but this time it does something
		}
	}
	if _, stale := g.Seen(c.rank, s.Place()); g.freed && !stale {
		c.note(choice.Escapes, choice.Span{})
	}
	if s.Again {
		g.turn = g.turn[:0]
	}
	if polls {
		g.turn, s.Loop = append(g.turn, look), loop
	}
	g.freed, g.inTurn = false, s.Again || g.inTurn && s.Looks()
	return true, nil
}

// lookFreely reports whether a released UE may look again with no step, since it will find the same.
func (c *Core) lookFreely(s *choice.Step, can func(*choice.Step) bool) bool {
	g := c.guided
	if repeats, stale := g.Seen(c.rank, s.Place()); !g.freed || !repeats || stale || !can(s) || !s.Looks() {
		return false
	}
	g.free--
	c.unit.Advance(turnTime)
	return true
}

// park waits until s is chosen, or the UE is released from its loop.
func (c *Core) park(s *choice.Step, w *Wait, can func(*choice.Step) bool) error {
	g := c.guided
	g.Stall(c.rank, choice.NotStalled, 0)
	defer g.Withdraw(s.Actor)
	if !s.Again {
		chosen := func() bool { return g.Offer(s, can) }
		if w != nil {
			return c.Await(w, chosen)
		}
		return c.unit.Wait(Anyone, timing.Never, func() bool { c.tellWaiting(); return chosen() })
	}
	wait := endless
	if w != nil {
		wait.Remote, wait.Owner = w.Remote, w.Owner
	}
	return c.stall(&wait, choice.Polling, func() bool {
		_, stale := g.Seen(c.rank, s.Place())
		return g.Offer(s, func(s *choice.Step) bool { return can(s) && stale })
	})
}

// turnTime is what a turn of a released loop takes, so that one with a timeout comes to it.
const turnTime = 1000 * timing.Microsecond

// endless describes the wait that a polling loop is.
var endless = Wait{Peer: Anyone, What: "to change what it polls, in a loop that can never end"}

// stall is a wait that the guide may end when nobody can take a step.
func (c *Core) stall(w *Wait, how choice.Stalled, done func() bool) error {
	g, untimed := c.guided, *w
	untimed.Deadline = 0
	g.Stall(c.rank, how, int64(w.Deadline))
	over := false
	err := c.Await(&untimed, func() bool { over = done(); return over || g.Released(c.rank) })
	if g.Unstall(c.rank); over {
		g.Stall(c.rank, choice.NotStalled, 0)
	}
	return err
}

// awaitTimed is Await with a deadline, which comes only when nothing else can happen.
func (c *Core) awaitTimed(w *Wait, done func() bool) error {
	if err := c.stall(w, choice.Timed, done); err != nil || !c.guided.Released(c.rank) {
		return err
	}
	c.unit.AdvanceTo(w.Deadline)
	return c.Errorf(fault.Timeout, "it was waiting for %s %s", peerName(c.wait.Peer), c.wait.what())
}

// loop returns the present call, if it is known to poll or now turns out to.
func (c *Core) loop(repeats bool) (_ choice.Loop, polls bool) {
	g := c.guided
	if g.Stirred(c.rank) {
		g.vain = 0
	} else if repeats {
		g.vain++
	}
	unrolled := repeats && (g.vain >= choice.Unrolled || g.spins)
	g.spins = false
	if len(g.loops) == 0 && !unrolled {
		return 0, false // finding a line takes time
	}
	site, call := c.site, ""
	if c.depth > 0 { // or else it is an instrumented load, which has set the site
		site, call = c.locate(), c.call
	}
	loop := choice.Loop(crc32.ChecksumIEEE([]byte(call+filepath.Base(c.chip.texts.String(site)))) >> 8)
	known := slices.Contains(g.loops, loop)
	if !known && unrolled {
		g.loops, g.vain, known = append(g.loops, loop), 0, true
		g.Note(&choice.Step{Kind: choice.Polls, Loop: loop})
	}
	return loop, known
}

// leaveGuided ends a call. One that has yielded, but taken no step, has looked at
// something that no step covers, such as shared memory.
func (c *Core) leaveGuided() {
	g := c.guided
	switch {
	case g.stepped || c.unit.Stopped():
	case g.awaited:
		g.EndStreak(c.rank)
		g.idle = 0
	case g.yielded:
		c.idle()
	}
	if g.Streak(c.rank) == 0 {
		g.vain, g.inTurn = 0, false
	}
	g.stepped, g.yielded, g.awaited = false, false, false
}

func (c *Core) closeGuided() {
	if c.guided.Withdraw(choice.Matcher(c.rank)); c.guided.freed {
		c.note(choice.Escapes, choice.Span{})
	}
}

func (c *Core) idle() {
	g := c.guided
	if g.idle++; g.idle%choice.TurnsOfRelease != 0 {
		return
	}
	if g.idle == choice.TurnsOfRelease {
		c.note(choice.Idles, choice.Span{})
	}
	_ = c.stall(&endless, choice.Idling, func() bool { return false }) // the next call fails if the run has ended
	c.unit.Advance(choice.TurnsOfRelease * turnTime)
}

func (c *Core) note(kind choice.Kind, at choice.Span) {
	if !c.unit.Stopped() {
		c.guided.Note(&choice.Step{Kind: kind, Span: at, Actor: choice.Program(c.rank), Site: c.site})
	}
}
