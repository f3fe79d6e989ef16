package search

import (
	"iter"
	"slices"
	"sort"

	"github.com/gorcce/gorcce/internal/hw/choice"
)

// move is a step as it can be compared with those of other runs.
type move struct {
	choice.Step
	polled []choice.Span // what else it reads: if it is Again, or a Match
	// tentativeID, unless 0, names an alternative that may be infeasible. See poll.go.
	tentativeID uint64
}

// is reports whether two moves of different runs could be the same one.
func (m *move) is(other *move) bool {
	return m.Actor == other.Actor && m.Kind == other.Kind && m.At == other.At
}

// touches reports whether m fails to commute with an access to a span.
func (m *move) touches(span choice.Span, kind choice.Kind) bool {
	return m.Overlaps(span) && !kind.Commutes(m.Kind) || kind.Writes() && slices.ContainsFunc(m.polled, span.Overlaps)
}

// conflicts reports whether the order of two moves matters.
func (m *move) conflicts(other *move) bool {
	return m.Actor == other.Actor || m.touches(other.Span, other.Kind) ||
		m.Kind.Writes() && slices.ContainsFunc(other.polled, m.Overlaps)
}

// Take away a step e and all that comes after it, and the rest is still a run. An
// alternative to e is a move that could come next there, and that conflicts with e. So
// it leads to a class in which e comes later, or never.

// independentOf returns the moves after e that do not depend on it.
func (h *History) independentOf(e *step) (moves []*move) {
	var steps []*step
	for _, own := range h.byActor {
		steps = append(steps, between(own, e, e)...)
	}
	slices.SortFunc(steps, inOrder)
	for _, s := range steps {
		moves = append(moves, &s.move)
	}
	return moves
}

// between returns those of one actor's steps that were taken after first, and do not depend on e.
func between(steps []*step, first, e *step) []*step {
	steps = steps[sort.Search(len(steps), func(i int) bool { return steps[i].index > first.index }):]
	return steps[:sort.Search(len(steps), func(i int) bool { return e.precedes(steps[i].clock) })]
}

func inOrder(a, b *step) int { return a.index - b.index }

// alternatives yields the alternatives to e.
func (h *History) alternatives(e *step) iter.Seq[move] {
	return func(yield func(move) bool) {
		for actor, steps := range h.byActor {
			var moves []move
			next := sort.Search(len(steps), func(i int) bool { return e.precedes(steps[i].clock) })
			switch a := choice.Actor(actor); {
			case a.Matches():
				moves = h.matches(e, a)
			case next < len(steps) && !e.precedes(steps[next].before):
				moves = h.outcomes(e, steps[next])
			}
			for _, m := range moves {
				if m.conflicts(&e.move) && (m.Actor != e.Actor || m.Pick != e.Pick) && !yield(m) {
					return
				}
			}
		}
	}
}

// matches returns what a matcher could do without e.
func (h *History) matches(e *step, matcher choice.Actor) (moves []move) {
	rank, ues := matcher.Rank(), len(h.boxes)
	if e.Actor != matcher && !e.Overlaps(choice.Receives(rank, choice.Any)) {
		return nil
	}
	for i, r := range openWithout(e, h.guided[rank]) {
		waiting := h.boxOf(r.opened).without(e)
		for from := range ues {
			if waiting.first(r.opened, r, from) != nil {
				moves = append(moves, move{Step: choice.Step{
					Kind: choice.Match, Actor: matcher, Pick: int32(i*ues + from), Span: choice.Matched(rank, from, r.opened.InOrder),
				}, polled: senders(rank)})
			}
		}
	}
	return moves
}

// senders is what a Match reads. A receive that names a sender takes that one from its choice.
func senders(rank int) []choice.Span { return []choice.Span{choice.Receives(rank, choice.Any)} }

