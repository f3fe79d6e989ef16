package search

import (
	"encoding/binary"
	"slices"
	"sort"

	"github.com/gorcce/gorcce/internal/hw/choice"
)

// clock says how many steps of each actor something comes after, and then how many requests of each UE.
type clock []int32

func (c clock) join(other clock) {
	for i, n := range other {
		c[i] = max(c[i], n)
	}
}

// step is a step of a run, and where it stands among the others.
type step struct {
	move
	index  int
	nth    int32
	id     uint64 // a hash of the step and of all that it comes after
	before clock  // what its actor had behind it on coming to the step
	clock  clock  // the same, with the step itself and all that it has had to follow

	polls      []*step    // the read set that it waits on, if it is Again
	candidates []*request // by pick, for a WaitAny; nil where there is none to wait for
	waiting    []*request // for the Test of a probe: the sends that it could find
	follows    []*step    // the other actors' steps that it came after only by the schedule
}

func (s *step) moment() choice.Moment { return choice.Moment{Actor: s.Actor, Nth: s.nth} }

// precedes reports whether whatever has clock c comes after s.
func (s *step) precedes(c clock) bool { return c[s.Actor] >= s.nth }

// History is a run as a partial order. Schedules with the same history are one class.
type History struct {
	steps   []*step
	byActor [][]*step
	areas   map[int64][]*step   // who has touched each
	visits  map[int64][][]*step // the same, by actor
	indexes map[visitor]*spanIndex

	clocks  []clock // of the actors
	signals map[signal]clock
	reads   [][]*step // the read set of each UE
	windows []window  // in the order of their offsets
	mail

	late []*step // the Tests that have said NotYet

	loops                   []choice.LoopSite // newly found
	spins, givenUp          []spin
	exposed                 []choice.Moment // see choice.Exposes
	resultKept              *choice.Moment  // one of those that Traces
	wildcard                bool            // one of those has no sender yet
	lent                    []choice.Moment // see choice.Lends
	lendsSeveral, lendsLong bool            // receives' buffers, without probes
	ranges                  []note          // see choice.Ranges
	received                []choice.Received
	altered                 bool // see choice.Alters
	rewinds                 bool // see choice.Rewinds
	otherAlgorithm          bool // see choice.OtherAlgorithm
	mayBuffer               bool // see choice.MayBuffer
	pollsAreWaits           bool // the search takes polling loops for waits: see poll.go

	// Gaps is what the run shows that the search cannot cover, apart from the trail's own notes.
	Gaps []Gap
	// Uncovered says that the trail has such a note.
	Uncovered bool
	// Passed is for the user to set: the run has followed its schedule, and has not failed.
	Passed bool
}

// note is one of the trail's, and where it stands.
type note struct {
	choice.Step
	before choice.Moment // the UE's next step
}

// spin is a note of kind Spins or GivesUp.
type spin note

// signal is all that the library has given at an address, or up to a value there.
type signal struct {
	at, value int64
	valued    bool
}

// window is off-chip memory at its address in this run, and at one that is the same in every run.
type window struct{ actual, canonical choice.Span }

// Read returns the history of a trail.
func Read(trail []choice.Step, ues int) *History {
	actors := int(choice.Program(ues))
	h := &History{
		byActor: make([][]*step, actors), areas: map[int64][]*step{}, visits: map[int64][][]*step{}, signals: map[signal]clock{},
		reads: make([][]*step, ues), mail: newMail(ues),
	}
	for range actors {
		h.clocks = append(h.clocks, make(clock, actors+ues))
	}
	reserved := make([]int64, ues)
	for _, s := range trail {
		now, rank := h.clocks[s.Actor], s.Actor.Rank()
		next := choice.Moment{Actor: s.Actor, Nth: now[s.Actor] + 1}
		switch s.Kind {
		case choice.Give:
			h.give(&s, now)
		case choice.Take:
			now.join(h.signals[signal{s.At, s.Old, s.Valued}])
		case choice.Finish:
			if r := h.requests[requestID{rank, s.Request}]; r != nil && !r.opened.Eager {
				now.join(r.paired)
				now[actors+rank]++
				r.finished = now[actors+rank]
			}
		case choice.Candidate:
			h.addCandidate(&s)
		case choice.OpensPart, choice.EndsPart, choice.EndsCollective:
			h.followCollective(&s)
		case choice.MayBuffer:
			h.mayBuffer = true
		case choice.Reserve:
			h.windows = append(h.windows, window{s.Span, choice.Reserved(rank, reserved[rank], s.Size)})
			reserved[rank] += s.Size
		case choice.Polls:
			h.loops = append(h.loops, s.Loop)
		case choice.Spins:
			h.spins = append(h.spins, spin{s, next})
		case choice.GivesUp:
			h.givenUp = append(h.givenUp, spin{s, next})
		case choice.Exposes:
			at := choice.Moment{Actor: s.Actor, Nth: now[s.Actor]}
			h.wildcard = h.wildcard || s.Peer == choice.Any
			if h.exposed = append(h.exposed, at); s.Traces {
				h.resultKept = &at
			}
		case choice.Lends:
			h.lent = append(h.lent, next)
			h.lendsSeveral, h.lendsLong = h.lendsSeveral || s.Pick > 0, h.lendsLong || s.Delta > longMessage
		case choice.Ranges:
			h.ranges = append(h.ranges, note{s, next})
		case choice.Extends:
			h.receivedBy(&s).Length = s.Delta
		case choice.Delivers:
			r := h.receivedBy(&s)
			r.Data = append(r.Data, binary.LittleEndian.AppendUint64(nil, uint64(s.Old))[:s.Delta]...)
		case choice.Reuses:
			h.noteReuse(&s)
		case choice.Rewinds:
			h.rewinds = true
		case choice.Alters:
			h.altered = true
		case choice.OtherAlgorithm:
			h.otherAlgorithm = true
		case choice.Uncovered:
			h.Uncovered = true
		case choice.LooseRead, choice.LooseWrite, choice.Returns, choice.Guards, choice.Unguards:
		default:
			h.add(&step{move: move{Step: h.rename(s)}})
		}
	}
	return h
}

