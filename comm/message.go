package comm

import "github.com/gorcce/gorcce/chip"

// message is one end's view of a message that is under way.
type message struct {
	data  []byte // nil at a receiver that has refused it, which then only answers the flags
	label label
	shape // the sender's choice
	use   chip.Use

	pieces, done int // how many have been cut, and their bytes
	answered     int // pieces whose ready a pipelined sender has taken

	anyLength bool        // the receiver takes a shorter message too
	room      room        // the sender's
	origin    chip.Origin // the call to blame, if that is not the present one
	refusal   error       // the two ends do not match
}

// shape is how a message lies in its sender's MPB.
type shape struct {
	length       int
	offset, size int32 // of a full piece
	halved       bool  // every other piece lies behind that one: see pipeline.go
	gory         bool
	alone        bool // it has the whole buffer, so its sender has no other under way
}

// fill starts a message of the program's.
func (m *message) fill(data []byte, o *Options) {
	m.data, m.anyLength = data, o.AnyLength
	m.label.total, m.label.element, m.label.comm = len(data), o.Element, o.comm
}

func (m *message) over() bool { return m.pieces > 0 && m.done == m.length }

// cut returns the next piece, and where it goes in the sender's MPB.
func (m *message) cut() (piece []byte, offset int) {
	size, offset := min(int(m.size), m.length-m.done), int(m.offset)
	if m.gory && size > chip.LineSize {
		size = wholeLines(size) // Intel's sends a last, partial line as a piece of its own
	}
	if m.halved {
		offset += m.pieces % 2 * int(m.size)
	}
	if m.data != nil {
		piece = m.data[m.done:][:size]
	}
	m.pieces++
	m.done += size
	return piece, offset
}

// begin takes room for a message to one UE or several, and says so off the chip.
func (e *Endpoint) begin(m *message, r room, pipelined bool, links ...*Link) {
	m.room, m.use = r, chip.Use{Library: true}
	m.length, m.offset, m.size, m.halved, m.alone = len(m.data), int32(r.offset), int32(r.size), false, r.lanes == allLanes
	if pipelined || e.parallel {
		e.halve(m, pipelined)
	}
	e.busy |= r.lanes
	e.announce(m, links)
}

// finish ends a send, well or with err.
func (e *Endpoint) finish(l *Link, m *message, err error) error {
	e.release(m)
	if err != nil {
		return err
	}
	return e.verdict(l, m)
}

// release gives back a message's room.
func (e *Endpoint) release(m *message) {
	if m.room.lanes != 0 {
		e.busy, e.halving = e.busy&^m.room.lanes, e.halving && !m.halved
		m.room.lanes = 0
	}
}
