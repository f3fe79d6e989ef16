package comm

import (
	"github.com/gorcce/gorcce/chip"
	"github.com/gorcce/gorcce/internal/base/fault"
	"github.com/gorcce/gorcce/internal/base/list"
	"github.com/gorcce/gorcce/internal/base/pick"
	"github.com/gorcce/gorcce/internal/hw/event"
	"github.com/gorcce/gorcce/internal/sim"
)

// Request is a send or a receive that is under way. Its buffer belongs to the
// library until Wait or Test has said that it is over. It moves whenever its UE
// waits or polls for anything, and at no other time.
type Request struct {
	e       *Endpoint
	data    []byte
	options Options
	links   [1]*Link // nil while a wildcard receive has no sender
	message message

	tagged     *tagged   // in place of those two
	collective *schedule // likewise
	partOf     *tagged   // the tagged request that it helps to carry, if any

	sends    bool
	internal bool // it is part of another request
	blocking bool // the program is in the call that made it
	hurried  bool // it is staged at once, and may have the whole buffer, since no other send can need it
	expected bool // its receiver is sure to come for it, so it need not wait for posted
	done     bool
	matched  bool // in a search: the program has seen which message it gets
	reported bool // the program has been told that it is done
	audit
	err error

	number, ended int64               // its place among those opened, and among those that are over
	in            *list.List[Request] // its link's, or the matcher's
	node, posted  list.Node[Request]  // there, and among the receives of its pattern
}

func (r *Request) link() *Link { return r.links[0] }

// Peer returns the rank at the other end. For a receive from any source it is
// NoRank until a message has matched. That of a tagged request is a rank in its communicator.
func (r *Request) Peer() int {
	switch t := r.tagged; {
	case t != nil && t.Rank != AnySource:
		return t.Rank
	case (t != nil || r.options.AnySource) && r.hidden():
		return NoRank
	case t != nil:
		return t.envelope.Source
	case r.link() == nil:
		return NoRank
	}
	return r.link().peer
}

// Len returns the length of the message in bytes.
func (r *Request) Len() int {
	switch {
	case !r.done || r.sends || !r.begun() || r.e.guide.Hides(r.number):
		return len(r.data)
	case r.tagged != nil:
		return r.tagged.envelope.Bytes
	}
	return r.message.length
}

// Wait blocks until the request is over, and returns its error. A send is over
// when the receiver has all of it.
func (r *Request) Wait() error {
	e := r.e
	err := e.core.Await(&chip.Wait{Peer: r.awaited(), For: r.goal()}, func() bool {
		if !r.done {
			e.ctx.Sched.Redescribe(r.awaited(), r.goal())
		}
		return r.done
	})
	if err != nil {
		r.abandon(e.ctx.Explain(err))
	}
	return r.report()
}

// Finish is Wait, except that it moves no other request if this one is over.
func (r *Request) Finish() error {
	if r.done {
		return r.report()
	}
	return r.Wait()
}

// Test reports whether the request is over, and if so returns its error.
func (r *Request) Test() (done bool, err error) {
	if !r.Poll() {
		return false, nil
	}
	return true, r.Finish()
}

// Poll is the first half of Test: it reports whether Finish would return at once.
func (r *Request) Poll() bool {
	if r.e.guide.Test(r.number) {
		r.e.core.Yield()
		return false
	}
	if !r.done {
		failed := r.peerFailed() // a peer's last write comes before its death, so look in the other order
		if r.e.ctx.Sched.Poll(); !r.done && !failed {
			r.e.core.Yield()
			return false
		}
	}
	r.e.guide.FoundOver(r.number)
	return true
}

// Cancel withdraws a request of which nothing has moved yet, and reports whether
// it could. If so, Wait returns fault.Cancelled; if not, the request goes on.
func (r *Request) Cancel() bool {
	untouched := func() bool { return !r.done && !r.begun() }
	if staged := r.e.guide.Cancel(r.number, untouched); staged || !untouched() || r.tagged != nil && !r.tagged.retract() {
		return false
	}
	r.abandon(r.e.ctx.Explain(fault.Errorf(fault.Cancelled, "nothing was moved")))
	_ = r.report() // the error just made
	return true
}

// WaitAny waits until one of n requests is over, and returns its index and error. Of several, it takes
// the one that ended first, but a search keeps to that only if it is promised. at returns nil for those that do not count.
func (e *Endpoint) WaitAny(n int, at func(i int) *Request, promised bool) (index int, err error) {
	wait := chip.Wait{Peer: chip.Anyone, For: event.Goal{Kind: event.ToComplete}}
	if e.guide != nil {
		index, err = e.chooseAny(n, at, promised, new(wait))
	} else {
		err = e.core.Await(&wait, func() bool { index = endedFirst(n, at); return index >= 0 })
	}
	if err != nil {
		return -1, err
	}
	return index, at(index).Wait()
}

