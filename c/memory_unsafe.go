package main

// #include "bridge.h"
import "C"

import (
	"unsafe"

	"github.com/gorcce/gorcce/internal/base/fault"
)

// The pointers here are to C's memory or to the mapped chip, never to Go's heap,
// so they may be kept, compared and handed back.

// maxLength is more than any address space holds.
const maxLength = 1 << 47

// buffer returns the program's size bytes at p. A NULL gets the code ifNull.
func buffer[T C.char | C.uchar](p *T, size int, ifNull fault.Code) ([]byte, error) {
	switch {
	case size < 0 || size > maxLength:
		return nil, refuse(fault.MessageLength, "%d bytes; a length must be from 0 to the size of its buffer", size)
	case p == nil && size > 0:
		return nil, refuse(ifNull, "the buffer is NULL")
	}
	return unsafe.Slice((*byte)(unsafe.Pointer(p)), size), nil
}

// pointer returns where mem starts, for the program.
func pointer(mem []byte) *C.uchar { return (*C.uchar)(unsafe.Pointer(unsafe.SliceData(mem))) }

// addressOf returns p as a number.
func addressOf[T any](p *T) uintptr { return uintptr(unsafe.Pointer(p)) }
