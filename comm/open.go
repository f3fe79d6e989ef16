package comm

import (
	"cmp"
	"reflect"

	"github.com/gorcce/gorcce/internal/base/fault"
)

// This file opens requests. Its methods are to be called between the core's Enter and Leave.

// NoRank is the neighbour beyond the edge of a grid that does not wrap. Sending
// to it and receiving from it do nothing.
const NoRank = -1 << 30

// Options are the less usual ways to send or receive. They are for the layers above.
type Options struct {
	Pipelined bool           // send on two half buffers
	AnyLength bool           // receive a message that is shorter than the buffer
	AnySource bool           // receive from whoever sends first
	Link      *Link          // use a private stream, not the one to the given rank
	OnDone    func(*Request) // called when the request ends, from whichever call moves it there
	Element   reflect.Type   // of the program's slice, for errors and the checker

	comm uint32 // see label
}

// Send is SendWith. Copying the options costs a short message a tenth of its time.
func (e *Endpoint) Send(data []byte, dest int, options Options) error {
	return e.SendWith(data, dest, &options)
}

// Recv is the same for RecvWith.
func (e *Endpoint) Recv(data []byte, source int, options Options) (from, length int, err error) {
	return e.RecvWith(data, source, &options)
}

// Isend opens a send.
func (e *Endpoint) Isend(data []byte, dest int, options Options) (*Request, error) {
	return e.start(true, data, dest, options)
}

// Irecv opens a receive. One that names its source is served before any that does not.
func (e *Endpoint) Irecv(data []byte, source int, options Options) (*Request, error) {
	return e.start(false, data, source, options)
}

func (e *Endpoint) start(sends bool, data []byte, peer int, options Options) (*Request, error) {
	r := new(Request)
	if err := e.prepare(r, sends, data, peer, options); err != nil {
		return nil, err
	}
	r.message.origin = e.core.Origin()
	e.open(r)
	e.core.Poll()
	return r, nil
}

// sendAsRequest is Send where it must keep in order with open requests, or is not plain.
func (e *Endpoint) sendAsRequest(data []byte, dest int, options Options) error {
	r := &e.blockingSend
	if err := e.prepare(r, true, data, dest, options); err != nil {
		return err
	}
	if dest == e.rank && !r.done && r.link.incoming.empty() && e.unmatched.empty() {
		return e.core.Errorf(fault.ID, "a UE cannot send to itself, since Send waits for the receive; use Isend or SendRecv")
	}
	e.openBlocking(r)
	return r.wait()
}

// recvAsRequest is the same for Recv.
func (e *Endpoint) recvAsRequest(data []byte, source int, options Options) (from, length int, err error) {
	r := &e.blockingRecv
	if err := e.prepare(r, false, data, source, options); err != nil {
		return NoRank, 0, err
	}
	if r.Peer() == e.rank && !r.done && r.link.outgoing.empty() {
		return NoRank, 0, e.core.Errorf(fault.ID, "a UE cannot receive from itself, since Recv waits for the send; use Irecv or SendRecv")
	}
	e.openBlocking(r)
	err = r.wait()
	return r.Peer(), r.Len(), err
}

// Exchange sends and receives at once, so no order of the UEs can deadlock it.
// The buffers may overlap.
func (e *Endpoint) Exchange(out []byte, dest int, in []byte, source int, options Options) error {
	send, receive := &e.blockingSend, &e.blockingRecv
	if err := e.prepare(send, true, e.detach(out, in), dest, options); err != nil {
		return err
	}
	if err := e.prepare(receive, false, in, source, options); err != nil {
		return err
	}
	e.openBlocking(send)
	e.openBlocking(receive)
	return cmp.Or(receive.wait(), send.wait())
}

func (e *Endpoint) prepare(r *Request, sends bool, data []byte, peer int, options Options) error {
	link := options.Link
	switch {
	case link != nil || options.AnySource:
	case peer == NoRank:
		data = nil
	default:
		if err := e.core.CheckRank(peer); err != nil {
			return err
		}
		link = e.messages.to(peer)
	}
	r.reset(e, sends, data, link, options)
	return nil
}

func (e *Endpoint) openBlocking(r *Request) {
	r.blocking, r.eager = true, e.sends == 0
	e.open(r)
	e.core.Poll()
}

// open queues a request. It moves at the next wait or poll.
func (e *Endpoint) open(r *Request) {
	if e.admit(r) {
		e.enqueue(r)
	}
}

// admit counts a new request, and reports false if it has nothing to do.
func (e *Endpoint) admit(r *Request) bool {
	e.opened++
	if r.number = e.opened; e.guided != nil {
		r.stepOpen()
	}
	r.reportOpen()
	if r.done {
		r.conclude(nil)
		return false
	}
	*r.counter()++
	return true
}
