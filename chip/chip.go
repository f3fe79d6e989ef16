// Package chip is the hardware: a mesh of cores, each with a message-passing
// buffer (MPB) and a test-and-set register, and memory off the chip.
//
// A Core is the library's only door to that shared state. Every access through
// it is priced under the virtual clock and reported as an event, so the layers
// above are the same code in every mode. Read core.go, then mpb.go and wait.go.
//
// Programs import package rcce, and need this one only for the mesh's geometry.
// Chip and Core are exported for the layers above.
package chip

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"sync/atomic"

	"github.com/gorcce/gorcce/internal/hw/event"
	"github.com/gorcce/gorcce/internal/hw/mesh"
	"github.com/gorcce/gorcce/internal/hw/region"
	"github.com/gorcce/gorcce/internal/hw/sched"
	"github.com/gorcce/gorcce/internal/hw/spec"
	"github.com/gorcce/gorcce/internal/hw/timing"
)

type (
	// Mesh is a grid of two-core tiles. It gives a core's tile, memory controller
	// and voltage domain, and the route between two tiles.
	Mesh = mesh.Mesh
	// Tile is a position in the mesh.
	Tile = mesh.Tile
	// CoreID is a place on the die: 0 to 47 on the SCC.
	CoreID = mesh.CoreID
)

const (
	// LineSize is the unit in which an MPB is read and written, in bytes.
	LineSize = spec.LineSize
	// Counters is the number of atomic counters that the SCC has off chip.
	Counters = 96
)

// Chip is one process's view of one emulated chip.
type Chip struct {
	spec   *spec.Spec
	region *region.Region
	texts  *event.Texts
	board  *sched.Board
	log    *event.Log    // nil if nobody listens
	model  *timing.Model // prices accesses, and knows each domain's clock

	mpbs      []byte // all MPBs, by rank
	stride    int    // from one MPB to the next
	registers []register
	counters  Window
	shared    *region.Extent
	stamps    []timing.Time // under the virtual clock: when each pair of MPB bits last changed
	spinners  spinners      // under -instrument
	unseen    *unseen
	attached  bool // another process has made it

	threads   []threads // by rank, if anybody listens
	sites     siteCache
	orderings orderings
}

// register is a core's test-and-set register, and the times at which its other
// belongings outside the MPB last changed.
type register struct {
	holder        atomic.Int32 // a rank plus one, or 0 if free
	freed, stored timing.Time
	_             [region.HostLine - 24]byte
}

// New makes a chip, after completing and checking its settings.
func New(s *spec.Spec) (*Chip, error) {
	if err := s.Complete(); err != nil {
		return nil, err
	}
	settings, err := json.Marshal(s)
	if err != nil {
		return nil, fmt.Errorf("storing the settings: %w", err)
	}
	const perUE, spare = 4 << 10, 4 << 20 // generous, since untouched room is free
	perMPB := strideFor(s)
	if s.Sim {
		perMPB += perMPB * stampsPerByte * region.SizeOf[timing.Time]()
	}
	r, err := region.Create(settings, event.TextBytes+event.LogBytes+sched.Bytes(s)+s.UEs*(perMPB+perUE)+spare)
	if err != nil {
		return nil, err
	}
	c := assemble(r, s, true)
	if *c.shared, err = r.Reserve(s.SharedSize); err != nil {
		return nil, errors.Join(err, r.Close())
	}
	return c, nil
}

// Attach opens the chip whose file this process has inherited.
func Attach(file *os.File) (*Chip, error) {
	r, settings, err := region.Attach(file)
	if err != nil {
		return nil, err
	}
	s := new(spec.Spec)
	if err := json.Unmarshal(settings, s); err != nil {
		return nil, errors.Join(fmt.Errorf("reading the settings: %w", err), r.Close())
	}
	return assemble(r, s, false), nil
}

// assemble carves the chip's parts. Changing the order changes region.Version.
func assemble(r *region.Region, s *spec.Spec, fresh bool) *Chip {
	c := &Chip{spec: s, region: r, attached: !fresh}
	c.shared = &region.Carve[region.Extent](r, 1)[0]
	c.texts = event.NewTexts(r)
	c.board = sched.NewBoard(r, s, c.texts, fresh)
	c.registers = region.Carve[register](r, s.UEs)
	c.counters = Window{Extent: region.Extent{Size: Counters * 8}, Bytes: region.Carve[byte](r, Counters*8)}
	c.stride = strideFor(s)
	c.mpbs = region.Carve[byte](r, s.UEs*c.stride)
	c.model = timing.New(r, *s.Timing, s.Mesh, s.Cores, s.ClockGHz)
	if s.Sim {
		c.stamps = region.Carve[timing.Time](r, s.UEs*c.stride*stampsPerByte)
	}
	c.unseen = &region.Carve[unseen](r, 1)[0]
	if s.Instrument {
		c.spinners = carveSpinners(r, s.UEs)
	}
	if s.Record {
		c.log, c.threads = event.NewLog(r), make([]threads, s.UEs)
	}
	return c
}

// besideBytes is the size of what Core.Beside returns.
const besideBytes = 4 * region.HostLine

// strideFor returns the room for one UE: its MPB, the same again for pieces that
// are kept apart, and what lies beside it. The odd line keeps the same offset of
// different MPBs out of one host cache set.
func strideFor(s *spec.Spec) int {
	return (2*s.MPBSize/region.HostLine+1)*region.HostLine + besideBytes
}

// Spec returns the run's settings, which must not be changed.
func (c *Chip) Spec() *spec.Spec { return c.spec }

// Region returns the memory that holds the chip.
func (c *Chip) Region() *region.Region { return c.region }

// Board returns the state of the UEs, for launchers and supervisors.
func (c *Chip) Board() *sched.Board { return c.board }

// Texts returns the strings that events and activities refer to.
func (c *Chip) Texts() *event.Texts { return c.texts }

// Log returns the run's events, or nil if they are not recorded.
func (c *Chip) Log() *event.Log { return c.log }

// Model returns the chip's timing model.
func (c *Chip) Model() *timing.Model { return c.model }

// Shared returns where the pool of off-chip shared memory lies in the region.
func (c *Chip) Shared() region.Extent { return *c.shared }

// MPB returns a UE's buffer as raw memory. Accesses to it bypass the door: they
// take no virtual time, make no event, and wake nobody.
func (c *Chip) MPB(rank int) []byte { return c.mpbs[rank*c.stride:][:c.spec.MPBSize:c.spec.MPBSize] }

// Close unmaps the chip. Every Core of this process must have been closed.
func (c *Chip) Close() error { return c.region.Close() }
