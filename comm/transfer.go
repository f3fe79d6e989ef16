package comm

import (
	"github.com/gorcce/gorcce/chip"
	"github.com/gorcce/gorcce/internal/base/fault"
	"github.com/gorcce/gorcce/internal/hw/event"
	"github.com/gorcce/gorcce/internal/hw/region"
)

// The protocol, for one piece:
//
//	sender                          receiver
//	put the piece in its own MPB
//	sent++ at the receiver   ---->  sees sent
//	                                gets the piece from the sender's MPB
//	sees ready               <----  ready++ at the sender
//
// Neither end waits in this file. Each does what it can and says whether it has
// finished, so one wait can drive a send, a receive and any open requests.

// What a UE in a transfer waits for its peer to do.
const (
	toSend    = "to send"
	toReceive = "to receive"
)

// worthHalving is the length in bytes above which two host CPUs gain more from
// copying at once than they lose to a second piece's flags.
const worthHalving = 2048

// label is what both ends must agree on.
type label struct {
	total   int64  // bytes in the whole call, of which this message may be a part
	context uint32 // which collective on which communicator; 0 for the program's messages
}

// header is the line that the sender publishes before its first piece, so that
// the receiver works nothing out for itself.
type header struct {
	total   int64
	length  int64 // of this message
	context uint32
	offset  int32 // of the first piece
	piece   int32 // bytes in a full piece
	depth   uint8 // pieces in the buffer at once: 1, or 2 when pipelined
	refused bool  // a receiver has answered with its own label, and copies nothing
	refuser int16 // its rank
}

func (h *header) label() label { return label{h.total, h.context} }

// span returns where piece i is in the sender's MPB, and which bytes it holds.
func (h *header) span(i int) (offset, from, to int) {
	from = i * int(h.piece)
	return int(h.offset) + i&int(h.depth-1)*int(h.piece), from, min(from+int(h.piece), int(h.length))
}

// covers reports whether n pieces hold the whole message.
func (h *header) covers(n int) bool { return int64(n)*int64(h.piece) >= h.length }

func (e *Endpoint) putHeader(at chip.Address, h *header) {
	e.core.Put(at, region.BytesOf(h), chip.Use{Library: true})
}

func (e *Endpoint) getHeader(h *header, at chip.Address) {
	e.core.Get(region.BytesOf(h), at, chip.Use{Library: true})
}

// refuse tells the sender of h what the receiver expected instead.
func (e *Endpoint) refuse(at chip.Address, h header, want label) {
	h.total, h.context, h.refused, h.refuser = want.total, want.context, true, int16(e.rank)
	e.putHeader(at, &h)
}

// disagreement explains why two ends do not match.
func (e *Endpoint) disagreement(sender, receiver int, has, wants label) error {
	switch {
	case has.context != wants.context:
		return e.core.Errorf(fault.Mismatch, "UE %d and UE %d are in different collectives, or give different "+
			"communicators, roots, types or operations; all members must make the same calls in the same order", sender, receiver)
	case has.context != 0:
		return e.core.Errorf(fault.MessageLength, "UE %d passes %d bytes but UE %d passes %d; all members must pass the same length",
			sender, has.total, receiver, wants.total)
	}
	return e.core.Errorf(fault.MessageLength, "UE %d sends %d bytes but UE %d receives %d; both must give the same length",
		sender, has.total, receiver, wants.total)
}

// outgoing is a message on its way to one UE, or to several at once.
type outgoing struct {
	links     []*Link
	data      []byte
	available int // bytes of data that may be staged: a relay has not got them all yet
	room      room
	head      header

	staged, copied int // pieces
	answered       int // links that have copied the next piece
	err            error
}

// begin takes room for a message and publishes its header.
func (e *Endpoint) begin(o *outgoing, links []*Link, data []byte, l label, r room, pipelined bool) {
	o.links, o.data, o.available, o.room = links, data, len(data), r
	o.staged, o.copied, o.answered, o.err = 0, 0, 0, nil
	o.head.total, o.head.context, o.head.length = l.total, l.context, int64(len(data))
	o.head.offset, o.head.piece, o.head.depth = int32(r.offset), int32(r.size), 1
	// With two halves, the sender fills one while the receiver empties the other.
	if half := wholeLines(r.size / 2); half > 0 && (pipelined && len(data) > r.size || e.parallel && len(data) > min(r.size, worthHalving)) {
		o.head.piece, o.head.depth = int32(min(half, wholeLines(len(data)/2)+chip.LineSize)), 2
	}
	e.busy |= r.lanes
	e.dirty = max(e.dirty, r.offset+min(r.size, len(data)))
	if e.core.Recording() {
		for _, link := range links {
			e.core.Emit(event.Event{Kind: event.Send, Peer: int32(link.peer()), Size: int64(len(data)), Library: link.library})
		}
	}
	e.putHeader(chip.Address{UE: e.rank, Offset: e.layout.Header(r.lane)}, &o.head)
}

