package event

import (
	"sync/atomic"
	"time"

	"github.com/gorcce/gorcce/internal/hw/region"
)

const logCells = 1 << 16

// LogBytes is the room that a Log takes in the region.
const LogBytes = logCells*80 + 4*region.HostLine

// cell is one place in the ring. It is full when turn is one past its ticket.
type cell struct {
	turn  atomic.Uint64
	event Event
}

// Log is a ring with many writers and one reader. Writers wait when it is full,
// so no event is lost and memory stays bounded.
type Log struct {
	cells   []cell
	tickets *atomic.Uint64 // handed to writers
	read    *atomic.Uint64 // consumed by the reader
	closed  *atomic.Bool   // the reader has gone
}

// NewLog carves a log from r.
func NewLog(r *region.Region) *Log {
	return &Log{
		cells:   region.Carve[cell](r, logCells),
		tickets: &region.Carve[atomic.Uint64](r, 1)[0],
		read:    &region.Carve[atomic.Uint64](r, 1)[0],
		closed:  &region.Carve[atomic.Bool](r, 1)[0],
	}
}

// Append adds an event.
func (l *Log) Append(e *Event) {
	ticket := l.tickets.Add(1) - 1
	for ticket-l.read.Load() >= logCells {
		if l.closed.Load() {
			return
		}
		time.Sleep(100 * time.Microsecond)
	}
	c := &l.cells[ticket%logCells]
	c.event = *e
	c.turn.Store(ticket + 1)
}

// Read passes on the events that are ready, and returns their number.
func (l *Log) Read(consume func(*Event)) int {
	const batch = logCells / 8
	first := l.read.Load()
	n := 0
	for ; n < batch; n++ {
		ticket := first + uint64(n)
		c := &l.cells[ticket%logCells]
		if c.turn.Load() != ticket+1 {
			break
		}
		consume(&c.event)
	}
	l.read.Store(first + uint64(n))
	return n
}

// Skip passes over a cell that a killed writer took and never filled. It
// reports false if no cell is outstanding.
func (l *Log) Skip() bool {
	if l.read.Load() == l.tickets.Load() {
		return false
	}
	l.read.Add(1)
	return true
}

// Close tells writers that nobody reads any more.
func (l *Log) Close() { l.closed.Store(true) }
