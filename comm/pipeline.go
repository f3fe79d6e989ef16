package comm

import (
	"github.com/gorcce/gorcce/chip"
	"github.com/gorcce/gorcce/internal/hw/spec"
)

// This file takes the sender's loop of handshake.go apart into two steps, stage and
// collect, for those who do something else between them. A pipelined message has
// two halves of the buffer and a pair of flags for each, so its sender fills one
// while the receiver empties the other. A receiver needs nothing new.

// worthHalving is the length in bytes above which two host CPUs gain more from
// copying at once than they lose to a second piece's flags.
const worthHalving = 2048

// halve pipelines a message, if that pays and no other has the second flags.
func (e *Endpoint) halve(m *message, asked bool) {
	half, long := wholeLines(m.room.size/2), m.room.size
	if e.parallel {
		long = min(long, worthHalving)
	} else if !asked {
		return
	}
	if half > 0 && m.length > long && !e.halving {
		m.size = int32(min(half, wholeLines(m.length/2)+chip.LineSize))
		m.halved, e.halving = true, true
	}
}

// flagsFor returns the flags of a message's piece.
func (l *Link) flagsFor(piece int, m *message) *handshake {
	if !m.halved || piece%2 == 0 {
		return &l.handshake
	}
	return l.secondFlags()
}

func (l *Link) secondFlags() *handshake {
	if l.second == nil {
		l.second = new(l.channel.handshake(l.peer, spec.SecondSent, spec.SecondReady))
	}
	return l.second
}

// canStage reports whether a piece is left to send, and has a place.
func (m *message) canStage() bool {
	underWay := m.pieces - m.answered
	return !m.over() && (underWay == 0 || underWay == 1 && m.halved)
}

// delivered reports whether every piece has been answered.
func (m *message) delivered() bool { return m.over() && m.answered == m.pieces }

// stage puts the next piece in the buffer once, and tells each receiver.
func (e *Endpoint) stage(m *message, links ...*Link) {
	number := m.pieces
	piece, offset := m.cut()
	e.heap.Stage(offset, piece, m.use)
	for _, l := range links {
		l.flagsFor(number, m).sent.Set()
	}
}

// collect waits until every receiver has the oldest piece, whose place is then free.
func (e *Endpoint) collect(m *message, links ...*Link) error {
	for _, l := range links {
		if err := l.flagsFor(m.answered, m).ready.Take(); err != nil {
			return err
		}
	}
	m.answered++
	return nil
}

// multicast sends a message that has begun to all of links.
func (e *Endpoint) multicast(m *message, links ...*Link) error {
	for !m.delivered() {
		if m.canStage() {
			e.stage(m, links...)
		} else if err := e.collect(m, links...); err != nil {
			return err
		}
	}
	return nil
}

// relay is multicast for a message that is still arriving as in. Each piece goes on
// as soon as it has come.
func (e *Endpoint) relay(parent *Link, in, out *message, children []*Link) error {
	for !in.over() {
		var err error
		switch {
		case in.done-out.done < int(out.size):
			err = e.recvPiece(parent, in)
		case out.canStage():
			e.stage(out, children...)
		default:
			err = e.collect(out, children...)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// swap sends one message that has begun while it receives another, a piece of each
// in turn. If every UE does so, all have staged before any waits, and none is stuck.
func (e *Endpoint) swap(to *Link, out *message, from *Link, in *message) (err error) {
	for err == nil && (!out.delivered() || !in.over()) {
		for out.canStage() {
			e.stage(out, to)
		}
		if !in.over() {
			err = e.recvPiece(from, in)
		}
		if err == nil && !out.delivered() {
			err = e.collect(out, to)
		}
	}
	return err
}
