package comm

import "github.com/gorcce/gorcce/chip"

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
