package mpb

import "github.com/gorcce/gorcce/chip"

// The transfer buffer is the part of a UE's MPB that its messages leave through:
// all that lies between the library's flags and the program's lowest block.

// Buffer returns where the transfer buffer is now.
func (h *Heap) Buffer() (offset, size int) { return h.buffer.Offset, h.buffer.Size }

// Stage puts a piece of a message in this UE's own MPB.
func (h *Heap) Stage(offset int, piece []byte, use chip.Use) {
	h.core.Put(chip.Address{UE: h.core.Rank(), Offset: offset}, piece, use)
}

// Fetch gets a piece that its sender has staged.
func (h *Heap) Fetch(piece []byte, sender, offset int, use chip.Use) {
	if len(piece) > 0 {
		h.core.Get(piece, chip.Address{UE: sender, Offset: offset}, use)
	}
}

// fitBuffer follows each change of the heap.
func (h *Heap) fitBuffer() {
	h.buffer.Offset, h.buffer.Size = h.layout.Buffer, max(h.Floor(), h.layout.Heap)-h.layout.Buffer
	if h.apart {
		h.buffer.Offset += h.core.Spec().MPBSize
	}
}
