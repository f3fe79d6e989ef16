package comm

import (
	"github.com/gorcce/gorcce/chip"
	"github.com/gorcce/gorcce/internal/base/fair"
	"github.com/gorcce/gorcce/internal/base/pick"
	"github.com/gorcce/gorcce/internal/hw/event"
	"github.com/gorcce/gorcce/internal/hw/spec"
)

// wildcards is the inbox of plain messages. Each waits at its sender, staged or on offer,
// and shows only as a flag here. The choice among senders is fair: of those that are
// ready, it falls on the one that was served longest ago.
type wildcards struct {
	e       *Endpoint
	invited *Link // the offer that the oldest wildcard receive has answered
	served  int64 // messages received so far

	staged, offered *fair.Queue // nil until a receive has needed them
}

// maxOvertakes is how often a staged message may overtake an offer that has waited longer.
// Then that sender is asked to stage too, although no receive is open for it yet.
const maxOvertakes = 2

// unclaimed reports whether the next message on a link has no receive of its own.
func (e *Endpoint) unclaimed(l *Link) bool { return l.incoming.Empty() && l != e.expecting }

func (w *wildcards) oldest(want pattern) (pattern, bool) {
	l := w.e.messages.to(want.peer)
	return want, w.e.unclaimed(l) && (l.sent.IsSet() || l.offer.IsSet())
}

// choose prefers a staged message, since the sender of an offer may be busy outside the
// library. A receive takes no offer at all: it invites that sender to stage.
func (w *wildcards) choose(want pattern, probing bool) (sender int, found bool) {
	staged, offered := w.findSenders(want.peer)
	overtakes := staged != nil && offered != nil && offered.served < staged.served
	switch {
	case probing && w.e.claimant(anyPlain) != nil, probing && staged == nil && offered == nil:
		return NoRank, false
	case probing && (staged == nil || overtakes && offered.overtaken >= maxOvertakes):
		offered.offer.Saw()
		return offered.peer, true
	case staged == nil:
		w.invite(offered)
		return NoRank, false
	case probing:
		staged.sent.Saw()
	default:
		w.invite(nil)
	}
	if overtakes {
		if offered.overtaken++; offered.overtaken >= maxOvertakes && !probing {
			offered.answerOffer()
		}
	}
	return staged.peer, true
}

// findSenders returns the best link with a staged message, and the best with one on offer.
// It looks for offers first, so that it cannot miss a message that is staged meanwhile.
func (w *wildcards) findSenders(source int) (staged, offered *Link) {
	if source != chip.Anyone {
		l := w.e.messages.to(source)
		offered = pick.If(w.e.waits(l, spec.Offer), l, nil)
		return pick.If(w.e.waits(l, spec.Sent), l, nil), offered
	}
	if w.staged == nil {
		w.staged, w.offered = w.e.newSenders(spec.Sent), w.e.newSenders(spec.Offer)
	}
	if peer, found := w.offered.First(); found {
		offered = w.e.messages.to(peer)
	}
	if peer, found := w.staged.First(); found {
		staged = w.e.messages.to(peer)
	}
	return staged, offered
}

// waits reports whether a link's next message has no receive, and has come just as far as a flag.
func (e *Endpoint) waits(l *Link, flag spec.FlagArray) bool {
	return pick.If(l.sent.IsSet(), flag == spec.Sent, flag == spec.Offer && l.offer.IsSet()) && e.unclaimed(l)
}

// newSenders returns the queue of the UEs whose messages wait so.
func (e *Endpoint) newSenders(flag spec.FlagArray) *fair.Queue {
	first, _ := e.ctx.Spec().Flag(flag, 0)
	row := e.core.Bits(first, spec.LayoutFor(e.size).Array)
	return fair.New(e.size, fair.Peers{
		Flags:  row.Word,
		Ready:  func(peer int) bool { return e.waits(e.messages.to(peer), flag) },
		Served: func(peer int) int64 { return e.messages.to(peer).served },
	})
}

// invite posts a wildcard receive to one sender, or to none. Posting it to all
// would make them all stage a message, when only one can be received.
func (w *wildcards) invite(l *Link) {
	if old := w.invited; old != nil && old != l && w.e.unclaimed(old) && old.overtaken < maxOvertakes {
		old.post(false)
	}
	if w.invited = l; l != nil {
		l.answerOffer()
	}
}

func (w *wildcards) deliver(r *Request, want pattern) bool {
	w.e.unpost(r)
	r.links[0] = w.e.messages.to(want.peer)
	w.e.enqueue(r)
	return true
}

func (*wildcards) goal(pattern) event.Goal { return event.Goal{Kind: event.ToSend} }

// Probe returns source, or with o.AnySource any UE, if it has a message for which no
// receive is open. With block it waits until there is one. Otherwise it returns NoRank.
func (e *Endpoint) Probe(source int, o *Options, block bool) (from int, err error) {
	want := anyPlain
	if !o.AnySource {
		if err := e.ctx.CheckRank(source); err != nil {
			return NoRank, err
		}
		want.peer = source
	}
	from, found, err := e.probe(want, block)
	return pick.If(found, from, NoRank), err
}

// ProbeStaged is a Probe that does not block, for a caller that will receive what it finds. An offer may
// yet be cancelled, and that receive would then wait in vain. So it first has the sender stage the message.
func (e *Endpoint) ProbeStaged(source int, o *Options) (from int, err error) {
	for {
		if from, err = e.Probe(source, o, false); from == NoRank {
			return NoRank, err
		}
		l := e.messages.to(from)
		if l.answerOffer(); !l.sent.IsSet() {
			err = e.core.Await(&chip.Wait{Peer: from, For: event.Goal{Kind: event.ToSend}}, func() bool { return l.sent.IsSet() || !l.offer.IsSet() })
		}
		if err != nil || l.sent.IsSet() {
			return pick.If(err == nil, from, NoRank), err
		}
		l.post(false)
	}
}

// ProbedLength returns the length of the message that Probe has found from source.
// If that is only on offer, it asks the sender to stage it, and waits.
func (e *Endpoint) ProbedLength(source int) (int, error) {
	l := e.messages.to(source)
	if e.guide.Invites(source); !l.sent.IsSet() {
		l.post(true)
	}
	if err := l.sent.Wait(true); err != nil {
		return 0, err
	}
	return l.note().shape.length, nil
}
