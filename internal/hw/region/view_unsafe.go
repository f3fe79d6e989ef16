package region

import (
	"errors"
	"fmt"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/unix"
)

// The casts in this file hold for types without pointers, which any bytes are a
// value of, and which the garbage collector never looks into.

// SizeOf returns the bytes in one T.
func SizeOf[T any]() int {
	var zero T
	return int(unsafe.Sizeof(zero))
}

// View returns the whole Ts in b, which must be aligned for T.
func View[T any](b []byte) []T {
	if len(b) == 0 || SizeOf[T]() == 0 {
		return nil
	}
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(b))), len(b)/SizeOf[T]())
}

// Bytes returns the memory of s.
func Bytes[T any](s []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), len(s)*SizeOf[T]())
}

// BytesOf returns the memory of *p.
func BytesOf[T any](p *T) []byte { return Bytes(unsafe.Slice(p, 1)) }

// Word returns the four bytes at b[off:] as an atomic. Mappings start on a page,
// so the word is aligned if off is a multiple of 4.
func Word(b []byte, off int) *atomic.Uint32 {
	return (*atomic.Uint32)(unsafe.Pointer((*[4]byte)(b[off:])))
}

// Address returns where b starts, for comparing slices.
func Address(b []byte) uintptr { return uintptr(unsafe.Pointer(unsafe.SliceData(b))) }

// blankOut replaces a mapping by private zero pages at the same addresses.
func blankOut(mem []byte) error {
	const flags = unix.MAP_FIXED | unix.MAP_PRIVATE | unix.MAP_ANON | unix.MAP_NORESERVE
	_, err := unix.MmapPtr(-1, 0, unsafe.Pointer(unsafe.SliceData(mem)), uintptr(len(mem)), unix.PROT_READ|unix.PROT_WRITE, flags)
	return err
}

// MapAt maps an extent at a chosen address, for as long as the process lives. It
// fails if something else is there.
func (r *Region) MapAt(e Extent, address uintptr) ([]byte, error) {
	// Without MAP_FIXED the address is a hint, which the kernel follows if it is free.
	hint := unsafe.Add(nil, address)
	at, err := unix.MmapPtr(int(r.file.Fd()), e.Offset, hint, uintptr(e.Size), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	if err != nil {
		return nil, fmt.Errorf("mapping shared memory at %#x: %w", address, err)
	}
	if at != hint {
		return nil, errors.Join(fmt.Errorf("the address %#x, where shared memory belongs, is taken", address), unix.MunmapPtr(at, uintptr(e.Size)))
	}
	return unsafe.Slice((*byte)(at), e.Size), nil
}
