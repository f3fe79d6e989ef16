package timing

import "github.com/gorcce/gorcce/internal/hw/cpu"

// What follows prices a program's own instructions, under -instrument.

// CPU returns the description of a core.
func (p *Params) CPU() cpu.Config {
	return cpu.Config{
		L1: cpu.Geometry{Bytes: p.L1Bytes, Ways: p.L1Ways}, L2: cpu.Geometry{Bytes: p.L2Bytes, Ways: p.L2Ways},
		L2Cycles: p.L2Cycles, L2StoreCycles: p.L2StoreCycles, Costs: p.InstructionCycles,
	}
}

// InCycles returns the nearest number of a UE's present cycles.
func (m *Model) InCycles(rank int, t Time) int64 {
	return int64(float64(t)*1000/float64(m.clock(rank)) + 0.5)
}

// MemoryCycles returns what a miss in L2 costs a UE that has the controller to itself.
func (m *Model) MemoryCycles(rank int) int64 { return m.InCycles(rank, m.memory(rank, rank).line) }

// Work prices a slice of a core's work, and says how much of that it spent
// queueing at its memory controller.
func (m *Model) Work(rank int, now Time, s cpu.Slice) (took, queueing Time) {
	alone := m.Cycles(rank, now, s.Cycles)
	if s.Transfers > 0 {
		queueing = m.through(rank, now, m.memory(rank, rank), s.Transfers, alone) - alone
	}
	return alone + queueing, queueing
}

// MPBLines prices the lines of owner's MPB that the program itself loads or stores.
func (m *Model) MPBLines(rank int, now Time, owner, lines int) Time {
	return m.oneByOne(rank, now, m.mpb(rank, owner), lines)
}

// UncachedWords prices the same for the off-chip memory nearest to owner, where
// every word makes the trip on its own.
func (m *Model) UncachedWords(rank int, now Time, owner, words int) Time {
	return m.oneByOne(rank, now, m.memory(rank, owner), words)
}

func (m *Model) oneByOne(rank int, now Time, far end, n int) Time {
	return m.through(rank, now, far, n, repeat(far.line, n))
}
