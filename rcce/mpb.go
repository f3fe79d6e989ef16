package rcce

import (
	"fmt"

	"github.com/gorcce/gorcce/chip"
	"github.com/gorcce/gorcce/comm"
	"github.com/gorcce/gorcce/internal/hw/region"
	"github.com/gorcce/gorcce/mpb"
)

// LineSize is the unit in which an MPB is read and written, in bytes.
const LineSize = chip.LineSize

// Block is the same range of lines in every UE's MPB. Its methods are:
//
//	Offset() int   where it starts in each MPB
//	Size() int     its length in bytes
type Block = mpb.Block

// Malloc takes size bytes, a multiple of LineSize, of every MPB, and clears them.
// All UEs must call it together. What the program takes, messages cannot use.
func (ue *UE) Malloc(size int) (*Block, error) {
	return ue.malloc("Malloc", size, ue.unit().Heap().Alloc)
}

// MallocUpTo is Malloc for as much of size as is free: it rounds size up to whole
// lines, and halves it until it fits.
func (ue *UE) MallocUpTo(size int) (*Block, error) {
	return ue.malloc("MallocUpTo", size, ue.unit().Heap().AllocUpTo)
}

func (ue *UE) malloc(call string, size int, alloc func(int) (*Block, error)) (*Block, error) {
	heap := ue.unit().Heap()
	var b *Block
	err := ue.allocate(call, fmt.Sprintf("calls %s(%d)", call, size), func() (err error) {
		if b, err = alloc(size); err == nil {
			heap.Clear(b)
		}
		return err
	}, func() error { return heap.Free(b) })
	if err != nil {
		return nil, err
	}
	return b, nil
}

// allocate takes MPB space on all UEs together. Each clears its own copy in take,
// so none may go on, and write to another's, until all have.
func (ue *UE) allocate(call, doing string, take, undo func() error) error {
	return ue.do(call, func() error {
		taken := ue.endpoint().Quiesce(take)
		err := comm.Agree(ue.World(), doing)
		if err == nil {
			return taken
		}
		if taken == nil {
			_ = ue.endpoint().Quiesce(undo) // the disagreement is the error to report
		}
		return err
	})
}

// release gives MPB space back on all UEs together. None may reuse it for
// messages until all have stopped writing to it.
func (ue *UE) release(call, doing string, give func() error) error {
	return ue.do(call, func() error {
		if err := comm.Agree(ue.World(), doing); err != nil {
			return err
		}
		return ue.endpoint().Quiesce(give)
	})
}

// Free gives a block back. All UEs must call it together.
func (ue *UE) Free(b *Block) error {
	doing := "frees a nil block"
	if b != nil {
		doing = fmt.Sprintf("frees the block at offset %d", b.Offset())
	}
	return ue.release("Free", doing, func() error { return ue.unit().Heap().Free(b) })
}

// Put copies src to an offset of a block, in target's MPB. The offset and the
// length are in bytes, and must be whole lines. It tells nobody: follow it with a flag.
func Put[T any](ue *UE, b *Block, offset int, src []T, target int) error {
	if err := enter[T](ue, "Put"); err != nil {
		return err
	}
	defer ue.core().Leave()
	return ue.unit().Heap().Put(mpb.Place{UE: target, Block: b, Offset: offset}, region.Bytes(src))
}

// Get fills dst from an offset of a block, in source's MPB, under the rules of Put.
func Get[T any](ue *UE, dst []T, b *Block, offset, source int) error {
	if err := enter[T](ue, "Get"); err != nil {
		return err
	}
	defer ue.core().Leave()
	return ue.unit().Heap().Get(region.Bytes(dst), mpb.Place{UE: source, Block: b, Offset: offset})
}

// Place is a byte of a block, in one UE's MPB.
type Place = mpb.Place

// Copy moves size bytes, in whole lines, from one MPB to another. The two ranges
// must not overlap.
func (ue *UE) Copy(to, from Place, size int) error {
	return ue.do("Copy", func() error { return ue.unit().Heap().Copy(to, from, size) })
}

// PutByte writes one byte of a block in target's MPB, atomically.
func (ue *UE) PutByte(b *Block, offset int, value byte, target int) error {
	return ue.do("PutByte", func() error { return ue.unit().Heap().PutByte(Place{UE: target, Block: b, Offset: offset}, value) })
}

// GetByte reads one byte of a block in source's MPB, atomically.
func (ue *UE) GetByte(b *Block, offset, source int) (value byte, err error) {
	err = ue.do("GetByte", func() (err error) {
		value, err = ue.unit().Heap().GetByte(Place{UE: source, Block: b, Offset: offset})
		return err
	})
	return value, err
}
