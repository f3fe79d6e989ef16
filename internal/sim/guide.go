package sim

import (
	"github.com/gorcce/gorcce/chip"
	"github.com/gorcce/gorcce/internal/base/fault"
	"github.com/gorcce/gorcce/internal/base/pick"
	"github.com/gorcce/gorcce/internal/hw/choice"
	"github.com/gorcce/gorcce/internal/hw/event"
	"github.com/gorcce/gorcce/internal/hw/sched"
	"github.com/gorcce/gorcce/internal/hw/timing"
)

// Guide is a core's side of a guided run, in which a schedule decides every step that the
// program could observe. Package choice has the idea. This file is how a UE takes a step;
// steps.go and messages.go say what the steps are, and loop.go when a poll is none.
type Guide struct {
	o    *Observer
	unit *sched.Unit
	rank int
	run  *choice.Guide
	loops

	stepped, yielded, awaited bool // in the present call
	refused                   bool // likewise
	idle                      int  // calls that have yielded or failed, and taken no step

	ranges, mostKeys int // of those over maps, so far

	updated, before []byte // the bytes of the program's last atomic update, and what they held

	requests     map[int64]*Request // the program's, until it knows them to be over
	guided       int                // among those
	calls        int64              // so far, apart from those that only Inspect
	movedUnasked bool               // a request has ended since the last of them

	rounds      map[place]int32 // how often the program has been at each, in a recorded run
	hashes      map[place]choice.LoopSite
	instruction uint32               // of the present load or store, if the probes tell: see AtInstruction
	uncovered   map[choice.Step]bool // the notes that it has made
}

// place is a call on a line of the program. A load or a store has no call.
type place struct {
	call string
	line event.Text
}

func newGuide(o *Observer) *Guide {
	g := &Guide{
		o: o, unit: o.unit, rank: o.rank, run: o.run.Board.Guide(), loops: loops{sites: map[choice.LoopSite]int32{}},
		requests: map[int64]*Request{}, rounds: map[place]int32{}, hashes: map[place]choice.LoopSite{}, uncovered: map[choice.Step]bool{},
	}
	for _, l := range o.run.Spec.Schedule.Loops {
		g.sites[l.Site] = l.Unrolled
	}
	return g
}

// take returns when the schedule lets the UE take s, which it must then do without
// waiting. can says whether the step is possible, and fills in what it would do. If
// it may be impossible, w describes the wait. A Match never waits: it fails unless it
// has been chosen.
func (g *Guide) take(s *choice.Step, w *chip.Wait, can func(*choice.Step) bool) error {
	switch s.Actor, s.Site = choice.Program(g.rank), g.site(); {
	case g.unit.Stopped():
		return fault.Errorf(fault.Stopped, "return from the UE's function")
	case s.Kind == choice.Match:
		if s.Actor = choice.Matcher(g.rank); !g.run.Offer(s, can) {
			return fault.Timeout
		}
	default:
		if taken, err := g.awaitStep(s, w, can); !taken {
			return err
		}
	}
	if g.o.Recorder != nil && s.Kind != choice.Match {
		s.Call, s.Round = g.o.Recorder.Intern(g.o.name), g.round(s)
	}
	if g.run.Full() {
		s.Site = g.line() // for the message
	}
	s.Time = int64(g.unit.Now())
	g.run.Take(s, g.unit.Notify)
	return nil
}

// site returns the same as line if that is known already, and otherwise 0.
func (g *Guide) site() event.Text { return pick.If(g.o.name == "" || g.o.Recorder != nil, g.o.site, 0) }

// round returns how often the program has made the present call on its line, or else such a load or store.
func (g *Guide) round(s *choice.Step) int32 {
	at := place{g.o.name, g.o.site}
	if at.call == "" {
		at.call = map[bool]string{false: "load", true: "store"}[s.Kind.Writes()]
		g.rounds[at]++
	}
	return g.rounds[at]
}

// step takes a step that is always possible, and returns its Pick. If the run has ended, the access does no harm.
func (g *Guide) step(s choice.Step, fill func(*choice.Step)) (picked int32) {
	_ = g.take(&s, nil, func(s *choice.Step) bool {
		if s.Changes = s.Kind.Writes(); fill != nil {
			fill(s)
		}
		return true
	})
	return s.Pick
}

// note writes in the trail what else orders the steps.
func (g *Guide) note(kind choice.Kind, at choice.Span) { g.record(choice.Step{Kind: kind, Span: at}) }

