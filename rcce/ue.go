package rcce

import (
	"time"

	"github.com/gorcce/gorcce/chip"
	"github.com/gorcce/gorcce/comm"
	"github.com/gorcce/gorcce/internal/lib/unit"
)

// UE is a unit of execution: one copy of the program, on one core.
type UE unit.Unit

func (ue *UE) unit() *unit.Unit { return (*unit.Unit)(ue) }

func (ue *UE) core() *chip.Core { return ue.unit().Core() }

func (ue *UE) endpoint() *comm.Endpoint { return ue.unit().Endpoint() }

// do runs f as a library call with a name.
func (ue *UE) do(call string, f func() error) error {
	if err := ue.core().Enter(call); err != nil {
		return err
	}
	defer ue.core().Leave()
	return f()
}

// Rank returns the UE's number, from 0 to Size-1.
func (ue *UE) Rank() int { return ue.core().Rank() }

// Size returns the number of UEs.
func (ue *UE) Size() int { return ue.core().Size() }

// Core returns the core that the UE runs on.
func (ue *UE) Core() chip.CoreID { return ue.core().Spec().Cores[ue.Rank()] }

// Mesh returns the chip's mesh.
func (ue *UE) Mesh() chip.Mesh { return ue.core().Spec().Mesh }

// World returns the communicator of all UEs.
func (ue *UE) World() *Comm { return ue.endpoint().World() }

// Split is RCCE's split. Every UE must call it with the same function, and gets
// the communicator of those UEs for whose rank color gives the same as for its own.
// Each UE asks about every rank, so among hundreds of UEs Comm's Split is faster.
func (ue *UE) Split(color func(rank int) int) (*Comm, error) { return ue.endpoint().Split(color) }

// Wtime returns the seconds since the run began, on the virtual clock if there is one.
func (ue *UE) Wtime() float64 { return ue.core().Wtime() }

// Compute advances the virtual clock by cycles at the core's present frequency.
// On the native clock it does nothing.
func (ue *UE) Compute(cycles int64) { ue.core().Compute(cycles) }

// Sleep waits for d, on the virtual clock if there is one. There it takes no real
// time, and the other UEs run meanwhile, which they cannot during time.Sleep.
func (ue *UE) Sleep(d time.Duration) error { return unit.Sleep(ue.core(), d) }

// Failed returns the ranks of the UEs that have died. Others outlive them only
// under -keep-going.
func (ue *UE) Failed() []int {
	var dead []int
	_ = ue.do("Failed", func() error { // once the run has ended, there is nobody to ask
		ue.core().Yield()
		for rank := range ue.Size() {
			if ue.core().Dead(rank) {
				dead = append(dead, rank)
			}
		}
		return nil
	})
	return dead
}

// Lock waits until it has taken the test-and-set register of a UE's core. The
// next holder sees what this one wrote before its Unlock.
func (ue *UE) Lock(rank int) error {
	return ue.do("Lock", func() error {
		if err := ue.core().CheckRank(rank); err != nil {
			return err
		}
		return ue.core().Lock(rank)
	})
}

// Unlock frees the register of a UE's core. As on the chip, any UE can.
func (ue *UE) Unlock(rank int) error {
	return ue.do("Unlock", func() error {
		err := ue.core().CheckRank(rank)
		if err == nil {
			ue.core().Unlock(rank)
		}
		return err
	})
}
