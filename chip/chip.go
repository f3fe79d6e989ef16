package chip

import (
	"cmp"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/gorcce/gorcce/internal/base/fault"
	"github.com/gorcce/gorcce/internal/host/race"
	"github.com/gorcce/gorcce/internal/hw/mesh"
	"github.com/gorcce/gorcce/internal/hw/region"
	"github.com/gorcce/gorcce/internal/hw/spec"
)

type (
	// Mesh is a grid of tiles, each with two cores. Cores are numbered along X first.
	// It is a struct with these fields and methods:
	//
	//	Width, Height int               // in tiles: 6 and 4 on the SCC
	//
	//	Cores() int                     // how many it has
	//	Tile(c CoreID) Tile             // the tile that holds a core
	//	Hops(from, to Tile) int         // the number of links between two tiles
	//	Route(from, to Tile) []Tile     // the tiles that a packet visits, both ends included
	//	Controller(c CoreID) Tile       // the tile whose memory controller serves a core, of the SCC's four
	//	Domain(c CoreID) int            // the index of a core's voltage domain
	//	Domains() int                   // how many of those it has
	//	String() string                 // as in "6x4"
	Mesh = mesh.Mesh
	// Tile is a position in the mesh: a struct with the int fields X and Y, which count from 0.
	Tile = mesh.Tile
	// CoreID is a place on the die, and an int: 0 to 47 on the SCC.
	CoreID = mesh.CoreID
)

const (
	// LineSize is the unit in which an MPB is read and written, in bytes.
	LineSize = spec.LineSize
	// Counters is the number of atomic counters that the SCC has off chip.
	Counters = 96
	// settingsSize is the bytes of a core's other registers: a word for each, and for each entry of its lookup table.
	settingsSize = (4 + 256) * WordSize
)

// Config describes a chip. The zero value is the SCC, with all 48 cores running.
type Config struct {
	Mesh    Mesh     // default 6 by 4 tiles
	MPBSize int      // bytes for each core, in whole lines; default 8192
	Cores   []CoreID // those that run the program; default all. An idle core has an MPB too
}

// Chip is one emulated chip. Many can run side by side.
type Chip struct {
	config Config
	memory *region.Region

	mpbs      []byte // all MPBs, by core
	stride    int    // from one MPB to the next
	registers []register
	counters  Window
	settings  []Window // by core

	// The scheduler numbers the running cores from 0, by rank. Whoever waits for a change
	// in an idle core's parts is woken as if they were those of rank 0.
	ranks []int32 // by core
	order race.Order

	standalone bool       // New has made it, so there are no UEs above its cores
	inUse      sync.Mutex // by Run or Close
	gone       error      // why it has no parts any more
}

// register is a core's test-and-set register.
type register struct {
	holder atomic.Int32 // a rank plus one, or 0 if free
	_      [region.HostLine - 4]byte
}

// New makes a chip whose memory is all zero. Close it after use.
func New(config Config) (*Chip, error) {
	if err := config.complete(); err != nil {
		return nil, fmt.Errorf("%w: %w", fault.Config, err)
	}
	memory, err := region.Create(nil, config.Bytes(), nil)
	if err != nil {
		return nil, err
	}
	c := Carve(memory, config)
	c.standalone = true
	return c, nil
}

// complete fills in the defaults, and checks the result.
func (c *Config) complete() (err error) {
	c.Mesh, c.MPBSize = cmp.Or(c.Mesh, mesh.SCC()), cmp.Or(c.MPBSize, spec.DefaultMPBSize)
	if err = cmp.Or(mesh.Validate(c.Mesh), spec.CheckMPB(c.MPBSize)); err == nil {
		c.Cores, err = mesh.Choose(c.Mesh, c.Cores, c.Mesh.Cores())
	}
	return err
}

// stride has an odd line, which keeps the same offset of different MPBs out of one host cache set.
func (c Config) stride() int { return (c.MPBSize/region.HostLine + 1) * region.HostLine }

// Bytes returns the host memory that a chip may come to take, if Mesh and MPBSize are set.
func (c Config) Bytes() int {
	return c.Mesh.Cores()*(c.stride()+region.HostLine+settingsSize) + Counters*WordSize + 3*region.Page
}

// Carve is New for the emulator's launchers. It lays a chip with a complete and valid
// config over memory that several processes may share.
func Carve(memory *region.Region, config Config) *Chip {
	cores := config.Mesh.Cores()
	c := &Chip{config: config, memory: memory, stride: config.stride(), ranks: make([]int32, cores)}
	c.registers = region.Carve[register](memory, cores)
	c.counters = Window{Owner: config.Cores[0], Extent: region.Extent{Size: Counters * WordSize}, Bytes: region.Carve[byte](memory, Counters*WordSize)}
	all := Window{Extent: region.Extent{Offset: c.counters.Extent.Size}, Bytes: region.Carve[byte](memory, cores*settingsSize)}
	for core := range CoreID(cores) {
		c.settings = append(c.settings, all.Part(core, int64(core)*settingsSize, settingsSize))
		c.settings[core].InTile = true
	}
	c.mpbs = region.CarvePages(memory, cores*c.stride)
	for rank, core := range config.Cores {
		c.ranks[core] = int32(rank)
	}
	return c
}

// Config returns the chip's description, with the defaults filled in. Do not change its Cores.
func (c *Chip) Config() Config { return c.config }

// MPB returns a copy of a core's buffer, to look at after a run. It is nil if there is no such
// core, or after Close. Only a chip from Carve gives the memory itself.
func (c *Chip) MPB(of CoreID) []byte {
	if c.Check(Address{Core: of}, 0) != nil {
		return nil
	}
	mpb := c.mpbs[int(of)*c.stride:][:c.config.MPBSize:c.config.MPBSize]
	if c.standalone {
		return slices.Clone(mpb) // it may be kept for longer than the chip
	}
	return mpb
}

// MPBs gives the emulator's layers all buffers as raw memory, which lasts until Close. Core n's starts
// at n times stride. An access to it takes no virtual time, makes no event, and wakes nobody.
func (c *Chip) MPBs() (all []byte, stride int) { return c.mpbs, c.stride }

// Check refuses a range that does not lie in one of the chip's MPBs.
func (c *Chip) Check(at Address, size int) error {
	switch {
	case at.Core < 0 || int(at.Core) >= len(c.registers):
		if c.gone != nil {
			return c.gone
		}
		return &fault.Worded{Code: fault.ID, Text: fmt.Sprintf("there is no core %d; they run from 0 to %d", at.Core, len(c.registers)-1)}
	case at.Offset < 0 || size > c.config.MPBSize-at.Offset:
		return fault.Errorf(fault.Argument, "%d bytes at offset %d do not fit in an MPB of %d", size, at.Offset, c.config.MPBSize)
	}
	return nil
}

// Close gives the chip's memory back. It fails during a Run, and so does any use after it.
func (c *Chip) Close() error {
	if err := c.use(); err != nil {
		return err
	}
	defer c.inUse.Unlock()
	c.mpbs, c.registers, c.gone = nil, nil, fault.Errorf(fault.Argument, "the chip is closed; make another with New")
	return c.memory.Close()
}

// use takes inUse, unless the chip is running or closed.
func (c *Chip) use() error {
	if !c.inUse.TryLock() {
		return fault.Errorf(fault.Argument, "the chip is running; wait until Run has returned")
	}
	if c.gone != nil {
		c.inUse.Unlock()
	}
	return c.gone
}
