package comm

import (
	"slices"

	"github.com/gorcce/gorcce/internal/hw/event"
)

// queue is a UE's open requests, oldest first. Only the oldest on each link
// moves, which keeps a pair's messages in order and lets other pairs overtake.
type queue struct {
	sends, receives []*Request
	progress        func() // moveRequests, as a value that is made once
	opened          int64  // requests so far
	sweep           uint32 // numbers the passes over the queue
	courted         *Link  // the offer that a wildcard receive has answered
	nextSource      int    // where the next search for a sender starts, so that none starves
}

// open queues a request, and moves it as far as it can go.
func (e *Endpoint) open(r *Request) {
	if !r.blocking && e.core.Recording() {
		e.opened++
		r.number = e.opened
		r.seal()
		direction := "receive"
		if r.sends {
			direction = "send"
		}
		e.core.Emit(event.Event{
			Kind: event.RequestOpen, Addr: r.number, Peer: int32(r.describe().Peer),
			Size: int64(len(r.data)), Value: int64(r.checksum), Text: e.core.Intern(direction),
		})
	}
	switch {
	case r.done:
		r.end(nil)
		return
	case r.sends:
		e.sends = append(e.sends, r)
	default:
		e.receives = append(e.receives, r)
	}
	e.core.SetProgress(e.progress)
	e.core.Poll()
}

// forget takes a request off the queue, and takes back its hint.
func (e *Endpoint) forget(r *Request) {
	list, hint := &e.receives, posted
	if r.sends {
		list, hint = &e.sends, offer
	}
	*list = slices.DeleteFunc(*list, func(other *Request) bool { return other == r })
	// If another request needs the hint, the next sweep raises it again.
	if l := r.link[0]; l != nil {
		l.tell(l.without(hint))
	} else {
		e.court(nil)
	}
}

// moveRequests moves every open request as far as it can go. One that ends may
// free a lane or a link for another, so it goes round until none ends.
func (e *Endpoint) moveRequests() {
	for again := true; again; {
		e.sweep++
		sent := e.sweepOver(&e.sends)
		received := e.sweepOver(&e.receives)
		again = e.matchWildcard() || sent || received
	}
	if len(e.sends)+len(e.receives) == 0 {
		e.core.SetProgress(nil)
	}
}

// sweepOver steps the oldest request of each link, and reports whether any ended.
func (e *Endpoint) sweepOver(list *[]*Request) bool {
	ended := false
	for _, r := range *list {
		l := r.link[0]
		if l == nil {
			continue
		}
		claim := &l.receiveSweep
		if r.sends {
			claim = &l.sendSweep
		}
		if *claim == e.sweep {
			continue
		}
		if e.step(r) {
			ended = true
		} else {
			*claim = e.sweep
		}
	}
	if ended {
		*list = slices.DeleteFunc(*list, func(r *Request) bool { return r.done })
	}
	return ended
}

// step moves the oldest request of a link, and reports whether it is over.
func (e *Endpoint) step(r *Request) bool {
	if r.sends {
		if (r.begun || e.beginSend(r)) && e.push(&r.out) {
			r.end(r.out.err)
		}
	} else if (r.begun || e.beginReceive(r)) && e.pull(&r.in) {
		r.seal()
		r.end(r.in.err)
	}
	return r.done
}

// beginSend stages a request only once its receive is posted. Otherwise it would
// hold a lane for as long as the receiver pleased.
func (e *Endpoint) beginSend(r *Request) bool {
	l := r.link[0]
	var space room
	switch {
	case r.eager:
		space = e.wholeBuffer()
	case !l.shows(posted):
		l.tell(l.told | offer)
		return false
	default:
		var free bool
		if space, free = e.requestRoom(); !free {
			return false
		}
		l.actOn(posted)
	}
	e.begin(&r.out, r.link[:], r.data, label{total: int64(len(r.data))}, space, r.options.Pipelined)
	r.begun = true
	return true
}

func (e *Endpoint) beginReceive(r *Request) bool {
	l := r.link[0]
	if !l.hasPiece() {
		// A blocking receive mostly meets a blocking send, which needs no hint.
		if !r.blocking {
			l.tell(l.told | posted)
		} else if l.told&posted == 0 && l.shows(offer) {
			l.actOn(offer)
			l.tell(l.told | posted)
		}
		return false
	}
	r.verify()
	r.in.expect(l, r.data, label{total: int64(len(r.data))})
	r.in.anyLength = r.options.AnyLength
	r.begun = true
	return true
}

// matchWildcard looks for a sender for the oldest receive from any source, and
// reports whether it has found one.
func (e *Endpoint) matchWildcard() bool {
	i := slices.IndexFunc(e.receives, func(r *Request) bool { return r.link[0] == nil })
	if i < 0 {
		return false
	}
	l := e.findSender()
	if l == nil || !l.hasPiece() {
		e.court(l)
		return false
	}
	e.receives[i].link[0] = l
	e.nextSource = l.peer() + 1
	if e.courted == l {
		e.courted = nil // copying the first piece takes the hint back
	}
	e.court(nil)
	return true
}

// findSender returns a link with a message that no open receive has claimed in
// this sweep. A staged message is preferred to one that is only on offer.
func (e *Endpoint) findSender() *Link {
	var offered *Link
	n := e.core.Size()
	for i := range n {
		l := e.messages.to((e.nextSource + i) % n)
		switch {
		case l.receiveSweep == e.sweep && len(e.receives) > 0:
		case l.hasPiece():
			return l
		case l.shows(offer) && (offered == nil || l == e.courted):
			offered = l
		}
	}
	return offered
}

// court posts a wildcard receive to one sender, or to none. Posting it to all
// would make them all stage a message, when only one can be received.
func (e *Endpoint) court(l *Link) {
	if old := e.courted; old != nil && old != l && old.receiveSweep != e.sweep {
		old.tell(old.without(posted))
	}
	if e.courted = l; l != nil && l.told&posted == 0 {
		l.actOn(offer)
		l.tell(l.told | posted)
	}
}