// over reports whether Wait would return at once. No nil request is over.
func (r *Request) over() bool { return r != nil && (r.done || r.peerFailed()) }

// endedFirst returns an index, or -1 if no request is over.
func endedFirst(n int, at func(i int) *Request) (first int) {
	first = -1
	for i := range n {
		if r := at(i); r.over() && (first < 0 || r.ended < at(first).ended) {
			first = i
		}
	}
	return first
}

// chooseAny is the wait of WaitAny in a search.
func (e *Endpoint) chooseAny(n int, at func(i int) *Request, promised bool, wait *chip.Wait) (index int, err error) {
	c, requests := sim.Choice{WaitAny: make([]int64, n), Wait: wait}, make([]*Request, n)
	for i := range n {
		if requests[i] = at(i); requests[i] != nil {
			c.WaitAny[i] = requests[i].number
		}
	}
	if promised {
		c.EndedFirst = func() int { return endedFirst(n, func(i int) *Request { return requests[i] }) }
	}
	chosen, _, err := e.guide.Choose(c, func(c sim.Candidate) bool { return requests[c.Index].over() })
	return chosen.Index, err
}

// Outcome returns whether the request is over, and its error, without moving it.
func (r *Request) Outcome() (done bool, err error) { return r.done, r.err }

// Known reports whether the request is over, and the program may be told so without a Test.
func (r *Request) Known() bool { return r.done && !r.e.guide.Hides(r.number) && !r.checked() }

// Detach says that the program will ask no more about the request. If that is open, it goes on.
func (r *Request) Detach() {
	if !r.reported && (r.e.log != nil || r.e.guide != nil) {
		r.reportClose()
	}
	r.reported = true
}

// Reported reports whether Wait, Test or Cancel has said that it is over.
func (r *Request) Reported() bool { return r.reported }

// First reports whether an open request has a peer, and is first in line for it.
func (r *Request) First() bool { return r.link() != nil && r.in != nil && r.in.First() == r }

// Endpoint returns whose request it is.
func (r *Request) Endpoint() *Endpoint { return r.e }

// begun reports whether the other end can know of the request.
func (r *Request) begun() bool {
	return r.message.pieces > 0 || r.tagged != nil && r.tagged.begun() || r.collective != nil
}

func (r *Request) peerFailed() bool {
	return r.awaited() != chip.Anyone && r.e.ctx.Sched.Dead(r.awaited())
}

// awaited returns the UE that the request needs, or chip.Anyone.
func (r *Request) awaited() int {
	switch {
	case r.tagged != nil:
		return r.tagged.pattern.peer
	case r.collective != nil && r.collective.awaitedPart() != nil:
		return r.collective.awaitedPart().pattern.peer
	case r.link() == nil:
		return chip.Anyone
	}
	return r.link().peer
}

func (r *Request) goal() event.Goal {
	switch {
	case r.tagged != nil:
		return r.tagged.goal()
	case r.collective != nil:
		return event.Goal{Kind: event.ToArrive}
	}
	return event.Goal{Kind: pick.If(r.sends, event.ToReceive, event.ToSend)}
}

// abandon ends a request that will not complete.
func (r *Request) abandon(why error) {
	e := r.e
	if e.release(&r.message); r.in == &e.unmatched {
		e.unpost(r)
	}
	switch r.unlink(); {
	case r.tagged != nil:
		r.tagged.withdraw(why)
	case r.collective != nil:
		for t := r.collective.awaitedPart(); t != nil; t = r.collective.awaitedPart() {
			t.request.abandon(why)
		}
	case r.link() != nil:
		r.link().withdraw(r.sends)
	case e.claimant(anyPlain) == nil:
		e.wildcards.invite(nil)
	}
	r.end(why)
}

// end takes an open request off its queue.
func (r *Request) end(err error) {
	r.unlink()
	*r.counter()--
	r.conclude(err)
}

func (r *Request) conclude(err error) {
	r.e.ended++
	r.done, r.err, r.ended = true, err, r.e.ended
	if r.e.guide.Ended(r.number); r.options.OnDone != nil && r.Known() {
		r.options.OnDone(r)
	}
}

// report hands the buffer back to the program.
func (r *Request) report() error {
	hidden := r.e.guide.Hides(r.number) || r.checked()
	r.e.guide.Finish(r.number)
	if r.Detach(); hidden && r.options.OnDone != nil {
		r.options.OnDone(r)
	}
	return r.err
}
