package comm

import (
	"github.com/gorcce/gorcce/internal/hw/event"
	"github.com/gorcce/gorcce/internal/lib/overflow"
)

// envelopes is the inbox of tagged messages. It keeps the unexpected ones, which have no
// receive yet. Their bodies stay with their senders.
type envelopes struct {
	mail
	unexpected     unexpectedQueue
	awaitingAnswer map[uint32]*tagged // sends, by number
	blocking       tagged             // kept for reuse, so that blocking calls allocate nothing
	seen           line               // of the message that oldest has found last
}

// openTags makes the inbox, which a program without tags never gets.
func (e *Endpoint) openTags() error {
	if e.tags != nil {
		return nil
	}
	memory, err := overflow.Open(e.ctx)
	if err == nil {
		e.tags = &envelopes{mail: e.newMail(memory), awaitingAnswer: map[uint32]*tagged{}}
	}
	return err
}

// arrive acts on a line that has come.
func (in *envelopes) arrive(peer int, l *line) {
	switch l.tag {
	case sendBody, keepBody:
		if l.where == inPool || l.where == claimable {
			in.memory.Free(l.place)
		}
		if t := in.awaitingAnswer[l.number]; t != nil {
			delete(in.awaitingAnswer, l.number)
			t.answered(l.tag)
		}
	case cancelled:
		if u := in.unexpected.find(pattern{anyContext, peer, AnyTag}, func(u *unexpected) bool { return u.number == l.number }); u != nil {
			in.unexpected.remove(u)
			in.post(peer, l.answer(keepBody), nil)
		}
	default:
		in.arriveEnvelope(pattern{l.context, peer, int(l.tag)}, l)
	}
}

func (in *envelopes) arriveEnvelope(message pattern, l *line) {
	e := in.e
	if r := e.claimant(message); r != nil && !r.guided() && in.first(r.wants()) == nil && in.claim(message.peer, l) {
		e.unpost(r)
		r.tagged.take(message.peer, l)
		return
	}
	in.unexpected.add(message, l)
}

// claim reports whether a message is this UE's to receive, and not cancelled.
func (in *envelopes) claim(sender int, l *line) bool {
	return l.where != claimable || in.memory.Make(overflow.Claim{Sender: sender, Receiver: in.e.rank, At: l.place})
}

// first passes over the messages that have been cancelled, before their senders have said so.
func (in *envelopes) first(want pattern) *unexpected {
	return in.unexpected.find(want, func(u *unexpected) bool {
		return u.where != claimable || !in.memory.Made(overflow.Claim{Sender: u.pattern.peer, Receiver: in.e.rank, At: u.place})
	})
}

func (in *envelopes) oldest(want pattern) (pattern, bool) {
	if u := in.first(want); u != nil {
		in.seen = u.line
		return u.pattern, true
	}
	return pattern{}, false
}

// choose prefers the envelope that has come first.
func (in *envelopes) choose(want pattern, _ bool) (sender int, found bool) {
	message, found := in.oldest(want)
	return message.peer, found
}

func (in *envelopes) deliver(r *Request, want pattern) bool {
	u := in.first(want)
	if u == nil || in.e.claimant(u.pattern) != r || !in.claim(want.peer, &u.line) { // it has just been cancelled
		return false
	}
	in.e.unpost(r)
	in.unexpected.remove(u)
	r.tagged.take(want.peer, &u.line)
	return true
}

// goal also names a message that is there instead.
func (in *envelopes) goal(want pattern) event.Goal {
	goal := event.Goal{Kind: event.ToSendTag, Place: int32(want.tag), Value: -1}
	if in.unexpected.count == 0 {
		return goal
	}
	if other := in.first(pattern{want.context, want.peer, AnyTag}); other != nil {
		goal.Value = other.tag
	} else if other := in.first(pattern{anyContext, want.peer, AnyTag}); other != nil && other.context%2 != 0 {
		goal.Kind, goal.Value = event.ToSendHere, other.tag
	}
	return goal
}
