package space

import (
	"runtime"
	"sync"
	"unsafe"
)

// This file is all that the package takes from the inside of Go's runtime.

// Goroutine is the start of the runtime's record of one: the bounds of its stack.
// cgo relies on that layout too. The pointer names the goroutine until it ends.
type Goroutine struct{ low, high uintptr }

// span is the runtime's record of some pages that hold objects of one size.
type span [16]uintptr

// findObject returns the start of the heap object around p, or 0. The runtime has
// promised to keep it, for the programs that use it: see go.dev/issue/67401.
//
//go:linkname findObject runtime.findObject
func findObject(p, _, _ uintptr) (base uintptr, s *span, index uintptr)

// heapObject returns the object around an address, or a size of 0. packed says that
// it may be several: Go puts small ones that have no pointers together, as they come.
func heapObject(host uintptr) (base, size uintptr, packed bool) {
	base, s, _ := findObject(host, 0, 0)
	if base == 0 {
		return 0, 0, false
	}
	l := spanLayout()
	return base, s[l.size], s.bytes()[l.class] == packedClass
}

func (s *span) bytes() *[unsafe.Sizeof(span{})]byte {
	return (*[unsafe.Sizeof(span{})]byte)(unsafe.Pointer(s))
}

// layout is which word of a span is the size of its objects, and which byte their class.
type layout struct{ size, class int }

// A class is twice the number of the size among 8, 16, 24, 32, 48 and so on, and one
// more for objects without pointers.
const packedClass = 2*2 + 1

// spanLayout finds the two by looking at objects that it knows.
var spanLayout = sync.OnceValue(func() layout {
	samples := make(chan unsafe.Pointer, 3) // which puts them on the heap
	sample := func(p unsafe.Pointer) *span {
		samples <- p
		_, s, _ := findObject(uintptr(p), 0, 0)
		return s
	}
	defer runtime.KeepAlive(samples)
	a, b, c := sample(unsafe.Pointer(new([16]byte))), sample(unsafe.Pointer(new([2]*byte))), sample(unsafe.Pointer(new([48]byte)))
	l := layout{-1, -1}
	for i := range a {
		if l.size < 0 && a[i] == 16 && b[i] == 16 && c[i] == 48 {
			l.size = i
		}
	}
	for i := range max(l.size, 0) * int(unsafe.Sizeof(a[0])) { // the last that fits, since counts and addresses come first
		if a.bytes()[i] == packedClass && b.bytes()[i] == 2*2 && c.bytes()[i] == 2*5+1 {
			l.class = i
		}
	}
	if l.class < 0 {
		panic("gorcce does not know the heap of " + runtime.Version())
	}
	return l
})
