package comm

import (
	"github.com/gorcce/gorcce/internal/hw/region"
	"github.com/gorcce/gorcce/internal/lib/plain"
)

// The uses of an endpoint's scratch memory, which may all be needed at once.
const (
	forInput = iota
	forArrivals
	forResult
	scratchUses
)

// borrow returns size bytes that are aligned for any type, until the next borrow
// for the same use.
func (e *Endpoint) borrow(use, size int) []byte {
	if words := (size + 7) / 8; words > len(e.scratch[use]) {
		e.scratch[use] = make([]uint64, words)
	}
	return region.Bytes(e.scratch[use])[:size]
}

// detach returns src, or a copy if writing to dst would change it. That is all
// it takes for any call to work in place.
func (e *Endpoint) detach(src, dst []byte) []byte {
	if !plain.Overlap(src, dst) {
		return src
	}
	detached := e.borrow(forInput, len(src))
	copy(detached, src)
	return detached
}
