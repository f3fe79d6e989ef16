package comm

import (
	"github.com/gorcce/gorcce/chip"
	"github.com/gorcce/gorcce/internal/hw/event"
)

// This file is the calls that choose among senders. The choice is fair: of those
// that are ready, it falls on the one that was served longest ago.

// wildcards is the open receives from any source that have no sender yet.
type wildcards struct {
	unmatched list[Request]
	courted   *Link // the offer that the oldest of them has answered
	served    int64 // messages received so far
}

// unclaimed reports whether the next message on a link has no receive of its own.
func (e *Endpoint) unclaimed(l *Link) bool { return l.incoming.empty() && l != e.expecting }

// findSenders returns the best link with a staged message, and the best with one on offer.
func (e *Endpoint) findSenders() (staged, offered *Link) {
	for peer := range e.size {
		switch l := e.messages.to(peer); {
		case l.sent.IsSet():
			if e.unclaimed(l) && l.before(staged) {
				staged = l
			}
		case l.offer.IsSet() && e.unclaimed(l) && l.before(offered):
			offered = l
		}
	}
	return staged, offered
}

func (l *Link) before(other *Link) bool { return other == nil || l.served < other.served }

// patience is how often a staged message may overtake an offer that has waited longer.
// Then that sender is asked to stage too, although no receive is open for it yet.
const patience = 2

// matchWildcards gives senders to receives from any source. It takes a staged
// message first, since the sender of an offer may be busy outside the library.
func (e *Endpoint) matchWildcards() {
	for r := e.unmatched.first(); r != nil && e.guided == nil; r = e.unmatched.first() {
		staged, offered := e.findSenders()
		if staged == nil {
			e.court(offered)
			return
		}
		r.unlink()
		r.link = staged
		e.enqueue(r)
		e.court(nil)
		if offered != nil && offered.before(staged) {
			if offered.passed++; offered.passed >= patience {
				offered.answerOffer()
			}
		}
	}
}

// court posts a wildcard receive to one sender, or to none. Posting it to all
// would make them all stage a message, when only one can be received.
func (e *Endpoint) court(l *Link) {
	if old := e.courted; old != nil && old != l && e.unclaimed(old) && old.passed < patience {
		old.post(false)
	}
	if e.courted = l; l != nil {
		l.answerOffer()
	}
}

// Probe reports whether a message from source, or with AnySource from anyone,
// waits for a receive, and whose it is. With block it waits until there is one.
func (e *Endpoint) Probe(source int, options Options, block bool) (from int, found bool, err error) {
	wait := chip.Wait{Peer: chip.Anyone, For: event.Goal{Kind: event.ToSend}}
	if !options.AnySource {
		if err := e.core.CheckRank(source); err != nil {
			return NoRank, false, err
		}
		wait.Peer = source
	}
	if e.guided != nil {
		return e.probeGuided(&wait, block)
	}
	from = NoRank
	look := func() bool {
		from = e.sender(wait.Peer)
		return from != NoRank
	}
	if e.core.Poll(); block || wait.Peer != chip.Anyone && e.core.Dead(source) {
		err = e.core.Await(&wait, look)
	} else if !look() {
		e.core.Yield()
	}
	return from, from != NoRank, err
}

// sender returns source, or any UE, if it has a message that no receive has claimed.
func (e *Endpoint) sender(source int) int {
	var l *Link
	if source != chip.Anyone {
		l = e.messages.to(source)
	} else if staged, offered := e.findSenders(); staged != nil && (offered == nil || !offered.before(staged) || offered.passed < patience) {
		if l = staged; offered != nil && offered.before(staged) {
			offered.passed++
		}
	} else {
		l = offered
	}
	switch {
	case l == nil || !e.unclaimed(l):
		return NoRank
	case l.sent.IsSet():
		l.sent.Saw()
	case l.offer.IsSet():
		l.offer.Saw()
	default:
		return NoRank
	}
	return l.peer
}

// RecvTest receives a message if its sender has started it, and otherwise
// returns false at once.
func (e *Endpoint) RecvTest(data []byte, source int, options Options) (bool, error) {
	if len(data) > 0 && source != NoRank {
		if _, found, err := e.Probe(source, options, false); !found {
			return false, err
		}
	}
	_, _, err := e.Recv(data, source, options)
	return err == nil, err
}
