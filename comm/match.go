package comm

import (
	"github.com/gorcce/gorcce/chip"
	"github.com/gorcce/gorcce/internal/base/list"
	"github.com/gorcce/gorcce/internal/base/pick"
	"github.com/gorcce/gorcce/internal/hw/event"
	"github.com/gorcce/gorcce/internal/sim"
)

// This file decides which receive gets which message, by MPI's rule: a message goes to the
// oldest open receive that it fits, and a receive takes a sender's oldest message that fits it.
// That leaves one choice, the sender of a receive from any source. The library makes
// it fairly. A search tries every sender that is possible.
//
// A plain receive that names its source needs none of this, and queues on that link.

// pattern is which messages a receive takes, or without wildcards, one message.
type pattern struct {
	context uint64 // a communicator's, or plainContext
	peer    int    // a world rank, or chip.Anyone
	tag     int    // or AnyTag
}

// The contexts of communicators are odd. That of their nonblocking collectives is one less.
const (
	plainContext = 0
	anyContext   = 2
	worldContext = 5
)

// anyPlain is the pattern of a plain receive from any source.
var anyPlain = pattern{plainContext, chip.Anyone, 0}

// fitting returns the patterns that a message fits. No receive has the last, which
// serves to explain a wait.
func (p pattern) fitting() [5]pattern {
	return [...]pattern{p, {p.context, p.peer, AnyTag}, {p.context, chip.Anyone, p.tag}, {p.context, chip.Anyone, AnyTag}, {anyContext, p.peer, AnyTag}}
}

func (p pattern) takes(message pattern) bool {
	return p.context == message.context && (p.peer == message.peer || p.peer == chip.Anyone) && (p.tag == message.tag || p.tag == AnyTag)
}

// from returns the pattern with one sender.
func (p pattern) from(peer int) pattern { return pattern{p.context, peer, p.tag} }

// inbox is where messages wait for a receive. Plain ones wait at their senders (wildcard.go),
// and tagged ones as envelopes at the receiver (envelope.go).
type inbox interface {
	// oldest returns the first waiting message that fits want, which names its sender.
	oldest(want pattern) (message pattern, found bool)
	// choose returns the sender that the library prefers for a receive, or for a probe.
	choose(want pattern, probing bool) (sender int, found bool)
	// deliver gives r the message that oldest returns, unless its sender has just cancelled it.
	deliver(r *Request, want pattern) bool
	// goal describes a wait for such a message.
	goal(want pattern) event.Goal
}

// matcher is the receives that have no message yet. They are kept by pattern, so
// a match does not depend on how many there are.
type matcher struct {
	unmatched list.List[Request]
	byPattern list.Map[pattern, Request]
	unlisted  *Request // a tagged one that had none before it. It stays the oldest, so it need not be in byPattern
	wildcards wildcards
	eager     int        // see AllowEager
	tags      *envelopes // nil until the first tagged call
}

func (e *Endpoint) inboxOf(want pattern) inbox {
	if want.context == plainContext {
		return &e.wildcards
	}
	return e.tags
}

func (r *Request) wants() pattern {
	if r.tagged != nil {
		return r.tagged.pattern
	}
	return anyPlain.from(r.awaited())
}

// post keeps a new receive until it has a message.
func (e *Endpoint) post(r *Request) {
	if r.join(&e.unmatched); r.tagged != nil && !e.unmatched.Several() {
		e.unlisted = r
		return
	}
	if e.byPattern == nil {
		e.byPattern = list.Map[pattern, Request]{}
	}
	e.byPattern.Push(r.wants(), &r.posted, r)
}

func (e *Endpoint) unpost(r *Request) {
	if r.unlink(); r == e.unlisted {
		e.unlisted = nil
	} else {
		e.byPattern.Remove(r.wants(), &r.posted)
	}
}

// claimant returns the oldest open receive that a message fits, or nil.
func (e *Endpoint) claimant(message pattern) (oldest *Request) {
	if e.guide != nil && message.context == plainContext && e.byPattern[message].First() != nil {
		return e.byPattern[message].First() // a plain one that names its source goes first, as it would on its link
	}
	if r := e.unmatched.First(); r == nil || r.wants().takes(message) {
		return r
	}
	for _, p := range message.fitting() {
		if r := e.byPattern[p].First(); r != nil && (oldest == nil || r.number < oldest.number) {
			oldest = r
		}
	}
	return oldest
}

// hasFor reports whether a sender has a message that fits want, and that would go to r. For a probe, r is nil.
func (e *Endpoint) hasFor(r *Request, want pattern, sender int) bool {
	if want.peer != chip.Anyone && want.peer != sender {
		return false
	}
	message, found := e.inboxOf(want).oldest(want.from(sender))
	return found && e.claimant(message) == r
}

// match tries to give a receive a message, and reports whether it could.
func (e *Endpoint) match(r *Request) bool {
	if r.guided() {
		return false
	}
	sender, found := e.inboxOf(r.wants()).choose(r.wants(), false)
	if found = found && e.hasFor(r, r.wants(), sender); found {
		e.give(r, sender)
	}
	return found
}

func (e *Endpoint) give(r *Request, sender int) {
	want := r.wants().from(sender)
	e.inboxOf(want).deliver(r, want)
}

// matchWildcards serves the plain receives, since nothing tells this UE when a plain message comes.
func (e *Endpoint) matchWildcards() {
	for r := e.byPattern[anyPlain].First(); r != nil && e.match(r); {
		r = e.byPattern[anyPlain].First()
	}
}

// matchAsGuided lets a search give one guided receive a message, and reports whether any receive
// has been served. One that names its source may have been waiting behind that one.
func (e *Endpoint) matchAsGuided() bool {
	var open []*Request
	var numbers []int64
	for r := range e.unmatched.All {
		if e.match(r) {
			return true
		}
		if r.guided() {
			open, numbers = append(open, r), append(numbers, r.number)
		}
	}
	c, chosen, _ := e.guide.Choose(sim.Choice{Receives: numbers}, func(c sim.Candidate) bool { // it does not wait, so it cannot fail
		return e.hasFor(open[c.Index], open[c.Index].wants(), c.Sender)
	})
	if chosen {
		e.give(open[c.Index], c.Sender)
	}
	return chosen
}

// probe returns a sender whose message fits want, and has no receive. With block it waits for one.
func (e *Endpoint) probe(want pattern, block bool) (sender int, found bool, err error) {
	in := e.inboxOf(want)
	wait := chip.Wait{Peer: want.peer, For: in.goal(want)}
	block = block || want.peer != chip.Anyone && e.ctx.Sched.Dead(want.peer) // the wait then says so
	look := func() bool {
		if sender, found = in.choose(want, true); !found {
			e.ctx.Sched.Redescribe(want.peer, in.goal(want))
		}
		return found
	}
	if e.guide != nil {
		c, chosen, err := e.guide.Choose(sim.Choice{Probe: new(want.envelope()), Wait: pick.If(block, new(wait), nil)}, func(c sim.Candidate) bool {
			return e.hasFor(nil, want, c.Sender)
		})
		if want.peer = c.Sender; err != nil || chosen && look() {
			return sender, found, err
		}
	} else if e.ctx.Sched.Poll(); block {
		err = e.core.Await(&wait, look)
	} else {
		look()
	}
	if !found && !block {
		e.core.Yield()
	}
	return sender, found, err
}

// envelope is the pattern in the words of a search.
func (p pattern) envelope() sim.Envelope {
	return sim.Envelope{Stream: p.context, Peer: int32(p.peer), Tag: int32(p.tag)}
}
