package main

// #include "bridge.h"
// #include "RCCE_lib.h"
import "C"

import (
	"github.com/gorcce/gorcce/chip"
	"github.com/gorcce/gorcce/internal/base/fault"
	"github.com/gorcce/gorcce/internal/hw/region"
	"github.com/gorcce/gorcce/mpb"
)

// C programs name a place in any MPB by its address in their own.
var (
	ownMPB      []byte
	usable      *mpb.Block             // all that a program may touch
	blocks      = map[int]*mpb.Block{} // those allocated, by offset
	bufferLimit int                    // messages stay below this offset
)

// headroom is the clean space that is kept below the lowest allocation.
const headroom = 8 * chip.LineSize

// startMPB shows the MPBs to a program that uses them itself.
//
// Allocation does not synchronise, so a neighbour that is ahead may write to
// space that this UE has yet to allocate, and a new flag is expected to be clear.
// Such a program's messages therefore never touch the top half of the MPB, where
// allocation starts.
func startMPB() {
	ownMPB, usable = guest.Chip.MPB(self.Core().Rank()), self.Heap().Whole()
	if C.gorcce_show_mpb == nil {
		return
	}
	for rank := range self.Core().Size() {
		C.gorcce_show(C.int(rank), pointer(guest.Chip.MPB(rank)[usable.Offset():]), C.int(usable.Size()))
	}
	guest.Chip.Board().AllowRawStores()
	bufferLimit = self.Core().Spec().MPBSize / 2
	self.Endpoint().LimitBuffer(bufferLimit)
}

// allocate calls take, which takes MPB space, when no message is in the way.
func allocate(take func() error) error {
	return self.Endpoint().Quiesce(func() error {
		err := take()
		bufferLimit = min(bufferLimit, self.Heap().Floor()-headroom)
		self.Endpoint().LimitBuffer(bufferLimit)
		return err
	})
}

// offsetOf returns where p is in this UE's MPB, if it is in the usable part.
func offsetOf(p *C.uchar) (offset int, inside bool) {
	offset = int(addressOf(p) - region.Address(ownMPB))
	return offset, offset >= usable.Offset() && offset < usable.Offset()+usable.Size()
}

// placeOf returns the place in a UE's MPB that p stands for.
func placeOf(p *C.uchar, id C.int, ifOutside fault.Code) (mpb.Place, error) {
	offset, inside := offsetOf(p)
	if !inside {
		return mpb.Place{}, refuse(ifOutside, "the pointer is not into this UE's MPB; use one from RCCE_malloc")
	}
	return mpb.Place{UE: int(id), Block: usable, Offset: offset - usable.Offset()}, nil
}

func malloc(size int, take func(int) (*mpb.Block, error)) (p *C.uchar, granted int, err error) {
	err = allocate(func() error {
		b, err := take(size)
		if err == nil {
			blocks[b.Offset()] = b
			p, granted = pointer(ownMPB[b.Offset():]), b.Size()
		}
		return err
	})
	return p, granted, err
}

//export gorcceMalloc
func gorcceMalloc(at C.gorcce_site, size C.size_t) (p *C.uchar) {
	call("RCCE_malloc", at, func() (err error) {
		p, _, err = malloc(int(size), self.Heap().Alloc)
		return err
	})
	return p
}

//export gorcceMallocRequest
func gorcceMallocRequest(at C.gorcce_site, size C.size_t, granted *C.size_t) (p *C.uchar) {
	call("RCCE_malloc_request", at, func() (err error) {
		if err := needed(granted); err != nil {
			return err
		}
		var n int
		p, n, err = malloc(int(size), self.Heap().AllocUpTo)
		*granted = C.size_t(n)
		return err
	})
	return p
}

//export gorcceFree
func gorcceFree(at C.gorcce_site, p *C.uchar) {
	call("RCCE_free", at, func() error {
		if p == nil {
			return nil
		}
		offset, _ := offsetOf(p)
		return self.Endpoint().Quiesce(func() error { return self.Heap().Free(blocks[offset]) })
	})
}

//export gorccePut
func gorccePut(at C.gorcce_site, target, source *C.uchar, size, id C.int) C.int {
	return call("RCCE_put", at, func() error { return put(target, source, int(size), id) })
}

//export gorcceGet
func gorcceGet(at C.gorcce_site, target, source *C.uchar, size, id C.int) C.int {
	return call("RCCE_get", at, func() error { return get(target, source, int(size), id) })
}

func put(target, source *C.uchar, size int, id C.int) error {
	to, err := placeOf(target, id, fault.Target)
	if err != nil {
		return err
	}
	if _, inside := offsetOf(source); inside {
		from, _ := placeOf(source, C.RCCE_IAM, fault.Source)
		return self.Heap().Copy(to, from, size)
	}
	data, err := buffer(source, size, fault.Source)
	if err != nil {
		return err
	}
	return self.Heap().Put(to, data)
}

// lineGets counts the gets of one line, with which programs poll.
var lineGets uint

// yieldNowAndThen keeps a loop of gets from starving the UE that it waits for. Under
// the virtual clock, every get lets earlier UEs run.
func yieldNowAndThen(size int) {
	const getsPerYield = 64
	if size <= chip.LineSize && !self.Core().Spec().Sim {
		if lineGets++; lineGets%getsPerYield == 0 {
			self.Core().Poll()
			self.Core().Yield()
		}
	}
}

func get(target, source *C.uchar, size int, id C.int) error {
	yieldNowAndThen(size)
	from, err := placeOf(source, id, fault.Source)
	if err != nil {
		return err
	}
	if _, inside := offsetOf(target); inside {
		to, _ := placeOf(target, C.RCCE_IAM, fault.Target)
		return self.Heap().Copy(to, from, size)
	}
	data, err := buffer(target, size, fault.Target)
	if err != nil {
		return err
	}
	return self.Heap().Get(data, from)
}

//export gorccePutChar
func gorccePutChar(at C.gorcce_site, target, source *C.uchar, id C.int) C.int {
	return call("RCCE_put_char", at, func() error {
		to, err := placeOf(target, id, fault.Target)
		if err != nil {
			return err
		}
		data, err := buffer(source, 1, fault.Source)
		if err != nil {
			return err
		}
		return self.Heap().PutByte(to, data[0])
	})
}

//export gorcceGetChar
func gorcceGetChar(at C.gorcce_site, target, source *C.uchar, id C.int) C.int {
	return call("RCCE_get_char", at, func() error {
		data, err := buffer(target, 1, fault.Target)
		if err != nil {
			return err
		}
		from, err := placeOf(source, id, fault.Source)
		if err != nil {
			return err
		}
		value, err := self.Heap().GetByte(from)
		if err == nil {
			data[0] = value
		}
		return err
	})
}
