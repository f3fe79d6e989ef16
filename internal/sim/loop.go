package sim

import (
	"cmp"
	"hash/crc32"
	"path/filepath"
	"slices"

	"github.com/gorcce/gorcce/internal/base/pick"
	"github.com/gorcce/gorcce/internal/hw/choice"
	"github.com/gorcce/gorcce/internal/hw/timing"
)

// This file is polling loops in a guided run. A loop that reads the same places again and again
// has endless schedules, so it has to become a wait. But nothing here can read the program's
// code, so each loop is tried. Before it waits, the UE spins: it makes many turns that are
// no steps, since they all find the same. A loop that ends during its spin is not a wait. The
// search then begins again, and unrolls it: that many turns are ordinary steps.
//
// A line only says where a spin is worth trying. What the loop is, each spin decides afresh.

// suspicious is how many reads in a row must find nothing new, before their lines are taken to poll.
const suspicious = 64

// loops is what a guide knows of its UE's polling.
type loops struct {
	sites map[choice.LoopSite]int32 // the calls that poll, and how far each is unrolled
	reads
	spin spin

	held  []heldLock
	locks int64 // taken so far

	pure      bool // the probes have seen that a turn changes nothing, not even a variable
	readClock bool // since the last step

	afterFirstPoll []byte // the program's local variables: see lookForTraces
}

// reads is a UE's reads since it last changed anything.
type reads struct {
	turn     []poll // of the loop's present turn
	repeats  int    // reads that have found nothing new
	timed    int    // those of them that came after a reading of the clock
	unrolled int32  // turns
	waited   bool   // the loop has waited, and is in a later turn

	// late is the requests that a test has found not yet over, although the library has them over.
	// Tests go on saying so until the UE reads something new, which might tell it otherwise.
	late    []poll
	relearn bool // it has, so the next turn must test them afresh

	locked []lockedRead // those that were no steps, and were made under a lock that was one
}

// poll is a read. A loop starts another turn when it makes the same one again.
type poll struct {
	site    choice.LoopSite
	at      choice.Span
	request int64
	tag     int32 // of a probe
	lock    int64 // the latest that the UE holds: a loop that takes a lock must not wait inside it
}

type heldLock struct {
	at     choice.Span
	number int64
}

type lockedRead struct{ at, lock choice.Span }

// spin is the turns that a loop makes without steps.
type spin struct {
	note         *choice.Step // in the trail; nil unless the UE spins, or waits after a spin
	first        poll
	turns, limit int32
	reads        int   // in the present turn
	unrolled     int32 // the turns before it
	active       bool
	ambiguous    bool // a turn makes its first read on another line too
	samples
	following
}

// arrive is told of the UE's next step. It reports true if that is part of a spin, and so no step.
// Otherwise it says in s whether the step starts another turn, and must wait for a change.
func (g *Guide) arrive(s *choice.Step, can func(*choice.Step) bool) (spins bool) {
	count, changed := g.run.Reads(g.rank)
	if count == 0 {
		g.reads = reads{turn: g.turn[:0]}
	}
	p := g.identify(s)
	again := p.site != 0 && s.Kind != choice.Unlock && slices.Contains(g.turn, p)
	if again && !g.spin.active {
		if g.unrolled < g.sites[p.site] || g.relearn {
			g.turn, g.relearn, again = g.turn[:0], false, false
			g.unrolled++
		} else if !changed && !g.pure {
			g.startSpin(p)
		}
	}
	if g.spin.active {
		if spins, again = g.spinOn(s, p, can); spins {
			return true
		}
	}
	if again {
		s.Again, s.Due = true, len(g.late) > 0
		g.reads = reads{turn: g.turn[:0], waited: true}
	}
	if s.Loop = p.site; p.site != 0 {
		g.turn = append(g.turn, p)
	}
	return false
}

// identify returns the poll that a step is. Its site is 0 unless the call is known to poll, or now turns out to.
func (g *Guide) identify(s *choice.Step) poll {
	p := poll{at: s.Place(), request: s.Request, tag: s.Tag}
	if len(g.held) > 0 {
		p.lock = g.held[len(g.held)-1].number
	}
	read, changed := g.run.HasRead(g.rank, p.at)
	if read && !changed {
		if g.repeats++; g.readClock {
			g.pollsByClock()
		}
	}
	suspect := read && !changed && (g.repeats >= suspicious || g.pure)
	// Finding a line takes time, which a long spin saves by going by what is read.
	if g.readClock = false; g.spin.active && g.spin.turns > choice.UsualSpin && read && !g.spin.ambiguous {
		p.site = g.spin.first.site
		return p
	} else if len(g.sites) == 0 && !suspect {
		return p
	}
	site := g.loopSite()
	if _, known := g.sites[site]; known {
		p.site = site
	} else if suspect {
		g.sites[site], p.site = 0, site
		g.record(choice.Step{Kind: choice.Polls, Loop: site})
	}
	return p
}

func (g *Guide) loopSite() choice.LoopSite {
	where := place{g.o.name, g.line()}
	if g.hashes[where] == 0 {
		g.hashes[where] = choice.LoopSite(crc32.ChecksumIEEE([]byte(where.call+filepath.Base(g.o.run.Texts.String(where.line))))>>8 | 1)
	}
	if where.call == "" {
		return g.hashes[where] ^ choice.LoopSite(g.instruction<<1)
	}
	return g.hashes[where]
}

