package region

import (
	"errors"
	"fmt"
	"unsafe"

	"golang.org/x/sys/unix"
)

// MapPrivateAt is MapAt for size zero bytes that no other process sees.
func MapPrivateAt(size int64, address uintptr) ([]byte, error) {
	hint := unsafe.Add(nil, address)
	at, err := unix.MmapPtr(-1, 0, hint, uintptr(size), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON|unix.MAP_NORESERVE)
	if err != nil {
		return nil, fmt.Errorf("mapping a cache of shared memory at %#x: %w", address, err)
	}
	if at != hint {
		return nil, errors.Join(fmt.Errorf("the address %#x, where shared memory belongs, is taken", address), unix.MunmapPtr(at, uintptr(size)))
	}
	return unsafe.Slice((*byte)(at), size), nil
}
