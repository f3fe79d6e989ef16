package comm

import (
	"github.com/gorcce/gorcce/chip"
	"github.com/gorcce/gorcce/internal/lib/plain"
)

// The library uses nothing in this file. It is kept for programs that do.

// LimitBuffer keeps the transfer buffer below an offset, as far as its smallest
// size allows, and wipes what messages may have left above it. Call it from Quiesce.
//
// Deprecated: mpb.Heap.Widen keeps messages out of the program's way at no cost in room.
func (e *Endpoint) LimitBuffer(offset int) {
	end := max(wholeLines(offset), e.layout.Heap)
	e.limit = end - e.layout.Buffer
	if stale := min(e.layout.Buffer+e.reported, e.heap.Floor()) - end; stale > 0 {
		e.core.Put(chip.Address{UE: e.rank, Offset: end}, make([]byte, stale), chip.Use{Library: true})
		e.reportBuffer(e.limit)
	}
}

// Between makes a point-to-point call that names its peer by communicator rank.
// It passes f the bytes of buf, and the peer's world rank.
//
// Deprecated: use SendTo or RecvFrom.
func Between[T any](c *Comm, call string, buf []T, rank int, f func(e *Endpoint, data []byte, peer int) error) error {
	if err := c.enter(call); err != nil {
		return err
	}
	defer c.e.core.Leave()
	data, err := plain.Bytes(c.e.core, buf)
	if err == nil && rank != NoRank {
		err = c.checkRank(rank)
	}
	if err != nil {
		return err
	}
	return f(c.e, data, c.WorldRank(rank))
}

// SendRecv is Exchange with no options.
//
// Deprecated: use Exchange.
func (e *Endpoint) SendRecv(out []byte, dest int, in []byte, source int) error {
	return e.Exchange(out, dest, in, source, Options{})
}
