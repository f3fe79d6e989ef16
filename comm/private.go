package comm

import (
	"github.com/gorcce/gorcce/chip"
	"github.com/gorcce/gorcce/flags"
)

// This file is for a layer that keeps requests of its own on private links, as the
// torus does. Its functions are to be called between the core's Enter and Leave.

// NewLink returns a private stream to a peer, which no other call can send or
// receive on. mine and theirs are the offsets of a zero byte that each end has
// set aside in its MPB; the peer makes the same call with the two exchanged.
func (e *Endpoint) NewLink(peer, mine, theirs int) *Link {
	bit := func(n int, why *chip.Wait) flags.Signal {
		return flags.NewSignal(e.core, peer, flags.At(mine, 1<<n), flags.At(theirs, 1<<n), why)
	}
	toSend, toReceive := &e.messages.awaitSent, &e.messages.awaitReady
	return &Link{
		peer: peer, inKey: keyOf(e.rank, flags.At(mine, 1)), outKey: keyOf(peer, flags.At(theirs, 1)),
		handshake: handshake{bit(0, toSend), bit(1, toReceive)},
		second:    &handshake{bit(2, toSend), bit(3, toReceive)},
		backlog:   &backlog{hints: true, offer: bit(4, toSend), posted: bit(5, toReceive)},
	}
}

// Open is Isend or Irecv on a link, into a request that is new or has been waited
// for. It allocates nothing.
func (e *Endpoint) Open(r *Request, sends bool, data []byte, link *Link) {
	r.reset(e, sends, data, link, Options{Link: link})
	r.message.origin = e.core.Origin()
	e.open(r)
	// A send that cannot all be staged now only joins the queue. It then has taken
	// no lane and made no offer, in case Commit finds it a faster way.
	if !sends || link.posted.IsSet() && len(data) <= e.laneRoom(0).size {
		e.core.Poll()
	}
}

// Commit promises that the UE will wait for r before it opens another send or
// starts a collective. If r is its only send, r can then go as a blocking one does:
// at once, and in the whole transfer buffer.
func (e *Endpoint) Commit(r *Request) { r.eager = e.sends == 1 && r.sends && !r.done }

// NoteChanged tells the checker that the program has written to the memory behind
// an open request. It is for a request that moves a packed copy of that memory.
func NoteChanged(r *Request) { r.changed = true }

// Finish is Wait, which for a request that is over need not look at any other.
func Finish(r *Request) error {
	if r.done {
		return r.report()
	}
	return r.wait()
}

// Outcome tells the layers above whether a request is over, without moving it.
func Outcome(r *Request) (begun, done bool, err error) { return r.begun(), r.done, r.err }