// push moves a message as far as it can go now, and reports whether all its
// receivers have all of it. If not, it waits for o.blocker.
func (e *Endpoint) push(o *outgoing) bool {
	for !o.head.covers(o.copied) {
		for o.staged-o.copied < int(o.head.depth) && !o.head.covers(o.staged) && e.stage(o) {
			o.staged++
		}
		// A piece's place is free again only when every receiver has copied it.
		for ; o.answered < len(o.links); o.answered++ {
			if !o.links[o.answered].hear(ready) {
				return false
			}
		}
		o.answered = 0
		o.copied++
	}
	var answer header
	e.getHeader(&answer, chip.Address{UE: e.rank, Offset: e.layout.Header(o.room.lane)})
	if answer.refused {
		o.err = e.disagreement(e.rank, int(answer.refuser), o.head.label(), answer.label())
	}
	e.release(o)
	return true
}

func (o *outgoing) blocker() int { return o.links[o.answered].peer() }

// stage puts the next piece in the buffer and announces it, if its data is there.
func (e *Endpoint) stage(o *outgoing) bool {
	offset, from, to := o.head.span(o.staged)
	if to > o.available {
		return false
	}
	// Data first: a receiver may read the moment that it sees the flag.
	e.core.Put(chip.Address{UE: e.rank, Offset: offset}, o.data[from:to], chip.Use{Footprint: int(o.head.total), Library: true})
	for _, l := range o.links {
		l.tell(sent.plusOne(l.without(offer))&^(3<<laneShift) | byte(o.room.lane)<<laneShift)
	}
	return true
}

// release gives back a message's room, and lets go of the program's memory.
func (e *Endpoint) release(o *outgoing) {
	e.busy &^= o.room.lanes
	o.room.lanes, o.data = 0, nil
}

// incoming is a message on its way from one UE.
type incoming struct {
	link      *Link
	data      []byte
	want      label
	anyLength bool // accept a message shorter than data

	head   header
	copied int // pieces
	err    error
}

func (in *incoming) expect(l *Link, data []byte, want label) {
	in.link, in.data, in.want, in.copied, in.err = l, data, want, 0, nil
}

// arrived returns how many bytes of data are there so far.
func (in *incoming) arrived() int { return min(in.copied*int(in.head.piece), int(in.head.length)) }

// pull copies the pieces that are there, and reports whether that was all of them.
func (e *Endpoint) pull(in *incoming) bool {
	l := in.link
	for in.copied == 0 || !in.head.covers(in.copied) {
		if !l.hear(sent) {
			return false
		}
		if in.copied == 0 {
			e.accept(in)
		}
		if offset, from, to := in.head.span(in.copied); in.err == nil {
			e.core.Get(in.data[from:to], chip.Address{UE: l.peer(), Offset: offset}, chip.Use{Footprint: int(in.head.total), Library: true})
		}
		in.copied++
		// Copy first: the sender may overwrite the piece the moment that it sees the flag.
		l.tell(ready.plusOne(l.without(posted)))
	}
	if e.core.Recording() {
		e.core.Emit(event.Event{Kind: event.Receive, Peer: int32(l.peer()), Size: in.head.length, Value: in.want.total, Library: l.library})
	}
	in.data = nil
	return true
}

// accept reads a message's header. A message that does not match is refused, but
// its pieces are still counted, so that both ends stay in step.
func (e *Endpoint) accept(in *incoming) {
	l := in.link
	at := chip.Address{UE: l.peer(), Offset: e.layout.Header(int(l.mine.Peek() >> laneShift))}
	e.getHeader(&in.head, at)
	if in.anyLength && in.head.total < in.want.total {
		in.want.total = in.head.total
	}
	switch {
	case in.head.refused: // by another receiver of the same message
		in.err = e.core.Errorf(fault.Mismatch, "UE %d and UE %d do not make the same call", l.peer(), in.head.refuser)
	case in.head.label() != in.want || in.head.length > int64(len(in.data)):
		in.err = e.disagreement(l.peer(), e.rank, in.head.label(), in.want)
		e.refuse(at, in.head, in.want)
	}
}
