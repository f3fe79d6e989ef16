// Package comm builds messages, communicators, barriers and collectives out of
// the MPB and its flags.
//
// One protocol carries everything. The sender puts a piece of the message in its
// own MPB and raises "sent" at the receiver; the receiver gets the piece and
// raises "ready" at the sender. Read link.go for those flags, transfer.go for
// the protocol, and then message.go, barrier.go and bcast.go for its uses.
//
// Programs use it through package rcce. Apart from Comm, Cart, Request and Op,
// what it exports is for the layers above.
package comm

import (
	"github.com/gorcce/gorcce/chip"
	"github.com/gorcce/gorcce/internal/hw/event"
	"github.com/gorcce/gorcce/internal/hw/spec"
	"github.com/gorcce/gorcce/mpb"
)

// Endpoint is one UE's end of all its messages. One goroutine uses it at a time.
type Endpoint struct {
	core   *chip.Core
	heap   *mpb.Heap
	layout spec.Layout
	rank   int
	world  *Comm

	// Separate flags, so that a receive never takes a collective's message.
	messages, collectives linkTable

	// The transfer buffer.
	busy     laneSet
	held     bool // no request may take a lane, because the buffer is about to change
	limit    int  // the offset that it stays below, whatever the heap leaves
	dirty    int  // the offset that it has been written up to
	reported int  // the size that events last gave
	parallel bool // UEs really run at once, so every long message is worth pipelining
	crowded  bool // UEs take turns on the host's CPUs
	segment  int  // how many bytes a reduction combines at a time

	queue

	// Kept for reuse, so that messages allocate nothing.
	sending, receiving Request
	out                outgoing
	in                 incoming
	peers              []*Link
	scratch            [3][]uint64

	broken error // a collective was left half done, so its flags are out of step
}

// NewEndpoint returns a UE's endpoint. Its transfer buffer is whatever heap leaves free.
func NewEndpoint(core *chip.Core, heap *mpb.Heap) *Endpoint {
	s := core.Spec()
	e := &Endpoint{
		core: core, heap: heap, layout: spec.LayoutFor(s.UEs), rank: core.Rank(),
		limit: s.MPBSize, parallel: !s.Sim && !s.Crowded(), crowded: s.Crowded(),
	}
	e.segment = (s.MPBSize - e.layout.Buffer) / 2
	e.messages = newLinkTable(core, e.layout.MessageFlags, false)
	e.collectives = newLinkTable(core, e.layout.CollectiveFlags, true)
	e.progress = e.moveRequests
	e.world = e.newComm(group{size: s.UEs})
	return e
}

// World returns the communicator of all UEs.
func (e *Endpoint) World() *Comm { return e.world }

// A laneSet has a bit for each lane of the transfer buffer. A blocking call with
// no open sends takes them all as one. Otherwise requests share all but the last,
// which is kept so that a collective can always proceed.
type laneSet uint8

const (
	allLanes     laneSet = 1<<spec.Lanes - 1
	reservedLane         = spec.Lanes - 1
)

// room is the part of the transfer buffer that one message has to itself.
type room struct {
	lanes              laneSet
	lane, offset, size int
}

func (e *Endpoint) wholeBuffer() room {
	size := min(e.heap.Floor(), e.limit) - e.layout.Buffer
	if size != e.reported {
		e.reported = size
		e.core.Emit(event.Event{Kind: event.Buffer, Addr: int64(e.layout.Buffer), Size: int64(size)})
	}
	return room{lanes: allLanes, offset: e.layout.Buffer, size: size}
}

func (e *Endpoint) laneRoom(lane int) room {
	size := wholeLines(e.wholeBuffer().size / spec.Lanes)
	return room{lanes: 1 << lane, lane: lane, offset: e.layout.Buffer + lane*size, size: size}
}

// requestRoom returns a lane for a request, if one is free.
func (e *Endpoint) requestRoom() (room, bool) {
	for lane := range reservedLane {
		if e.busy&(1<<lane) == 0 && !e.held {
			return e.laneRoom(lane), true
		}
	}
	return room{}, false
}

// collectiveRoom returns as much of the buffer as open sends cannot need.
func (e *Endpoint) collectiveRoom() room {
	if len(e.sends) == 0 {
		return e.wholeBuffer()
	}
	return e.laneRoom(reservedLane)
}

func wholeLines(size int) int { return size - size%chip.LineSize }

// Quiesce waits until no message of this UE is in its transfer buffer, and then
// calls change, which may allocate or free MPB space.
func (e *Endpoint) Quiesce(change func() error) error {
	e.held = true
	defer func() { e.held = false }()
	wait := chip.Wait{Peer: chip.Anyone, What: "to finish a receive, which frees the transfer buffer"}
	if err := e.core.Await(&wait, func() bool { return e.busy == 0 }); err != nil {
		return err
	}
	return change()
}

// LimitBuffer keeps the transfer buffer below an offset, as far as its smallest
// size allows, and wipes what messages have left above it. It is for C, where
// allocation does not synchronise, so a neighbour may write to space that this
// UE has yet to allocate. Call it from Quiesce.
func (e *Endpoint) LimitBuffer(offset int) {
	e.limit = max(wholeLines(offset), e.layout.Heap)
	if stale := min(e.dirty, e.heap.Floor()) - e.limit; stale > 0 {
		e.core.Put(chip.Address{UE: e.rank, Offset: e.limit}, make([]byte, stale), chip.Use{Library: true})
	}
	e.dirty = min(e.dirty, e.limit)
}
