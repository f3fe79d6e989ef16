package timing

import (
	"github.com/gorcce/gorcce/internal/hw/mesh"
	"github.com/gorcce/gorcce/internal/hw/region"
)

const lineSize = 32 // SCC: bytes that cross the mesh in one access

// Model prices primitives for the UEs of one chip. Each method takes the rank
// that acts and its clock, and returns the time that the action takes. Only the
// UE whose turn it is may call them.
type Model struct {
	params Params
	places []place // by rank
	start  Power
	tiles  []int                  // how many each domain has
	clocks [MaxDivider + 1]period // by divider; 0 stands for the starting clock

	router, dram, dramBusy Time // there and back through a router; a line at a controller

	// In the region.
	mpbs, controllers []queue // by tile
	domains           []domain
	regulator         *regulator
}

// place is where a UE is.
type place struct {
	tile, controller mesh.Tile
	mpb, memory      *queue
	domain           *domain
}

// New carves a model's shared state from r. clockGHz is the cores' starting
// clock, or 0 for the one in the parameters.
func New(r *region.Region, p Params, grid mesh.Mesh, cores []mesh.CoreID, clockGHz float64) *Model {
	m := &Model{
		params:      p,
		places:      make([]place, len(cores)),
		tiles:       make([]int, grid.Domains()),
		router:      periodOf(p.MeshMHz).times(2 * p.RouterMeshCycles),
		dram:        periodOf(p.DRAMMHz).times(p.MemoryDRAMCycles),
		dramBusy:    periodOf(p.DRAMMHz).times(p.MemoryBusyDRAMCycles),
		mpbs:        region.Carve[queue](r, grid.Width*grid.Height),
		controllers: region.Carve[queue](r, grid.Width*grid.Height),
		domains:     region.Carve[domain](r, grid.Domains()),
		regulator:   &region.Carve[regulator](r, 1)[0],
	}
	m.setClocks(clockGHz)
	for core := 0; core < grid.Cores(); core += mesh.CoresPerTile {
		m.tiles[grid.Domain(mesh.CoreID(core))]++
	}
	for rank, core := range cores {
		tile, controller := grid.Tile(core), grid.Controller(core)
		m.places[rank] = place{
			tile: tile, mpb: &m.mpbs[tile.Y*grid.Width+tile.X],
			controller: controller, memory: &m.controllers[controller.Y*grid.Width+controller.X],
			domain: &m.domains[grid.Domain(core)],
		}
	}
	return m
}

// clock returns a UE's present cycle.
func (m *Model) clock(rank int) period { return m.clocks[m.places[rank].domain.divider.Load()] }

// Cycles prices n cycles of a UE's own clock, as it is now.
func (m *Model) Cycles(rank int, _ Time, n int64) Time {
	return Time(min(float64(n)*float64(m.clock(rank))/1000, float64(Never)))
}

// Call prices the software overhead of one library call.
func (m *Model) Call(rank int, _ Time) Time { return m.clock(rank).times(m.params.CallCycles) }

// Poll prices a test that finds nothing, or a reading of the clock.
func (m *Model) Poll(rank int, now Time) Time { return m.FlagRead(rank, now, rank) }

// FlagWrite prices writing a flag in owner's MPB.
func (m *Model) FlagWrite(rank int, now Time, owner int) Time {
	return m.touch(rank, now, owner, m.params.FlagWriteCycles)
}

// FlagRead prices reading a flag in owner's MPB.
func (m *Model) FlagRead(rank int, now Time, owner int) Time {
	return m.touch(rank, now, owner, m.params.FlagReadCycles)
}

// Lock prices an access to owner's test-and-set register, which lies beside its MPB.
func (m *Model) Lock(rank int, now Time, owner int) Time { return m.touch(rank, now, owner, 0) }

// touch prices one line of owner's MPB, and the software around it.
func (m *Model) touch(rank int, now Time, owner, software int) Time {
	alone := m.clock(rank).times(software+m.params.MPBCycles) + m.trip(rank, m.places[owner].tile)
	return alone + m.places[owner].mpb.join(rank, len(m.places)-1, now, 1, m.mpbBusy(owner))
}

