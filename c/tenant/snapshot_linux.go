package tenant

// #include "tenant.h"
import "C"

import (
	"errors"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/gorcce/gorcce/internal/host/pages"
)

// snapshot is all the writable memory of the tenants, from when their libraries were in
// place and no constructor had run: the variables of every file, the loaders' own
// memory, thread-locals and stacks. To restore it is much quicker than to load them again.
//
// What a run has mapped since, such as its heap, stays where it is. Nothing leads
// there any more, so the next run maps its own.
type snapshot struct {
	kept      []contents
	untouched []pages.Span // pages that the kernel can give anew: zeros, or those of a file
}

type contents struct {
	at    uintptr
	bytes []byte
}

// loadAll runs the loaders of the tenants, and takes a snapshot. Own is the memory that
// they have already. The rest is whatever has appeared in /proc/self/maps meanwhile.
func loadAll(states []C.gorcce_tenant, own []span) (*snapshot, error) {
	const forHost, forEach = 64 << 10, 16 << 10
	size := forHost + forEach*len(states)
	before, after := make([]byte, size), make([]byte, size)
	whole := C.gorcce_load_all(&states[0], C.int(len(states)), (*C.char)(pointerTo(before)), (*C.char)(pointerTo(after)), C.size_t(size))
	for i := range states {
		if s := &states[i]; whole == 0 || s.reason != C.STOP_LOADED || s.mapping_count > 0 {
			return nil, errors.New("the UEs' memory is not known")
		}
	}
	var tenants []pages.Span
	for _, s := range own {
		tenants = append(tenants, pages.Span{Start: s.start, End: s.end})
	}
	hosts := pages.Without(pages.Mapped(before, ""), pages.Sort(tenants))
	return takeSnapshot(pages.Without(pages.Mapped(after, "rw"), hosts))
}

func takeSnapshot(spans []pages.Span) (*snapshot, error) {
	untouched, err := pages.Untouched(spans)
	if err != nil {
		return nil, err
	}
	s := &snapshot{untouched: untouched}
	for _, part := range pages.Without(spans, untouched) {
		s.kept = append(s.kept, contents{part.Start, slices.Clone(span{part.Start, part.End}.bytes())})
	}
	if len(s.kept) == 0 {
		return nil, errors.New("the kernel does not say which pages have been written")
	}
	return s, nil
}

// discard is the first half of undoing a run. It needs the tenants to be stopped, and their pages to be mapped as they were.
func (s *snapshot) discard() error {
	for _, part := range s.untouched {
		if err := unix.Madvise(span{part.Start, part.End}.bytes(), syscall.MADV_DONTNEED); err != nil {
			return err
		}
	}
	return nil
}

// restore is the second.
func (s *snapshot) restore() {
	for _, c := range s.kept {
		copy(memory[byte](c.at, uintptr(len(c.bytes))), c.bytes)
	}
}
