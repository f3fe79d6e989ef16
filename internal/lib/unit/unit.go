// Package unit assembles the layers of one UE.
//
// rcce.UE is defined as Unit, so the two convert into each other. That lets gaspi,
// torus and c reach a UE's layers, which rcce does not export:
//
//	core := (*unit.Unit)(ue).Core()
package unit

import (
	"github.com/gorcce/gorcce/chip"
	"github.com/gorcce/gorcce/comm"
	"github.com/gorcce/gorcce/flags"
	"github.com/gorcce/gorcce/internal/lib/shmem"
	"github.com/gorcce/gorcce/mpb"
)

// Unit is the state of one UE.
type Unit struct {
	core     *chip.Core
	heap     *mpb.Heap
	flags    *flags.Pool
	endpoint *comm.Endpoint
	shared   *shmem.Pool
	parts    []any
}

// New builds the layers on a core. It sends nothing and waits for nobody.
func New(core *chip.Core) *Unit {
	if Meter != nil && core.Work().CPU() != nil {
		Meter(core)
	}
	heap := mpb.NewHeap(core)
	return &Unit{
		core: core, heap: heap, flags: flags.NewPool(core, heap),
		endpoint: comm.NewEndpoint(core, heap), shared: shmem.NewPool(core),
	}
}

// Core returns the UE's door to the chip.
func (u *Unit) Core() *chip.Core { return u.core }

// Heap returns the UE's MPB allocator.
func (u *Unit) Heap() *mpb.Heap { return u.heap }

// Flags returns the UE's flags.
func (u *Unit) Flags() *flags.Pool { return u.flags }

// Endpoint returns the UE's end of its messages.
func (u *Unit) Endpoint() *comm.Endpoint { return u.endpoint }

// Shared returns the UE's view of shared memory.
func (u *Unit) Shared() *shmem.Pool { return u.shared }

// Part returns the UE's one value of type T, which starts as zero. It is where
// a layer above keeps what it needs for each UE.
func Part[T any](u *Unit) *T {
	for _, part := range u.parts {
		if p, ok := part.(*T); ok {
			return p
		}
	}
	p := new(T)
	u.parts = append(u.parts, p)
	return p
}
