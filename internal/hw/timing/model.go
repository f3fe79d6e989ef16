package timing

import (
	"github.com/gorcce/gorcce/internal/hw/cpu"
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

	met    []int64  // by the number of an MPB's pollers: see pollsMet
	queued []Queued // by rank; only those of this process's UEs are kept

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
	meanTrip := Time(grid.Width+grid.Height) * m.router / 2 // to a corner, which is where rank 0 is
	away := m.clocks[0].times(p.FlagReadCycles+p.MPBCycles-p.MPBBusyCycles) + meanTrip
	m.met, m.queued = pollsMet(len(cores), m.clocks[0].times(p.MPBBusyCycles), max(away, 1)), make([]Queued, len(cores))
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
	wait := max(m.places[owner].mpb.join(rank, len(m.places)-1, now, 1, m.mpbBusy(owner)), m.behindPolls(owner))
	if wait > 0 {
		m.queued[rank].MPB += min(wait, Never-m.queued[rank].MPB)
	}
	return alone + wait
}

// Copy prices a put or a get of some bytes in owner's MPB. private is what its other end has
// moved through the caches.
func (m *Model) Copy(rank int, now Time, owner, bytes int, private cpu.Traffic) Time {
	return m.copyLines(rank, now, m.mpb(rank, owner), bytes, private)
}

// OffChip is Copy for the off-chip memory nearest to owner.
func (m *Model) OffChip(rank int, now Time, owner, bytes int, private cpu.Traffic) Time {
	return m.copyLines(rank, now, m.memory(rank, owner), bytes, private)
}

// Queued is how long a UE has waited behind other cores.
type Queued struct{ MPB, Memory Time }

// Queued returns that for the run so far, in the UE's own process.
func (m *Model) Queued(rank int) Queued { return m.queued[rank] }

// end is where a copy's lines come from or go to.
type end struct {
	queue      *queue
	line, busy Time  // what a line takes with nobody else there, and how much of that is at the queue
	polls      Time  // what it waits for polls
	account    *Time // of the time lost there
}

// mpb is owner's MPB, as seen from rank.
func (m *Model) mpb(rank, owner int) end {
	there := &m.places[owner]
	line := m.clock(rank).times(m.params.MPBCycles) + m.trip(rank, there.tile)
	return end{there.mpb, line, m.mpbBusy(owner), m.behindPolls(owner), &m.queued[rank].MPB}
}

// memory is the off-chip memory that serves owner, as seen from rank.
func (m *Model) memory(rank, owner int) end {
	there := &m.places[owner]
	inTile := m.clock(rank).times(m.params.MemoryCycles + m.params.MemoryExtraCycles)
	return end{there.memory, inTile + m.trip(rank, there.controller) + m.dram, m.dramBusy, 0, &m.queued[rank].Memory}
}

// copyLines prices a copy between private memory and somewhere else. The core
// stalls on each access, so the lines' times add up.
func (m *Model) copyLines(rank int, now Time, far end, bytes int, private cpu.Traffic) Time {
	p, clock := &m.params, m.clock(rank)
	lines := (bytes + lineSize - 1) / lineSize
	took := repeat(clock.times(p.CopyLineCycles)+far.line, lines) +
		repeat(clock.times(p.L2Cycles), private.FromL2+private.FromMemory+private.ToL2)
	if missed := private.FromMemory + private.ToMemory; missed > 0 {
		own := m.memory(rank, rank)
		took = m.through(rank, now, own, missed, took+repeat(own.line, missed))
	}
	return clock.times(p.CopySetupCycles) + m.through(rank, now, far, lines, took)
}

// through returns how long some work takes that would take alone, if it needs lines of a
// queue. Other copies matter only if they make the queue slower than the core.
func (m *Model) through(rank int, now Time, e end, lines int, alone Time) Time {
	served := e.queue.join(rank, len(m.places)-1, now, lines, e.busy) + repeat(e.busy, lines-1) + e.line
	took := max(alone+repeat(e.polls, lines), served)
	*e.account += min(took-alone, Never-*e.account)
	return took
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
