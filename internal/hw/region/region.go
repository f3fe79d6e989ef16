// Package region is the memory that the UEs of one chip share.
//
// It is one unnamed, sparse file. Children inherit it, and it vanishes with its
// last user, so nothing is left behind however a run ends.
//
//	| preamble | settings | carved state ... | extents ...                 |
//	 <------- mapped by everyone ----------> <- mapped by who needs them ->
//
// Processes map it at different addresses, so it holds offsets, never pointers.
package region

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"sync"
	"sync/atomic"

	"github.com/gorcce/gorcce/internal/host/futex"
	"github.com/gorcce/gorcce/internal/host/memory"
)

const (
	// Version changes whenever anything in the region moves or changes meaning.
	Version = 4

	// HostLine is the size of the host's cache lines, doubled because they are
	// fetched in pairs. Words that different UEs write are kept this far apart.
	HostLine = 128

	// Page is the unit in which package guard protects memory.
	Page = 4 << 10

	magic   = 0x6563_6372_6f67 // "gorcce"
	granule = 64 << 10         // a multiple of every host's page size
	maxSize = 1 << 46          // of the file, which is as long as what has been mapped
)

// ErrVersion means that the region was made by another version of gorcce.
var ErrVersion = errors.New("the program and rccerun were built from different versions of gorcce; rebuild the program")

// preamble starts the region. Its first three fields never move, so that any
// two versions can tell that they differ.
type preamble struct {
	magic, version uint64
	refusedBy      atomic.Uint64 // the version of a program that could not attach
	mapped         int64         // bytes that everyone maps
	settings       int64         // bytes of settings after the preamble
	end            atomic.Int64  // where the next extent starts
	id             uint64        // random, to tell this region from the host's others
}

// Region is one process's view of the shared file.
type Region struct {
	file    *os.File
	mem     []byte
	head    *preamble
	carved  int
	futexes futex.Table
	stock   *Stock // for Close

	mu     sync.Mutex
	views  map[Extent]*view
	placed [][]byte // at chosen addresses
}

// Create makes a region with room to carve size bytes, and stores the settings
// for those who attach.
func Create(settings []byte, size int, stock *Stock) (*Region, error) {
	mapped := roundUp(int64(2*HostLine+len(settings)+size), granule)
	r, err := blank(mapped, stock)
	if err != nil {
		return nil, err
	}
	r.head.magic, r.head.version = magic, Version
	r.head.mapped, r.head.settings = mapped, int64(len(settings))
	r.head.end.Store(mapped)
	r.head.id = rand.Uint64()
	r.futexes = futex.NewTable(r.mem, r.head.id)
	copy(Carve[byte](r, len(settings)), settings)
	return r, nil
}

// blank returns a region of zeros.
func blank(size int64, stock *Stock) (*Region, error) {
	if kept, found := stock.take(func(s spare) bool { return int64(len(s.mem)) == size && memory.Clear(s.file, s.mem) }); found {
		return kept.region(), nil
	}
	file, err := memory.NewFile()
	if err != nil {
		return nil, fmt.Errorf("creating the chip's memory: %w", err)
	}
	r, err := mapFile(file, size)
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return r, nil
}

// Attach maps a region that another process created, and returns its settings.
func Attach(file *os.File, stock *Stock) (*Region, []byte, error) {
	r, err := open(file, stock)
	if err != nil {
		return nil, nil, err
	}
	r.futexes = futex.NewTable(r.mem, r.head.id)
	return r, Carve[byte](r, int(r.head.settings)), nil
}

func open(file *os.File, stock *Stock) (*Region, error) {
	if kept, found := stock.take(func(s spare) bool { return s.is(file) }); found {
		return kept.region(), file.Close()
	}
	size, err := checkPreamble(file)
	if err != nil {
		return nil, err
	}
	return mapFile(file, size)
}

// checkPreamble returns how many bytes to map, if the file is a region of our version.
// It maps the preamble, since on Windows a read need not see what is in a mapping.
func checkPreamble(file *os.File) (size int64, err error) {
	notAChip := errors.New("the chip's descriptor is closed or replaced; a wrapper script must leave inherited descriptors open")
	if info, err := file.Stat(); err != nil || info.Size() < granule {
		return 0, notAChip
	}
	mem, err := memory.Map(file, 0, granule)
	if err != nil {
		return 0, notAChip
	}
	switch head := &View[preamble](mem)[0]; {
	case head.magic != magic:
		err = notAChip
	case head.version != Version:
		head.refusedBy.Store(Version)
		err = ErrVersion
	default:
		size = head.mapped
	}
	return size, errors.Join(err, memory.Unmap(mem))
}

func mapFile(file *os.File, size int64) (*Region, error) {
	mem, err := mapExtent(file, Extent{Size: size})
	if err != nil {
		return nil, fmt.Errorf("mapping the chip's memory: %w", err)
	}
	return spare{file, mem}.region(), nil
}

// Carve takes the next n values of T, which start as zero. Every process makes
// the same calls in the same order, and so gets the same bytes.
func Carve[T any](r *Region, n int) []T {
	start := r.carved
	end := start + n*SizeOf[T]()
	r.carved = int(roundUp(int64(end), HostLine))
	return View[T](r.mem[start:end:end])
}

// CarvePages takes size bytes that share no Page with anything else.
func CarvePages(r *Region, size int) []byte {
	r.carved = int(roundUp(int64(r.carved), Page))
	return Carve[byte](r, int(roundUp(int64(size), Page)))[:size:size]
}

// Futexes is for sleeping on words that have been carved.
func (r *Region) Futexes() futex.Table { return r.futexes }

// File returns the file that a child process must inherit.
func (r *Region) File() *os.File { return r.file }

// RefusedBy returns the layout version of a program that could not attach, or 0.
func (r *Region) RefusedBy() int { return int(r.head.refusedBy.Load()) }

// Close unmaps the region. Nothing carved from it may be used afterwards.
func (r *Region) Close() error {
	r.futexes.Close()
	var err error
	for _, v := range r.views {
		err = errors.Join(err, v.unmap())
	}
	for _, mem := range r.placed {
		err = errors.Join(err, memory.UnmapAt(mem))
	}
	return errors.Join(err, r.stock.put(spare{r.file, r.mem}))
}

func roundUp(n, unit int64) int64 { return (n + unit - 1) / unit * unit }
