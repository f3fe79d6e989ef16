package region

import (
	"errors"
	"os"
	"slices"
	"sync"

	"github.com/gorcce/gorcce/internal/host/memory"
)

// Stock keeps the files of regions that have been closed, with their pages mapped. A search makes thousands
// of short runs, and to get fresh pages for each takes much longer than to clear the old ones. A nil Stock keeps nothing.
type Stock struct {
	mu     sync.Mutex
	spares []spare
}

type spare struct {
	file *os.File
	mem  []byte
}

func (s spare) close() error { return errors.Join(memory.Unmap(s.mem), s.file.Close()) }

func (s spare) is(file *os.File) bool {
	own, _ := s.file.Stat()
	other, _ := file.Stat()
	return os.SameFile(own, other) // which neither is if it cannot be read
}

func (s spare) region() *Region {
	r := &Region{file: s.file, mem: s.mem, views: map[Extent]*view{}}
	r.head = &Carve[preamble](r, 1)[0]
	return r
}

// KeepIn has Close leave the region's file in a stock. No other process may use it any more.
func (r *Region) KeepIn(s *Stock) { r.stock = s }

func (s *Stock) put(kept spare) error {
	if s == nil {
		return kept.close()
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.spares = append(s.spares, kept)
	return nil
}

// take returns the latest spare if it fits, and otherwise closes it.
func (s *Stock) take(fits func(spare) bool) (_ spare, found bool) {
	if s == nil {
		return spare{}, false
	}
	s.mu.Lock()
	if len(s.spares) == 0 {
		s.mu.Unlock()
		return spare{}, false
	}
	last := len(s.spares) - 1
	latest := s.spares[last]
	s.spares = slices.Delete(s.spares, last, last+1)
	s.mu.Unlock()
	if found = fits(latest); !found {
		_ = latest.close() // its run is long over
	}
	return latest, found
}

// Close frees what the stock has.
func (s *Stock) Close() {
	for _, kept := range s.spares {
		_ = kept.close() // likewise
	}
}
