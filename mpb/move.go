package mpb

import (
	"github.com/gorcce/gorcce/chip"
	"github.com/gorcce/gorcce/internal/base/fault"
	"github.com/gorcce/gorcce/internal/host/memory"
)

// Place is a byte of a block, in one UE's MPB.
type Place struct {
	UE     int
	Block  *Block
	Offset int // from the start of the block
}

// Put copies whole lines from private memory to an MPB. It tells nobody: follow
// it with a flag.
func (h *Heap) Put(to Place, src []byte) error {
	at, err := h.lines(to, len(src), fault.Target)
	if err != nil || len(src) == 0 {
		return err
	}
	h.core.Borrow(src, false)
	h.core.Sync()
	h.core.Put(at, src, chip.Use{})
	memory.Fence() // a program may signal by data alone, as the chip keeps accesses in order
	h.core.Notify(at.UE)
	return nil
}

// Get copies whole lines from an MPB to private memory.
func (h *Heap) Get(dst []byte, from Place) error {
	at, err := h.lines(from, len(dst), fault.Source)
	if err != nil || len(dst) == 0 {
		return err
	}
	h.core.Borrow(dst, true)
	h.core.Sync()
	h.core.Get(dst, at, chip.Use{})
	memory.Fence()
	return nil
}

// Copy moves whole lines from one MPB to another, through this core.
func (h *Heap) Copy(to, from Place, size int) error {
	target, err := h.lines(to, size, fault.Target)
	if err != nil {
		return err
	}
	source, err := h.lines(from, size, fault.Source)
	if err != nil {
		return err
	}
	if target.UE == source.UE && target.Offset < source.Offset+size && source.Offset < target.Offset+size {
		return h.core.Errorf(fault.DataOverlap, "%d bytes at offsets %d and %d of UE %d's MPB; use separate lines",
			size, source.Offset, target.Offset, target.UE)
	}
	h.core.Sync()
	var carried [16 * chip.LineSize]byte
	for done := 0; done < size; done += len(carried) {
		part := carried[:min(len(carried), size-done)]
		h.core.Get(part, chip.Address{UE: source.UE, Offset: source.Offset + done}, chip.Use{})
		h.core.Put(chip.Address{UE: target.UE, Offset: target.Offset + done}, part, chip.Use{})
	}
	memory.Fence()
	h.core.Notify(target.UE)
	return nil
}

// PutByte writes one byte atomically, as a flag is written.
func (h *Heap) PutByte(to Place, value byte) error {
	at, err := h.address(to, 1, fault.Target)
	if err != nil {
		return err
	}
	h.core.Sync()
	h.core.WriteFlag(h.core.FlagByte(at), 0xff, value)
	return nil
}

// GetByte reads one byte atomically, as a flag is read.
func (h *Heap) GetByte(from Place) (byte, error) {
	at, err := h.address(from, 1, fault.Source)
	if err != nil {
		return 0, err
	}
	return h.core.PollFlag(h.core.FlagByte(at), 0xff), nil
}

// lines checks a range of whole lines, and returns where it starts.
func (h *Heap) lines(p Place, size int, kind fault.Code) (chip.Address, error) {
	if size < 0 || size%chip.LineSize != 0 {
		return chip.Address{}, h.core.Errorf(fault.MessageLength, "%d bytes; an MPB is moved in lines, so use a multiple of %d", size, chip.LineSize)
	}
	at, err := h.address(p, size, kind)
	if err == nil && at.Offset%chip.LineSize != 0 {
		err = h.core.Errorf(fault.Alignment, "offset %d; use a multiple of %d", p.Offset, chip.LineSize)
	}
	return at, err
}

// address checks that size bytes at p lie in a live block.
func (h *Heap) address(p Place, size int, kind fault.Code) (chip.Address, error) {
	switch b := p.Block; {
	case b == nil || b.size == 0:
		return chip.Address{}, h.core.Errorf(kind, "the block was never allocated")
	case b.freed:
		h.noteUseAfterFree(b)
		return chip.Address{}, h.core.Errorf(kind, "the block at offset %d has been freed", b.offset)
	case p.Offset < 0 || p.Offset > b.size-size:
		return chip.Address{}, h.core.Errorf(kind, "%d bytes at offset %d do not fit in a block of %d", size, p.Offset, b.size)
	}
	return chip.Address{UE: p.UE, Offset: p.Block.offset + p.Offset}, h.core.CheckRank(p.UE)
}
