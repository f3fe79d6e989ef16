package region

import (
	"fmt"

	"github.com/edsrzf/mmap-go"
)

// Extent is a stretch of the shared file. It means the same in every process,
// so UEs may send it to each other.
type Extent struct{ Offset, Size int64 }

// view is this process's mapping of an extent.
type view struct {
	mem   mmap.MMap
	users int
	lent  bool // the user's program may hold slices of it
}

// Reserve returns a fresh extent of zeros. It costs memory only where touched.
func (r *Region) Reserve(size int64) (Extent, error) {
	if size < 1 || size > fileSize {
		return Extent{}, fmt.Errorf("%d bytes of off-chip memory: the size must be from 1 to %d", size, int64(fileSize))
	}
	whole := roundUp(size, granule)
	end := r.head.end.Add(whole)
	if end > fileSize {
		return Extent{}, fmt.Errorf("a run may reserve %d bytes of off-chip memory in all", int64(fileSize))
	}
	return Extent{Offset: end - whole, Size: size}, nil
}

// Map makes an extent addressable until the matching Unmap, or Close. Set lend
// if the user's program gets to see the bytes.
func (r *Region) Map(e Extent, lend bool) ([]byte, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	v := r.views[e]
	if v == nil {
		mem, err := mmap.MapRegion(r.file, int(e.Size), mmap.RDWR, 0, e.Offset)
		if err != nil {
			return nil, fmt.Errorf("mapping %d bytes of off-chip memory: %w", e.Size, err)
		}
		v = &view{mem: mem}
		r.views[e] = v
	}
	v.users++
	v.lent = v.lent || lend
	return v.mem, nil
}

// Unmap undoes one Map.
func (r *Region) Unmap(e Extent) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	v := r.views[e]
	if v.users--; v.users > 0 {
		return nil
	}
	delete(r.views, e)
	return v.unmap()
}

// Discard gives an extent's memory back to the host.
func (r *Region) Discard(e Extent) error {
	return punchHole(r.file, e.Offset, roundUp(e.Size, granule))
}

// unmap lets go of the file. Nobody can tell when a program has dropped its
// last slice of mapped memory, so lent addresses become untouched private pages:
// they cost no memory, and a late access is harmless instead of fatal.
func (v *view) unmap() error {
	if v.lent {
		return blankOut(v.mem)
	}
	return v.mem.Unmap()
}
