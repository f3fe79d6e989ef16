package search

import (
	"slices"

	"github.com/gorcce/gorcce/internal/hw/choice"
)

// In a guided run a message moves as soon as both its ends are open. In any other it takes
// time, so a test may find that it is not yet over, until the UE can know better: from the
// other end having finished, or a later message between the two. This file works out when that is.

// within reports whether all that c comes after, other does too.
func (c clock) within(other clock) bool {
	for i, n := range c {
		if n > other[i] {
			return false
		}
	}
	return true
}

// knownOver reports whether a past includes that the program has learnt of r's end.
func (h *History) knownOver(r *request, past clock) bool {
	return r != nil && r.finished > 0 && past[len(h.byActor)+r.opened.Actor.Rank()] >= r.finished
}

// sameLink returns the sends between the same two UEs that are older than send, and the rest.
func (h *History) sameLink(send *request) (older, rest []*request) {
	all := h.boxOf(send.opened).sent[send.opened.Actor]
	i, _ := slices.BinarySearchFunc(all, send, func(a, b *request) int { return a.opened.index - b.opened.index })
	return all[:i], all[i:]
}

// inLine returns the send of a request that has its partner, and then the sends that cannot overtake it.
func (h *History) inLine(r *request) []*request {
	if r.opened.Kind != choice.Send {
		r = r.partner
	}
	_, rest := h.sameLink(r)
	if r.opened.InOrder { // tagged messages overtake each other
		return rest[:1]
	}
	return rest
}

// surelyOver reports whether a request that has its partner must be over, after a past.
func (h *History) surelyOver(r *request, past clock) bool {
	return slices.ContainsFunc(h.inLine(r), func(r *request) bool {
		return r.partner != nil && (h.knownOver(r, past) || h.knownOver(r.partner, past))
	})
}

// underWay reports whether a request has its partner after a past, and yet may not be over.
func (h *History) underWay(r *request, past clock) bool {
	return r.partner != nil && r.paired.within(past) && !h.surelyOver(r, past)
}

// surelyLater reports whether a WaitAny that takes the request which ended first must see another end before r.
func (h *History) surelyLater(waitAny *step, r *request) bool {
	return waitAny.InOrder && slices.ContainsFunc(waitAny.candidates, func(other *request) bool {
		if other == nil || other == r || other.partner == nil || other.partner == r {
			return false
		}
		receives := other.opened.Kind != choice.Send
		// A receive ends before its send does. But a sender may notice the end of its message late.
		return slices.ContainsFunc(h.inLine(other), func(later *request) bool {
			return later == r || later.partner == r || h.knownOver(later, r.ends()) || receives && h.knownOver(later.partner, r.ends())
		})
	})
}

// surelyOffered reports whether a probe must find a send, after a past. A send
// shows only once its own UE has seen the one before it end.
func (h *History) surelyOffered(send *request, past clock) bool {
	if send.probed != nil && send.probed.precedes(past) {
		return true
	}
	older, _ := h.sameLink(send)
	for _, r := range slices.Backward(older) {
		if !h.knownOver(r, past) || r.partner != nil {
			return !send.opened.InOrder && h.knownOver(r, past)
		}
	}
	return !send.opened.InOrder
}

// sure reports whether a Test cannot say NotYet, after a past.
func (h *History) sure(s *step, past clock) bool {
	if s.Request != 0 {
		r := h.requestOf(s)
		return r.partner != nil && !h.mayBuffer && h.surelyOver(r, past) // MPI promises success only to a test that is repeated
	}
	return slices.ContainsFunc(s.waiting, func(send *request) bool { return send.opened.precedes(past) && h.surelyOffered(send, past) })
}

func (h *History) requestOf(s *step) *request {
	return h.requests[requestID{s.Actor.Rank(), s.Request}]
}

// mayBeLate reports whether the Test s could say NotYet without e, where no other order would do. If it
// does not have to come after the other end's opening, it finds nothing in the class in which it comes first.
func (h *History) mayBeLate(e, s *step) bool {
	opened := slices.ContainsFunc(s.waiting, func(send *request) bool { return send.opened.precedes(s.before) })
	if s.Request != 0 {
		r := h.requestOf(s)
		opened = r.ends() != nil && r.ends().within(s.before)
	}
	if !opened || s.Retests {
		return false
	}
	// A Test that has said NotYet comes before whatever would have made it sure.
	past := slices.Clone(s.before)
	for grown := true; grown; {
		grown = false
		for _, t := range h.late {
			if !t.precedes(past) && !e.precedes(t.clock) && h.sure(t, past) {
				past.join(t.clock)
				grown = true
			}
		}
	}
	return !h.sure(s, past)
}

// noteLateness is told of each step in turn. A message that has moved cannot be taken back, so
// the search cannot try what the end of a UE does to one that is on its way.
func (h *History) noteLateness(s *step) {
	if s.Kind == choice.Test {
		for from := 0; s.Request == 0 && from < len(h.boxes); from++ {
			if send := h.boxOf(s).waiting.first(s, nil, from); send != nil {
				s.waiting = append(s.waiting, send)
			}
		}
		if s.Pick == choice.NotYet {
			h.late = append(h.late, s)
		}
	}
	if s.Kind != choice.Abandon {
		return
	}
	switch r := h.requestOf(s); {
	case r.opened.Kind == choice.Arrive:
		h.Gaps = append(h.Gaps, r.opened.gap("the UE ends while this collective may be half done", "wait for it first"))
	case h.underWay(r, s.before):
		h.Gaps = append(h.Gaps, r.opened.gap("the UE ends while this request may be half done", "wait for it first"))
	}
}

// noteReuse allows a program to change the buffer of a freed send only once it knows that the message has been received.
func (h *History) noteReuse(note *choice.Step) {
	r := h.requests[requestID{note.Actor.Rank(), note.Request}]
	if r != nil && (r.partner == nil || !h.knownOver(r.partner, h.clocks[note.Actor])) {
		h.Gaps = append(h.Gaps, Gap{r.opened.moment(), note.Site,
			"it frees a send, and later changes its buffer without knowing that the message has arrived; wait for the request instead"})
	}
}