// AtInstruction tells the loads of one line apart, since a loop may leave by either of two. The next is number nth
// after an address, of which the place in its page is the same in every run. It does nothing on a nil Guide.
func (g *Guide) AtInstruction(address uintptr, nth int) {
	if g != nil {
		g.instruction = uint32(nth<<12) | uint32(address%(1<<12))
	}
}

// ReadClock says that the program has read a clock. It does nothing on a nil Guide.
func (g *Guide) ReadClock() {
	if g != nil {
		g.readClock = true
	}
}

// byClock is how many turns with a reading of the clock make a loop, rather than a measurement.
const byClock = 3

func (g *Guide) pollsByClock() {
	if g.timed++; g.timed == byClock {
		g.Uncovered("the loop reads a clock as it polls, so it may give up after any turn", "count its turns instead, or wait with no limit")
	}
}

func (g *Guide) startSpin(first poll) {
	method := &g.o.run.Spec.Schedule.Method
	g.spin = spin{first: first, unrolled: g.unrolled, active: true, limit: cmp.Or(method.Spin, choice.UsualSpin) - 1}
	if method.Long == g.run.NextOf(choice.Program(g.rank)) {
		g.spin.limit = method.MostTurns()
	}
	g.spin.note = g.record(choice.Step{Kind: choice.GivesUp, Loop: first.site, Pick: g.unrolled + 1})
	if g.spin.note.Site = g.line(); g.o.program.HasHandlers != nil && g.o.program.HasHandlers() {
		g.Uncovered("the loop polls while a signal handler may end it, after any turn", "wait instead of polling")
	}
}

// spinOn takes a read for part of the spin if it can. If not, either the spin is over and
// the read is to wait, or the loop has ended. The note says the latter until it is corrected.
func (g *Guide) spinOn(s *choice.Step, p poll, can func(*choice.Step) bool) (spins, waits bool) {
	read, _ := g.run.HasRead(g.rank, p.at)
	_, changed := g.run.Reads(g.rank)
	s.Pick = choice.Any
	possible, spin := read && !changed && can(s), &g.spin
	elsewhere := spin.first
	elsewhere.site = p.site
	spin.reads, spin.ambiguous = spin.reads+1, spin.ambiguous || p == elsewhere && p != spin.first
	switch starts := read && p == spin.first; {
	case starts && (!possible || s.OnlyReads() && (spin.turns >= spin.limit || g.pure)):
		spin.note.Kind, spin.active = choice.Spins, false
		return false, true
	case !possible || !s.OnlyReads() || spin.reads > 4*choice.MaxReads:
		spin.active = false
		return false, false
	case starts:
		spin.turns, spin.reads = spin.turns+1, 0
		spin.note.Kind, spin.note.Pick = choice.GivesUp, spin.unrolled+spin.turns
		g.passTime()
		g.lookForChanges()
	}
	g.trackLocks(s)
	return true, false
}

// passTime lets a loop with a time limit come to it.
func (g *Guide) passTime() {
	if g.timed >= byClock {
		g.spin.note.Pick = choice.LongSpin // no number of turns is right
		g.unit.Advance(timing.Second)
	} else if g.spin.turns > choice.UsualSpin {
		g.unit.Advance(turnTime)
	}
}

// spinMore is for a loop that the guide has released, since nothing else can happen.
func (g *Guide) spinMore(s *choice.Step, can func(*choice.Step) bool) (spins bool) {
	p := g.turn[0]
	if g.spin.note == nil {
		g.startSpin(p)
	}
	g.spin.active, g.spin.limit = true, g.spin.turns+pick.If[int32](g.spin.sleeps, 1, choice.UsualSpin)
	spins, _ = g.spinOn(s, p, can)
	return spins
}

// depart is told of a step that has been chosen, before the read set is.
func (g *Guide) depart(s *choice.Step) {
	read, changed := g.run.HasRead(g.rank, s.Place())
	if changed && s.Kind != choice.Lock && s.Kind != choice.Unlock { // two loops that take one lock tell each other nothing
		g.repeats, g.unrolled, g.timed = 0, 0, 0
	}
	if len(g.late) > 0 && (changed || !read && s.Kind != choice.Test) {
		g.late, g.relearn = nil, true
	}
	if s.Kind == choice.Test {
		p := poll{at: s.Span, request: s.Request}
		if g.late = slices.DeleteFunc(g.late, func(q poll) bool { return q == p }); s.Pick == choice.NotYet {
			g.late = append(g.late, p)
		}
	}
	if s.Again && g.o.name == "" && g.movedUnasked {
		g.Uncovered("the loop polls memory while a request is open, and requests move only during calls of the library",
			"wait for the request first, or test it in the loop")
	}
	g.trackLocks(s)
	g.spin, g.pure = spin{}, false
}

func (g *Guide) trackLocks(s *choice.Step) {
	switch s.Kind {
	case choice.Lock:
		g.locks++
		g.held = append(g.held, heldLock{s.Span, g.locks})
	case choice.Unlock:
		g.held = slices.DeleteFunc(g.held, func(l heldLock) bool { return l.at == s.Span })
	}
}

// repeatsUnderLock is told of a read that is no step. It reports whether a spin only repeats it, under
// the same lock as before. A spin's locks are not in the trail, so the read would seem to race.
func (g *Guide) repeatsUnderLock(at choice.Span) bool {
	if len(g.held) == 0 {
		return false
	}
	read := lockedRead{at, g.held[len(g.held)-1].at}
	known := slices.Contains(g.locked, read)
	if !known && !g.spin.active && len(g.locked) < choice.MaxReads {
		g.locked = append(g.locked, read)
	}
	return known && g.spin.active
}
