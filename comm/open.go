package comm

import (
	"cmp"

	"github.com/gorcce/gorcce/internal/base/fault"
	"github.com/gorcce/gorcce/internal/base/pick"
)

// This file opens requests.

// Isend opens a send.
func (e *Endpoint) Isend(data []byte, dest int, o Options) (*Request, error) {
	return e.start(true, data, dest, &o)
}

// Irecv opens a receive. One that names its source is served before any that does not.
func (e *Endpoint) Irecv(data []byte, source int, o Options) (*Request, error) {
	return e.start(false, data, source, &o)
}

func (e *Endpoint) start(sends bool, data []byte, peer int, o *Options) (*Request, error) {
	r := new(Request)
	if err := e.prepare(r, sends, data, peer, o); err != nil {
		return nil, err
	}
	r.message.origin = e.ctx.Origin()
	e.open(r)
	e.ctx.Sched.Poll()
	return r, nil
}

// Restart opens a request that is over once more, with the same buffer and peer. It allocates nothing.
func (r *Request) Restart() error {
	if !r.reported {
		return fault.Errorf(fault.Argument, "the request is still open; Wait for it first")
	}
	e, origin := r.e, r.message.origin
	switch t := r.tagged; {
	case r.collective != nil:
		return fault.Errorf(fault.Argument, "a collective cannot be restarted; call it again")
	case t != nil:
		t.open(t.comm, &t.Tagged, origin, false)
	default:
		r.reset(e, r.sends, r.data, pick.If(r.options.AnySource, nil, r.link()), new(r.options))
		r.message.origin = origin
		e.open(r)
	}
	e.ctx.Sched.Poll()
	return nil
}

// sendAsRequest is Send where it must keep in order with open requests, or is not plain.
func (e *Endpoint) sendAsRequest(data []byte, dest int, o *Options) error {
	r := &e.blockingSend
	if err := e.prepare(r, true, data, dest, o); err != nil {
		return err
	}
	if dest == e.rank && !r.done && r.link().incoming.Empty() && e.claimant(anyPlain.from(dest)) == nil {
		return fault.Errorf(fault.ID, "a UE cannot send to itself, since Send waits for the receive; use Isend or SendRecv")
	}
	e.openBlocking(r)
	return r.Wait()
}

// recvAsRequest is the same for Recv.
func (e *Endpoint) recvAsRequest(data []byte, source int, o *Options) (from, length int, err error) {
	r := &e.blockingRecv
	if err := e.prepare(r, false, data, source, o); err != nil {
		return NoRank, 0, err
	}
	if r.Peer() == e.rank && !r.done && r.link().outgoing.Empty() {
		return NoRank, 0, fault.Errorf(fault.ID, "a UE cannot receive from itself, since Recv waits for the send; use Irecv or SendRecv")
	}
	e.openBlocking(r)
	err = r.Wait()
	return r.Peer(), r.Len(), err
}

// SendRecv sends and receives at once, so no order of the UEs can deadlock it.
// The buffers may overlap.
func (e *Endpoint) SendRecv(out []byte, dest int, in []byte, source int, o *Options) error {
	send, receive := &e.blockingSend, &e.blockingRecv
	if err := e.prepare(send, true, e.scratch.Detach(out, in, e.Copy), dest, o); err != nil {
		return err
	}
	if err := e.prepare(receive, false, in, source, o); err != nil {
		return err
	}
	e.openBlocking(send)
	e.openBlocking(receive)
	return cmp.Or(receive.Wait(), send.Wait())
}

func (e *Endpoint) prepare(r *Request, sends bool, data []byte, peer int, o *Options) error {
	var link *Link
	switch {
	case o.AnySource:
	case peer == NoRank:
		data = nil
	default:
		if err := e.ctx.CheckRank(peer); err != nil {
			return err
		}
		link = e.messages.to(peer)
	}
	r.reset(e, sends, data, link, o)
	return nil
}

func (r *Request) reset(e *Endpoint, sends bool, data []byte, link *Link, o *Options) {
	*r = Request{}
	r.e, r.sends, r.data, r.options, r.links[0] = e, sends, data, *o, link
	r.done = len(data) == 0 // as in RCCE, an empty message needs no partner
	r.message.fill(data, o)
}

func (e *Endpoint) openBlocking(r *Request) {
	r.blocking, r.hurried = true, e.sends == 0
	e.open(r)
	e.ctx.Sched.Poll()
}

// open queues a request. It moves at the next wait or poll.
func (e *Endpoint) open(r *Request) {
	switch {
	case !e.admit(r):
	case r.link() == nil || r.guided():
		e.post(r)
	default:
		e.enqueue(r)
	}
}

// admit counts a new request, and reports false if it has nothing to do.
func (e *Endpoint) admit(r *Request) bool {
	e.opened++
	if r.number = e.opened; e.log != nil || e.guide != nil {
		r.reportOpen()
	}
	if r.done {
		r.conclude(nil)
		return false
	}
	*r.counter()++
	return true
}

// NextRequest returns the number that events will give the next request, or tagged message, that is opened.
func (e *Endpoint) NextRequest() int64 { return e.opened + 1 }

// counter returns the count of open requests that r is in. A collective may need a lane at any time, as a send does.
func (r *Request) counter() *int {
	return pick.If(r.sends || r.collective != nil, &r.e.sends, &r.e.receives)
}
