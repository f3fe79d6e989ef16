package comm

import (
	"math"

	"github.com/gorcce/gorcce/chip"
	"github.com/gorcce/gorcce/internal/base/fault"
	"github.com/gorcce/gorcce/internal/base/pick"
	"github.com/gorcce/gorcce/internal/call"
	"github.com/gorcce/gorcce/internal/hw/choice"
	"github.com/gorcce/gorcce/internal/hw/event"
	"github.com/gorcce/gorcce/internal/lib/overflow"
)

// A receiver must be told the tag and the length, and may then choose among the messages that it
// has heard of. So a tagged message starts with an envelope of one line, which says where the body is:
//
//	in the lane, behind it   a short message. The receiver gets it when a receive matches
//	in the sender's pool     an eager message that has found no lane. The receiver gets it
//	                         likewise, and answers "free it"
//	still at the sender      any other. The receiver answers "send number 7", and the body then
//	                         follows as an ordinary message. That is called a rendezvous
//
// An eager send ends as soon as its body has left the program's buffer. Any other ends when the
// receiver has all of it. Both ends queue the bodies of a rendezvous in the order of the answers,
// so no body needs to say which one it is. mail.go carries the envelopes and the answers.

// line is an envelope or an answer, as it travels.
type line struct {
	context uint64
	length  int
	number  uint32 // of the send, at its sender
	tag     int32  // or else one of the kinds below
	place   overflow.Place
	source  uint16 // the sender's rank in the communicator
	element uint8  // bytes in each, or 0 if that is unknown or many
	where   where
}

// The lines that are not envelopes.
const (
	sendBody  int32 = -1 - iota
	keepBody        // the receiver has it already, has no room, or the message is empty
	cancelled       // from a sender that has made the claim
)

// where is the place of a message's body.
type where uint8

const (
	atSender  where = iota
	claimable       // too, and the line's place is that of an overflow.Claim
	inLane
	inPool
)

func (l *line) envelope() Envelope { return Envelope{int(l.source), int(l.tag), l.length} }

func (l *line) answer(kind int32) line {
	return line{number: l.number, tag: kind, place: l.place, where: l.where}
}

// tagged is one tagged send or receive.
type tagged struct {
	request Request // what the program holds
	comm    *Comm
	step    *schedule // the collective that it is part of, if any
	Tagged
	pattern  pattern
	envelope Envelope

	line    line    // the envelope
	body    Request // the ordinary request that carries the body of a rendezvous
	unsent  bool    // its envelope or its answer waits for room
	matched bool    // or for a send, needs no answer
	failure error
}

// open starts a message. It moves at the next wait or poll.
func (t *tagged) open(c *Comm, args *Tagged, origin call.Origin, blocking bool) {
	e, r := c.e, &t.request
	t.comm, t.Tagged, t.pattern, t.envelope = c, *args, c.pattern(args), NoEnvelope()
	t.unsent, t.matched, t.failure, t.body.in, *r = false, false, nil, nil, Request{}
	r.e, r.tagged, r.sends, r.data, r.done = e, t, args.Sends, args.Data, args.Rank == NoRank
	r.message.origin, r.blocking, r.internal, r.options.OnDone = origin, blocking, args.internal, args.OnDone
	if t.step != nil {
		t.reportPart(choice.OpensPart)
	}
	switch {
	case !e.admit(r):
	case t.Sends:
		if t.offer(); e.guide != nil && t.Eager && !r.done {
			e.guide.Uncovered("the search cannot buffer so much", "make the messages fewer or shorter")
		}
	default:
		e.post(r)
		for offered := true; offered && r.in != nil; { // the first message may just have been cancelled
			offered = e.match(r)
		}
	}
}

// offer sends the envelope, and the body too if it can.
func (t *tagged) offer() {
	e, l, peer := t.comm.e, &t.line, t.pattern.peer
	in, eager := e.tags, t.Eager
	*l = line{context: t.pattern.context, length: len(t.Data), number: uint32(t.request.number), tag: int32(t.Tag), source: uint16(t.comm.rank), where: inLane}
	if t.Element != nil && t.Element.Size() <= math.MaxUint8 {
		l.element = uint8(t.Element.Size())
	}
	t.envelope, t.matched = l.envelope(), eager
	t.report()
	if (eager || t.request.blocking) && in.postInLane(peer, l, t.Data, pick.If(eager, nil, t)) {
		t.endIfCarried()
		return
	}
	switch l.where = atSender; {
	case eager:
		if l.place, t.matched = in.memory.Store(t.Data); t.matched { // a full pool holds a flood back
			l.where = inPool
		}
	case !t.request.blocking && !t.internal:
		if place, ok := in.memory.NewClaim(); ok {
			l.place, l.where = place, claimable
		}
	}
	if t.unsent = true; !t.matched {
		in.awaitingAnswer[l.number] = t
	}
	in.post(peer, *l, t)
}

