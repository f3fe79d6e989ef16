package comm

import (
	"slices"

	"github.com/gorcce/gorcce/chip"
	"github.com/gorcce/gorcce/internal/base/fault"
)

// NoRank is the neighbour beyond the edge of a grid that does not wrap. Sending
// to it and receiving from it do nothing.
const NoRank = -1 << 30

// The methods in this file are to be called between the core's Enter and Leave.

// Send blocks until dest has received all of data.
func (e *Endpoint) Send(data []byte, dest int, options Options) error {
	if err := e.prepare(&e.sending, true, data, dest, options); err != nil {
		return err
	}
	if dest == e.rank && len(data) > 0 && !slices.ContainsFunc(e.receives, e.couldMatchSelf) {
		return e.core.Errorf(fault.ID, "a UE cannot send to itself, since Send waits for the receive; use Isend or SendRecv")
	}
	return e.run(&e.sending)
}

// Recv blocks until it has received a message into data, and returns the
// sender's rank and the message's length.
func (e *Endpoint) Recv(data []byte, source int, options Options) (from, length int, err error) {
	r := &e.receiving
	if err := e.prepare(r, false, data, source, options); err != nil {
		return NoRank, 0, err
	}
	if r.Peer() == e.rank && len(data) > 0 && !slices.ContainsFunc(e.sends, e.couldMatchSelf) {
		return NoRank, 0, e.core.Errorf(fault.ID, "a UE cannot receive from itself, since Recv waits for the send; use Irecv or SendRecv")
	}
	err = e.run(r)
	return r.Peer(), r.Len(), err
}

func (e *Endpoint) couldMatchSelf(r *Request) bool { return r.link[0] == nil || r.Peer() == e.rank }

// SendRecv sends and receives at once, so no order of the UEs can deadlock it.
// The buffers may overlap.
func (e *Endpoint) SendRecv(out []byte, dest int, in []byte, source int) error {
	send, receive := &e.sending, &e.receiving
	if err := e.prepare(send, true, e.detach(out, in), dest, Options{}); err != nil {
		return err
	}
	if err := e.prepare(receive, false, in, source, Options{}); err != nil {
		return err
	}
	send.blocking, receive.blocking, send.eager = true, true, len(e.sends) == 0
	e.open(send)
	e.open(receive)
	errReceive, errSend := receive.wait(), send.wait()
	if errReceive != nil {
		return errReceive
	}
	return errSend
}

// Isend opens a send.
func (e *Endpoint) Isend(data []byte, dest int, options Options) (*Request, error) {
	return e.start(true, data, dest, options)
}

// Irecv opens a receive. One that names its source is served before any that does not.
func (e *Endpoint) Irecv(data []byte, source int, options Options) (*Request, error) {
	return e.start(false, data, source, options)
}

// Probe reports whether a message from source, or with AnySource from anyone,
// waits for a receive, and whose it is. With block it waits until there is one.
func (e *Endpoint) Probe(source int, options Options, block bool) (from int, found bool, err error) {
	wait := chip.Wait{Peer: chip.Anyone, What: toSend}
	if !options.AnySource {
		if err := e.core.CheckRank(source); err != nil {
			return NoRank, false, err
		}
		wait.Peer = source
	}
	from = NoRank
	look := func() bool {
		var l *Link
		if options.AnySource {
			l = e.findSender()
		} else if l = e.messages.to(source); l.receiveSweep == e.sweep && len(e.receives) > 0 {
			return false
		}
		switch {
		case l == nil:
			return false
		case l.hasPiece():
			e.core.SawFlag(l.mine, sent.mask(), l.mine.Peek(), true)
		case l.shows(offer):
			l.actOn(offer)
		default:
			return false
		}
		from = l.peer()
		return true
	}
	if e.core.Poll(); block || wait.Peer != chip.Anyone && e.core.Dead(source) {
		err = e.core.Await(&wait, look)
	} else if !look() {
		e.core.Yield()
	}
	return from, from != NoRank, err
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

func (e *Endpoint) start(sends bool, data []byte, peer int, options Options) (*Request, error) {
	r := new(Request)
	if err := e.prepare(r, sends, data, peer, options); err != nil {
		return nil, err
	}
	e.open(r)
	return r, nil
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

// run completes a blocking call's request. It joins the queue only if it has
// others to keep in order with, or needs the search for a sender.
func (e *Endpoint) run(r *Request) error {
	r.blocking, r.eager = true, len(e.sends) == 0
	if r.done || r.link[0] == nil || len(e.sends)+len(e.receives) > 0 {
		e.open(r)
		return r.wait()
	}
	for try := 0; !e.step(r); try++ {
		if e.core.Linger(try) {
			continue
		}
		if err := e.core.Await(new(r.describe()), func() bool { return e.step(r) }); err != nil {
			r.abandon(err)
		}
		break
	}
	return r.err
}