// receivedBy returns the entry for a note's request. A request's notes come one after another.
func (h *History) receivedBy(note *choice.Step) *choice.Received {
	rank := int32(note.Actor.Rank())
	if last := len(h.received) - 1; last < 0 || h.received[last].Rank != rank || h.received[last].Request != note.Request {
		h.received = append(h.received, choice.Received{Rank: rank, Request: note.Request})
	}
	return &h.received[len(h.received)-1]
}

func (h *History) give(note *choice.Step, now clock) {
	all := slices.Clone(now)
	all.join(h.signals[signal{at: note.At}])
	h.signals[signal{at: note.At}], h.signals[signal{note.At, note.Old, note.Valued}] = all, all
}

func (h *History) rename(s choice.Step) choice.Step {
	if i := sort.Search(len(h.windows), func(i int) bool { return h.windows[i].actual.End() > s.At }); i < len(h.windows) && h.windows[i].actual.Covers(s.Span) {
		s.At += h.windows[i].canonical.At - h.windows[i].actual.At
	}
	return s
}

func (h *History) add(s *step) {
	now := h.clocks[s.Actor]
	s.index, s.nth, s.before = len(h.steps), now[s.Actor]+1, slices.Clone(now)
	h.narrow(s)
	if s.Actor.Matches() {
		s.polled = senders(s.Actor.Rank())
	} else {
		h.extendReads(s)
	}
	now.join(h.cause(s))
	h.order(s, s.Span, s.Kind)
	for _, place := range s.polled {
		h.order(s, place, choice.Read)
	}
	s.id = h.hash(s.Actor, s.Pick, now)
	now[s.Actor] = s.nth
	s.clock = slices.Clone(now)
	h.steps, h.byActor[s.Actor] = append(h.steps, s), append(h.byActor[s.Actor], s)
	h.post(s)
	h.noteLateness(s)
}

// order puts s after the steps that touch a span in a way that does not commute with its own.
func (h *History) order(s *step, span choice.Span, kind choice.Kind) {
	if span.Size == 0 {
		return
	}
	now, area := h.clocks[s.Actor], span.Area()
	if h.visits[area] == nil {
		h.visits[area] = make([][]*step, len(h.byActor))
	}
	var latest []*step // of each other actor
	for actor, visits := range h.visits[area] {
		if choice.Actor(actor) == s.Actor {
			continue
		}
		if t := h.latestConflict(visits, span, kind, now); t != nil {
			latest = append(latest, t)
		}
	}
	slices.SortFunc(latest, func(a, b *step) int { return b.index - a.index })
	for _, t := range latest {
		if !t.precedes(now) {
			if s.follows = append(s.follows, t); h.mayTear(t, s) {
				h.Gaps = append(h.Gaps, s.gap("it races with another UE's access to the same bytes, and a copy may be seen half done",
					"order them with a flag, a lock or a barrier; -check shows both lines"))
			}
			now.join(t.clock)
		}
	}
	if all := h.areas[area]; len(all) == 0 || all[len(all)-1] != s {
		h.areas[area], h.visits[area][s.Actor] = append(all, s), append(h.visits[area][s.Actor], s)
	}
}

// mayTear reports whether it matters that one of two steps in a race is a copy, which is not atomic. A copy that
// only reads can tell so from two writes. Then there is a class in which it comes after both.
func (h *History) mayTear(earlier, s *step) bool {
	if earlier.Wide && earlier.Kind.Writes() || s.Wide && s.Kind.Writes() {
		return true
	}
	return s.Wide && slices.ContainsFunc(h.areas[s.Area()], func(t *step) bool {
		return t.Kind.Writes() && t.Overlaps(s.Span) && t.Span != earlier.Span && !t.precedes(s.before)
	})
}

// extendReads repeats what the guide did with a UE's read set.
func (h *History) extendReads(s *step) {
	reads := &h.reads[s.Actor.Rank()]
	if s.Again {
		s.polls = *reads
		for _, poll := range s.polls {
			s.polled = append(s.polled, poll.Place())
		}
	}
	if s.Fresh {
		*reads = nil
	}
	if s.OnlyReads() && !slices.ContainsFunc(*reads, func(t *step) bool { return t.Place() == s.Place() }) {
		*reads = append(*reads, s)
	}
}
