package comm

import "github.com/gorcce/gorcce/flags"

// A request makes the same handshake as a blocking call, but takes a step only when
// its flag is set already. One thing is new. A staged piece holds its lane for as
// long as the receiver pleases, so a send is staged only once its receive is open:
//
//	sender                          receiver
//	set offer, at the receiver      set posted, at the sender
//	when posted is set, begin       at the first piece, clear both

// queue is a UE's open requests.
type queue struct {
	sends, receives int     // how many are open
	opened, ended   int64   // requests so far
	active          []*Link // those with open requests
	expecting       *Link   // the link of the blocking receive that the UE is in
	wildcards
	tags *mailbox // nil until the first tagged call

	blockingSend, blockingRecv Request // kept for reuse, so that blocking calls allocate nothing
}

// backlog is the open requests of a link. Only the oldest in each direction moves,
// which keeps a pair's messages in order and lets other pairs overtake.
type backlog struct {
	outgoing, incoming list[Request]
	listed             bool // in queue.active

	hints             bool // the link has the next two flags
	offer, posted     flags.Signal
	offering, posting bool // this UE has set them

	served int64 // when a message was last received on it
	passed int   // how often a wildcard receive has passed its offer over since
}

// join puts a request at the end of a list.
func (r *Request) join(l *list[Request]) {
	r.in = l
	l.push(&r.node, r)
}

// unlink takes a request out of its list, if it is in one.
func (r *Request) unlink() {
	if r.in != nil {
		r.in.remove(&r.node)
		r.in = nil
	}
}

// enqueue puts a request behind the others of its link.
func (e *Endpoint) enqueue(r *Request) {
	l := r.link
	switch {
	case l == nil:
		r.join(&e.unmatched)
		return
	case r.sends:
		r.join(&l.outgoing)
	default:
		r.join(&l.incoming)
	}
	if !l.listed {
		l.listed, e.active = true, append(e.active, l)
	}
}

// moveRequests moves every open request as far as it can go. Every wait and poll calls it.
func (e *Endpoint) moveRequests() {
	if l := e.expecting; l != nil {
		l.answerOffer()
	}
	// One that ends may free a lane or a link for another, so go round until none does.
	for before := int64(-1); (e.sends+e.receives > 0 || e.tags != nil) && before != e.ended; {
		if before = e.ended; e.tags != nil {
			e.tags.listen()
		}
		e.matchWildcards()
		e.sweep()
	}
}

// sweep visits each active link once. A link that has ended a send goes to the
// back, so that it cannot keep a lane from the others.
func (e *Endpoint) sweep() {
	kept, links := 0, len(e.active)
	for i := range links {
		l := e.active[i]
		for over := true; over && !l.incoming.empty() && l != e.expecting; {
			over = e.stepReceive(l.incoming.first())
		}
		switch sent := !l.outgoing.empty() && e.stepSend(l.outgoing.first()); {
		case l.outgoing.empty() && l.incoming.empty():
			l.listed = false
		case sent:
			e.active = append(e.active, l)
		default:
			e.active[kept] = l
			kept++
		}
	}
	e.active = append(e.active[:kept], e.active[links:]...)
}

// stepSend moves the oldest send of a link, and reports whether it is over.
func (e *Endpoint) stepSend(r *Request) bool {
	l, m := r.link, &r.message
	if m.pieces == 0 && !e.beginSend(r) {
		return false
	}
	for !m.delivered() {
		switch {
		case m.canStage():
			e.stage(m, l)
		case l.flagsFor(m.answered, m).ready.IsSet():
			_ = e.collect(m, l) // it need not wait, so it cannot fail
		default:
			return false
		}
	}
	r.end(e.finish(l, m, nil))
	return true
}

func (e *Endpoint) beginSend(r *Request) bool {
	l := r.link
	invited := r.eager || r.expected || !l.hints
	if !invited && !l.posted.IsSet() {
		if !l.offering {
			l.offering = true
			l.offer.Set()
		}
		return false
	}
	space, free := e.requestRoom()
	if r.eager && e.busy == 0 {
		space = e.wholeBuffer()
	} else if !free {
		return false
	}
	if !invited {
		l.posted.Saw()
	}
	l.offering = false // the receiver clears it
	e.begin(&r.message, space, r.options.Pipelined, l)
	return true
}

// stepReceive moves the oldest receive of a link, and reports whether it is over.
func (e *Endpoint) stepReceive(r *Request) bool {
	l, m := r.link, &r.message
	if m.pieces == 0 {
		if !l.sent.IsSet() {
			if r.blocking { // it mostly meets a blocking send, which needs no posted
				l.answerOffer()
			} else {
				l.post(true)
			}
			return false
		}
		r.verify()
	}
	for !m.over() {
		if !l.flagsFor(m.pieces, m).sent.IsSet() {
			return false
		}
		_ = e.recvPiece(l, m) // it need not wait, so it cannot fail
	}
	r.seal()
	r.end(e.received(l, m, nil))
	return true
}

// post tells the peer whether a receive is open for it.
func (l *Link) post(open bool) {
	if l.backlog != nil && l.hints && l.posting != open {
		l.posting = open
		l.posted.Write(open)
	}
}

func (l *Link) answerOffer() {
	if l.hints && !l.posting && l.offer.IsSet() && !l.sent.IsSet() {
		l.offer.Saw()
		l.post(true)
	}
}

// serve takes back the hints for a message whose first piece has come. That must
// be done before its ready, after which the sender looks at them for the next.
func (e *Endpoint) serve(l *Link) {
	if l.backlog == nil || !l.hints {
		return
	}
	e.served++
	l.served, l.passed = e.served, 0
	if l.offer.IsSet() {
		l.offer.Clear()
	}
	if l.posting && !l.incoming.several() {
		l.post(false)
	}
}

// withdraw takes back the hint of a request that has left its link unfinished,
// unless the next one needs it.
func (l *Link) withdraw(sends bool) {
	switch {
	case !sends && l.incoming.empty():
		l.post(false)
	case sends && l.outgoing.empty() && l.offering:
		l.offering = false
		l.offer.Write(false)
	}
}
