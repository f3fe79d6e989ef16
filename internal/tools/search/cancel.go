package search

import (
	"slices"

	"github.com/gorcce/gorcce/internal/hw/choice"
)

// A cancel succeeds until the message begins to move, which may be long after both its ends are open. A message that
// has moved cannot be taken back. So where that matters, the search begins again, and makes each Match on that link a step.

// contested yields the links on which a run's cancels have raced with a transfer.
func (h *History) contested(yield func(choice.Link) bool) {
	for _, s := range h.steps {
		if s.Kind != choice.Cancel {
			continue
		}
		r := h.requestOf(s)
		link := choice.Link{From: int32(s.Actor.Rank()), To: r.opened.Peer}
		if r.opened.Kind == choice.Receive {
			link.From, link.To = link.To, link.From
		}
		tooLate := !r.opened.Eager && !r.opened.Guided && h.underWay(r, s.before)
		if (tooLate || s.Changes && h.mayBeInvited(r)) && !yield(link) {
			return
		}
	}
}

// stages reports whether a request is a plain send, which is copied into the MPB once some receive invites it.
func (r *request) stages() bool { return r.opened.Kind == choice.Send && !r.opened.InOrder }

// mayBeInvited reports whether, in some order, a receive could invite a send and then not take it.
func (h *History) mayBeInvited(send *request) bool {
	return send.stages() && slices.ContainsFunc(h.boxOf(send.opened).receives, func(r *request) bool {
		fickle := r.cancelled != nil || r.opened.Peer == choice.Any
		return fickle && fits(r.opened, send) && (r.closed() == nil || !r.closed().within(send.opened.before))
	})
}

// mayBeStaged reports whether, without e, a send has no partner, and has been first in line while a receive was open for it.
func (h *History) mayBeStaged(e *step, send *request) bool {
	if !send.stages() || send.closedWithout(e) != nil {
		return false
	}
	first := slices.Clone(send.opened.clock)
	older, _ := h.sameLink(send)
	for _, r := range older {
		if r.closedWithout(e) == nil {
			return false
		}
		first.join(r.closed())
	}
	return slices.ContainsFunc(h.boxOf(send.opened).receives, func(r *request) bool {
		closed := r.closedWithout(e)
		return r.opened.Guided && fits(r.opened, send) && !e.precedes(r.opened.clock) && (closed == nil || !closed.within(first))
	})
}