// Put prices copying bytes from private memory to owner's MPB. footprint is the
// size of the whole message, which decides the cache level that it sits in.
func (m *Model) Put(rank int, now Time, owner, bytes, footprint int) Time {
	return m.copyMPB(rank, now, owner, bytes, footprint, 1)
}

// Get prices copying bytes from owner's MPB to private memory. A line that is
// not cached moves twice: a write miss allocates nothing, so a fast copy fetches
// the line first, and the cache later writes it back.
func (m *Model) Get(rank int, now Time, owner, bytes, footprint int) Time {
	return m.copyMPB(rank, now, owner, bytes, footprint, 2)
}

func (m *Model) copyMPB(rank int, now Time, owner, bytes, footprint, moves int) Time {
	there := &m.places[owner]
	line := m.clock(rank).times(m.params.MPBCycles) + m.trip(rank, there.tile)
	return m.copyLines(rank, now, end{there.mpb, line, m.mpbBusy(owner)}, bytes, footprint, moves)
}

// OffChip prices moving bytes to or from the off-chip memory nearest to owner.
func (m *Model) OffChip(rank int, now Time, owner, bytes int) Time {
	return m.copyLines(rank, now, m.memory(rank, owner), bytes, bytes, 1)
}

// end is where a copy's lines come from or go to.
type end struct {
	queue      *queue
	line, busy Time // what a line takes with nobody else there, and how much of that is at the queue
}

// memory is the off-chip memory that serves owner, as seen from rank.
func (m *Model) memory(rank, owner int) end {
	there := &m.places[owner]
	inTile := m.clock(rank).times(m.params.MemoryCycles + m.params.MemoryExtraCycles)
	return end{there.memory, inTile + m.trip(rank, there.controller) + m.dram, m.dramBusy}
}

// copyLines prices a copy between private memory and somewhere else. The core
// stalls on each access, so the lines' times add up.
func (m *Model) copyLines(rank int, now Time, far end, bytes, footprint, moves int) Time {
	p, clock := &m.params, m.clock(rank)
	lines := (bytes + lineSize - 1) / lineSize
	took := repeat(clock.times(p.CopyLineCycles)+far.line, lines)
	crowded := m.queued(rank, now, far, lines)

	// The MPB's lines pass through L1 too, so a message as large as L1 finds none
	// of itself there. L2 is indexed by physical address, so some of its sets
	// overflow well before it is full, and others well after.
	if fromL2 := moves * missed(lines, footprint, p.L1Bytes/2, p.L1Bytes); fromL2 > 0 {
		took += repeat(clock.times(p.L2Cycles), fromL2)
	}
	if fromDRAM := moves * missed(lines, footprint, p.L2Bytes/2, p.L2Bytes*3/2); fromDRAM > 0 {
		private := m.memory(rank, rank)
		took += repeat(private.line, fromDRAM)
		crowded = max(crowded, m.queued(rank, now, private, fromDRAM))
	}
	return clock.times(p.CopySetupCycles) + max(took, crowded)
}

// queued returns when a queue will have served a copy's last line. That decides
// the copy's time only if the queue is slower than the core.
func (m *Model) queued(rank int, now Time, e end, lines int) Time {
	return e.queue.join(rank, len(m.places)-1, now, lines, e.busy) + repeat(e.busy, lines-1) + e.line
}

// missed returns how many of some lines miss a cache: none while the message
// fits, all once it overflows, and a rising share in between.
func missed(lines, footprint, fits, overflows int) int {
	switch {
	case footprint <= fits:
		return 0
	case footprint >= overflows:
		return lines
	}
	return lines * (footprint - fits) / (overflows - fits)
}

// repeat returns n times t, or failing that a time so long that a few can still be added.
func repeat(t Time, n int) Time {
	const longest = Never / 8
	if n > 1<<16 && t > longest/Time(n) {
		return longest
	}
	return t * Time(n)
}

// trip prices the way from a UE to a tile and back. Even its own tile's MPB is
// reached through the router.
func (m *Model) trip(rank int, to mesh.Tile) Time {
	return Time(mesh.Mesh{}.Hops(m.places[rank].tile, to)+1) * m.router
}

func (m *Model) mpbBusy(owner int) Time { return m.clock(owner).times(m.params.MPBBusyCycles) }