// outcomes returns what s could do, were it taken without e.
func (h *History) outcomes(e, s *step) (moves []move) {
	m := s.move
	if m.Size = m.Place().Size; s == e && !s.Kind.Picks() || !m.conflicts(&e.move) || s.Again && !s.Due && !h.changedSincePolled(e, s) {
		return nil
	}
	tentative := h.pollsAreWaits && s.Loop != 0 && (s.Kind == choice.Read || s.Kind == choice.Write || s.Kind == choice.Lowest || s.Kind == choice.Test)
	offer := func(pick int) {
		if m.Pick = int32(pick); tentative {
			m.tentativeID = h.stableID(e, s, m.Pick)
		}
		moves = append(moves, m)
	}
	switch s.Kind {
	case choice.Probe:
		waiting := h.boxOf(s).without(e)
		for from := range h.boxes {
			if waiting.first(s, nil, from) != nil {
				offer(from)
			}
		}
	case choice.WaitAny:
		for i, r := range s.candidates {
			if r != nil && (r.opened == nil || r.ends() != nil && !e.precedes(r.ends()) && !h.surelyLater(s, r)) {
				offer(i)
			}
		}
	case choice.Test:
		if r := h.requestOf(s); r != nil && r.paired != nil && !e.precedes(r.paired) {
			m.Range, m.Size = m.Size, h.asFarAsPartner(s)
		}
		if offer(0); h.mayBeLate(e, s) {
			m.Size = m.Place().Size
			offer(choice.NotYet)
		}
	case choice.Cancel:
		if offer(0); h.mayBeStaged(e, h.requestOf(s)) {
			offer(choice.Staged)
		}
	case choice.Lowest:
		if m.Size = h.lowest(e, s); m.Size == 0 && s.Want != choice.NonZero {
			m.Size = s.Range
		}
		if m.Size > 0 {
			offer(0)
		}
	case choice.Await, choice.Lock:
		value, known := h.value(e, s)
		if tentative = !known; !known || s.Want.Met(value) {
			offer(0)
		}
	default:
		offer(0)
	}
	return moves
}

// changedSincePolled reports whether, without e, something has changed that a polling loop has read.
func (h *History) changedSincePolled(e, s *step) bool {
	return slices.ContainsFunc(s.polls, func(poll *step) bool {
		return slices.ContainsFunc(h.visits[poll.Area()], func(visits []*step) bool {
			return len(visits) > 0 && visits[0].Actor != s.Actor && slices.ContainsFunc(between(visits, poll, e), func(t *step) bool {
				return t.Changes && t.Kind.Writes() && t.Overlaps(poll.Place())
			})
		})
	})
}

// value returns what s would find without e: what the first step that is taken away
// has found, and the sums that stay. That is not known if it has written a whole line.
func (h *History) value(e, s *step) (value int64, known bool) {
	area := h.areas[s.Area()]
	for _, t := range area[sort.Search(len(area), func(i int) bool { return area[i].index >= e.index }):] {
		switch gone := e.precedes(t.clock); {
		case !t.Overlaps(s.Span) || t != s && !t.Kind.Writes():
		case gone && !known:
			if value, known = t.Old, t.Valued && t.Span == s.Span; !known {
				return 0, false
			}
		case !gone && known:
			value += t.Delta
		}
		if known && (t == s || t.Kind != choice.Add && t.Kind.Writes() && t.Overlaps(s.Span)) {
			break // the rest come after t
		}
	}
	return value, known
}

// lowest returns how far a Lowest would read without e, or 0 if it would find nothing.
func (h *History) lowest(e, s *step) (size int64) {
	seen := map[int64]bool{}
	for _, t := range slices.Backward(h.areas[s.Area()]) {
		if t.Kind != choice.Write || !s.Place().Covers(t.Span) || e.precedes(t.clock) || seen[t.At] {
			continue
		}
		if seen[t.At] = true; t.Sets && (size == 0 || t.End()-s.At < size) {
			size = t.End() - s.At
		}
	}
	return size
}