func (g *Guide) record(note choice.Step) *choice.Step {
	if note.Actor, note.Site = choice.Program(g.rank), g.site(); g.unit.Stopped() {
		return new(note)
	}
	return g.run.Note(&note)
}

// awaitStep reports false, and no error, for a read that is part of a spin.
func (g *Guide) awaitStep(s *choice.Step, w *chip.Wait, can func(*choice.Step) bool) (taken bool, err error) {
	if g.stepped, g.idle = true, 0; g.arrive(s, can) {
		return false, nil
	}
	defer g.run.Withdraw(s.Actor)
	chosen := func() bool { return g.run.Offer(s, can) }
	switch {
	case s.Again:
		if taken, err = g.awaitChange(s, w, can); !taken {
			return false, err
		}
	case w != nil:
		err = g.o.core.Await(w, chosen)
	default:
		err = g.unit.Wait(chip.Anyone, timing.Never, func() bool { g.unit.MakeProgress(); return chosen() })
	}
	if err == nil {
		g.depart(s)
	}
	return err == nil, err
}

// awaitChange is awaitStep for a loop that waits. If nothing else can happen the loop is
// released, and spins on, unless it is known to be endless.
func (g *Guide) awaitChange(s *choice.Step, w *chip.Wait, can func(*choice.Step) bool) (taken bool, err error) {
	wait, how := endless(), choice.Polling
	if w != nil {
		wait.Remote, wait.Owner = w.Remote, w.Owner
	}
	if g.pure {
		how = choice.NotStalled
	}
	chosen := func() bool {
		_, changed := g.run.Reads(g.rank)
		return g.run.Offer(s, func(s *choice.Step) bool { return can(s) && (changed || s.Due) })
	}
	for ; ; how = choice.NotStalled { // it cannot spin, since another UE has its lock
		if taken, err = g.stall(&wait, how, chosen); taken || err != nil || g.spinMore(s, can) {
			return taken, err
		}
	}
}

// turnTime is what a turn of a long spin takes, so that a loop with a timer comes to it.
const turnTime = 1000 * timing.Microsecond

// endless describes the wait that a polling loop is.
func endless() chip.Wait {
	return chip.Wait{Peer: chip.Anyone, What: "to change what it polls, in a loop that can never end"}
}

// stall is a wait that the guide may end when nobody can take a step. It reports whether done has ended it.
func (g *Guide) stall(w *chip.Wait, how choice.Stalled, done func() bool) (over bool, err error) {
	g.run.Stall(g.rank, how, g.line())
	if err = g.o.core.Await(w, func() bool { over = done(); return over || g.run.Released(g.rank) }); err == nil {
		g.run.Stall(g.rank, choice.NotStalled, 0)
	}
	return over, err
}

func (g *Guide) enter() {
	if g.calls, g.movedUnasked, g.pure = g.calls+1, false, false; g.o.Recorder != nil {
		g.rounds[place{g.o.name, g.o.site}]++
	}
}

// leave ends a call. One that has yielded, but taken no step, has looked at
// something that no step covers, such as shared memory.
func (g *Guide) leave() {
	g.lookForTraces()
	switch {
	case g.stepped || g.unit.Stopped():
	case g.awaited:
		g.run.ClearReads(g.rank)
		g.idle = 0
	case g.yielded || g.refused:
		g.idleTurn()
	}
	// The program may go on to spin on guarded memory, or to open a file. A run that has ended keeps the line of its loop.
	if (g.o.guard != nil || g.o.run.Spec.WatchesFiles) && !g.spin.active && !g.unit.Stopped() {
		g.run.Stall(g.rank, choice.NotStalled, g.line())
	}
	g.stepped, g.yielded, g.awaited, g.refused = false, false, false, false
}

// Refused says that the present call fails. It does nothing on a nil Guide.
func (g *Guide) Refused() {
	if g != nil {
		g.refused = true
	}
}

func (g *Guide) idleTurn() {
	if g.idle++; g.idle%choice.UsualSpin != 0 {
		return
	}
	if g.refused {
		g.Uncovered("the loop repeats a call that fails", "look at the call's error")
	} else {
		g.Uncovered("the loop polls something that the search cannot see", "if that is shared memory, build the program with probes; or wait for a flag")
	}
	_, _ = g.stall(new(endless()), choice.Idling, func() bool { return false }) // the next call fails if the run has ended
	g.unit.Advance(choice.UsualSpin * turnTime)
}

func (g *Guide) close() { g.run.Withdraw(choice.Matcher(g.rank)) }