// take gives a receive the message that it has matched.
func (t *tagged) take(sender int, envelope *line) {
	e, r := t.comm.e, &t.request
	in := e.tags
	t.matched, t.pattern.peer, t.line, t.envelope = true, sender, *envelope, envelope.envelope()
	if t.Allocate != nil {
		r.data = t.Allocate(envelope.length)
	}
	var body []byte
	if r.verify(); envelope.length > len(r.data) {
		t.failure = e.ctx.Blame(r.message.origin, t.tooLong())
	} else {
		body = r.data[:envelope.length]
	}
	switch l := &t.line; l.where {
	case inLane:
		c := in.with(sender)
		if len(body) > 0 {
			e.buffer.Fetch(body, chip.Address{Core: c.core, Offset: int(l.place)})
		}
		c.ready.Set()
	case inPool:
		if len(body) > 0 {
			in.memory.Load(body, sender, l.place)
		}
		in.post(sender, l.answer(keepBody), nil)
	case atSender, claimable:
		if t.unsent = true; len(body) > 0 {
			t.carry(false, body)
		}
		in.post(sender, l.answer(pick.If(len(body) > 0, sendBody, keepBody)), t)
		return
	}
	t.endIfCarried()
}

func (t *tagged) tooLong() error {
	l, sender := &t.line, t.pattern.peer
	switch {
	case t.Element == nil:
		return fault.Errorf(fault.MessageLength, "UE %d sends %d bytes with tag %d but the buffer holds %d", sender, l.length, l.tag, len(t.Data))
	case t.Allocate != nil:
		return fault.Errorf(fault.MessageLength, "UE %d sends %d bytes with tag %d, which is no whole number of %v, so the message is dropped; "+
			"receive the type that it sends", sender, l.length, l.tag, t.Element)
	}
	has, holds := summary{total: l.length, element: uint32(l.element)}, summary{total: len(t.Data), element: uint32(t.Element.Size())}
	return fault.Errorf(fault.MessageLength, "UE %d sends %d bytes with tag %d but the buffer holds %d%s, so the message is dropped; "+
		"use a longer buffer, or RecvNew", sender, has.total, l.tag, holds.total, inElements(has, holds))
}

// posted is called when the message's envelope or answer has gone. t may be nil.
func (t *tagged) posted() {
	if t != nil && t.unsent {
		t.unsent = false
		t.endIfCarried()
	}
}

// answered acts on the answer to a send's envelope.
func (t *tagged) answered(answer int32) {
	if t.matched = true; answer == sendBody {
		alone := t.request.blocking && t.comm.e.sends == 1
		t.carry(true, t.Data)
		t.body.hurried = alone
	}
	t.endIfCarried()
}

// carry opens the ordinary request for the body.
func (t *tagged) carry(sends bool, data []byte) {
	e, r := t.comm.e, &t.body
	r.reset(e, sends, data, e.tags.bodies.to(t.pattern.peer), &Options{OnDone: carried})
	r.partOf, r.internal = t, true
	e.open(r)
}

func carried(body *Request) {
	if body.err == nil {
		body.partOf.endIfCarried()
	}
}

func (t *tagged) endIfCarried() {
	if !t.matched || t.unsent || t.body.in != nil || t.request.done {
		return
	}
	if !t.Sends {
		t.request.seal()
		t.report()
	}
	if t.request.end(t.failure); t.step != nil {
		t.reportPart(choice.EndsPart)
		t.step.wake()
	}
}

func (t *tagged) claim() overflow.Claim {
	return overflow.Claim{Sender: t.comm.e.rank, Receiver: t.pattern.peer, At: t.line.place}
}

// begun reports whether it is too late to cancel.
func (t *tagged) begun() bool {
	return t.matched || t.Sends && (t.line.where != claimable || t.comm.e.tags.memory.Made(t.claim()))
}

// retract takes back a message that had not begun a moment ago, and reports whether it could.
func (t *tagged) retract() bool {
	if !t.Sends {
		return true
	}
	in := t.comm.e.tags
	if !in.memory.Make(t.claim()) {
		return false
	}
	in.post(t.pattern.peer, t.line.answer(cancelled), nil)
	return true
}

// withdraw gives up a message that will not complete.
func (t *tagged) withdraw(why error) {
	in := t.comm.e.tags
	if t.unsent = false; t.Sends {
		delete(in.awaitingAnswer, t.line.number)
	}
	for i := range in.resting {
		if in.resting[i].send == t {
			in.vacate(&in.resting[i])
		}
	}
	if t.body.in != nil {
		t.body.abandon(why)
	}
}

func (t *tagged) goal() event.Goal {
	switch {
	case t.Sends:
		return event.Goal{Kind: event.ToReceiveTag, Place: t.line.tag}
	case t.matched:
		return event.Goal{Kind: event.ToSendTag, Place: int32(t.envelope.Tag), Value: -1}
	}
	return t.comm.e.tags.goal(t.pattern)
}
