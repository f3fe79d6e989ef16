package comm

import "github.com/gorcce/gorcce/flags"

// This file is RCCE's protocol, and all of it:
//
//	sender, for each piece              receiver, for each piece
//	  put it in its own MPB               wait for sent; clear it
//	  set sent, at the receiver           get the piece
//	  wait for ready; clear it            set ready, at the sender
//
// A piece is as much as the transfer buffer holds. The two flags hand the buffer
// back and forth, so a send ends only when the receiver has the whole message.

// handshake is the two flags between this UE and a peer. A Link has one.
type handshake struct {
	sent  flags.Signal // the sender has put a piece in its transfer buffer
	ready flags.Signal // the receiver has copied it
}

func (e *Endpoint) send(l *Link, m *message) error {
	for !m.over() {
		e.putPiece(m) // data first: the receiver gets it the moment that it sees the flag
		l.sent.Set()
		if err := l.ready.Take(); err != nil {
			return err
		}
	}
	return nil
}

func (e *Endpoint) recv(l *Link, m *message) error {
	for !m.over() {
		if err := e.recvPiece(l, m); err != nil {
			return err
		}
	}
	return m.refusal
}

func (e *Endpoint) recvPiece(l *Link, m *message) error {
	h := l.flagsFor(m.pieces, m)          // the link's handshake, unless the message is pipelined
	if err := h.sent.Take(); err != nil { // clear it now: once ready is set, the next sent may come
		l.post(false)
		return err
	}
	if m.pieces == 0 {
		e.accept(l, m) // off the chip: learns the size of a piece, and checks that both mean the same message
	}
	e.getPiece(l, m) // data first: the sender overwrites it the moment that it sees the flag
	h.ready.Set()
	if m.over() && e.reports() {
		e.reportReceive(l, m)
	}
	return nil
}

// Send blocks until dest has received all of data.
func (e *Endpoint) Send(data []byte, dest int, o *Options) error {
	if !e.isPlain(data, dest, o) || e.sends > 0 {
		return e.sendAsRequest(data, dest, o)
	}
	if e.log != nil || e.guide != nil {
		defer e.guide.Finish(e.reportBlocking(true, data, dest))
	}
	var m message
	m.fill(data, o)
	l := e.messages.to(dest)
	e.begin(&m, e.blockingSpace(), o.Pipelined, l) // takes the transfer buffer, which finish gives back
	if m.halved {
		return e.sendPipelined(l, &m)
	}
	return e.finish(l, &m, e.send(l, &m))
}

// Recv blocks until it has received a message into data, and returns the
// sender's rank and the message's length.
func (e *Endpoint) Recv(data []byte, source int, o *Options) (from, length int, err error) {
	if !e.isPlain(data, source, o) || e.receives > 0 || e.guide != nil && e.guide.Contests(source) {
		return e.recvAsRequest(data, source, o)
	}
	if e.log != nil || e.guide != nil {
		defer e.guide.Finish(e.reportBlocking(false, data, source))
	}
	var m message
	m.fill(data, o)
	l := e.messages.to(source)
	e.expecting = l // so that its waits answer an Isend's offer
	err = e.recv(l, &m)
	e.expecting = nil
	return source, m.length, err
}

// isPlain reports whether a call is an ordinary one between two UEs. The rest,
// and the errors, are dealt with as requests.
func (e *Endpoint) isPlain(data []byte, peer int, o *Options) bool {
	return len(data) > 0 && uint(peer) < uint(e.size) && peer != e.rank && !o.AnySource && !o.AnyLength
}
