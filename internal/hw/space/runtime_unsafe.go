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

// heapObject returns the object around an address, or a size of 0.
func heapObject(host uintptr) (base, size uintptr) {
	base, s, _ := findObject(host, 0, 0)
	if base == 0 {
		return 0, 0
	}
	return base, s[sizeField()]
}

// sizeField finds which word of a span is the size of its objects, by looking at
// two whose sizes are known.
var sizeField = sync.OnceValue(func() int {
	const small, large = 48, 1152   // both are size classes
	samples := make(chan []byte, 2) // which puts them on the heap
	samples <- make([]byte, small)
	samples <- make([]byte, large)
	a, b := <-samples, <-samples
	_, first, _ := findObject(uintptr(unsafe.Pointer(&a[0])), 0, 0)
	_, second, _ := findObject(uintptr(unsafe.Pointer(&b[0])), 0, 0)
	defer runtime.KeepAlive([][]byte{a, b})
	for i := range first {
		if first[i] == small && second[i] == large {
			return i
		}
	}
	panic("gorcce does not know the heap of " + runtime.Version())
})
