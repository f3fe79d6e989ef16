// Package directput is Blue Gene/Q's direct put, in the SCC's off-chip memory.
//
// A receiver enters a region and a counter in its base address table, and sets the
// counter to the bytes that it expects. A sender injects a descriptor that names
// those two slots. The data lands and the counter falls with no call by the
// receiver, which can compute meanwhile. One round of an exchange is:
//
//	reset the counter
//	barrier             or a neighbour's put may come first, and the reset undo it
//	inject descriptors
//	compute
//	wait for the counter to reach 0
//
// Lengths and offsets are in bytes. Read region.go, table.go and counter.go for
// the receiver's side, fifo.go for the sender's, and then barrier.go.
package directput

import (
	"errors"
	"fmt"

	"github.com/gorcce/gorcce/chip"
	"github.com/gorcce/gorcce/comm"
	"github.com/gorcce/gorcce/internal/base/fault"
	"github.com/gorcce/gorcce/internal/hw/region"
	"github.com/gorcce/gorcce/internal/lib/unit"
	"github.com/gorcce/gorcce/rcce"
	"github.com/gorcce/gorcce/torus"
)

// The kinds of error that package rcce does not have.
const (
	ErrFull         = fault.Full         // a FIFO has no room
	ErrUnregistered = fault.Unregistered // a freed region, or a slot that does not hold what it is named for
)

// The nodes of a grid share one window, with a part for each:
//
//	| arrivals | released | slot 0's entry | slot 0's counter | slot 1's entry | ...
//
// Each field has a host cache line to itself. Only node 0's arrivals is used.
const (
	field      = region.HostLine
	arrivalsAt = 0
	releasedAt = field
	tableAt    = 2 * field
	slotSize   = 2 * field
	partSize   = tableAt + Slots*slotSize
)

// Unit is one node's messaging unit.
type Unit struct {
	core    *chip.Core
	grid    *torus.Grid
	members []int        // the nodes' world ranks, or nil if all UEs are nodes
	shared  *chip.Window // nil once the unit is freed

	regions []*Region
	table   [Slots]occupant
	targets map[remoteSlot]*chip.Window // other nodes' regions that this one has mapped
	fifos   []*FIFO

	barriers  uint64 // how many this node has entered
	inBarrier bool
}

// Init starts a node's messaging unit. All members of the grid must call it together.
func Init(ue *rcce.UE, grid *torus.Grid) (*Unit, error) {
	core := (*unit.Unit)(ue).Core()
	if err := core.Enter("directput.Init"); err != nil {
		return nil, err
	}
	defer core.Leave()
	if grid == nil || grid.Cart == nil {
		return nil, core.Errorf(fault.CommUndefined, "there is no grid; make one with torus.New")
	}
	u := &Unit{core: core, grid: grid, targets: map[remoteSlot]*chip.Window{}}
	for node := 0; node < grid.Size() && grid.Size() < core.Size(); node++ {
		u.members = append(u.members, grid.WorldRank(node))
	}
	var err error
	var extent [1]region.Extent
	if grid.Rank() == 0 {
		if u.shared, err = core.NewWindow(int64(grid.Size())*partSize, false); err == nil {
			extent[0] = u.shared.Extent
		}
	}
	// Node 0 joins in even if it has failed, so that nobody is left waiting.
	if err = errors.Join(err, rcce.Bcast(grid.Comm, extent[:], 0)); err != nil {
		return nil, err
	}
	if extent[0].Size == 0 {
		return nil, core.Errorf(fault.Malloc, "UE %d found no off-chip memory for the base address tables", grid.WorldRank(0))
	}
	if grid.Rank() != 0 {
		if u.shared, err = core.OpenWindow(grid.WorldRank(0), extent[0], false); err != nil {
			return nil, err
		}
	}
	return u, nil
}

// Free ends the unit, with its regions, counters and FIFOs. All nodes must call it together.
func (u *Unit) Free() error {
	if err := u.enter("directput.Free"); err != nil {
		return err
	}
	defer u.core.Leave()
	for _, f := range u.fifos {
		f.drain()
	}
	// After this no node puts any more, so memory can go.
	if err := comm.Agree(u.grid.Comm, "frees its messaging unit"); err != nil {
		return err
	}
	var errs []error
	for _, window := range u.targets {
		errs = append(errs, u.core.CloseWindow(window))
	}
	for _, r := range u.regions {
		errs = append(errs, r.release())
	}
	errs = append(errs, u.core.CloseWindow(u.shared))
	*u = Unit{core: u.core}
	return errors.Join(errs...)
}

// enter starts a call on a live unit. Unless it fails, the caller must Leave.
func (u *Unit) enter(call string) error {
	if u == nil || u.core == nil {
		return fmt.Errorf("%s: %w: get a unit from directput.Init, and regions, counters and FIFOs from the unit", call, fault.ValUndefined)
	}
	if err := u.core.Enter(call); err != nil {
		return err
	}
	if u.shared == nil {
		defer u.core.Leave()
		return u.core.Errorf(fault.ValUndefined, "the unit has been freed; Init again for a new one")
	}
	return nil
}

// place returns a field of some node's part. That node owns it, so a change wakes it.
func (u *Unit) place(node, offset int) chip.Window {
	return u.shared.Part(u.grid.WorldRank(node), int64(node*partSize+offset), field)
}

// beforeWait prepares a wait for something that any node might do, so any node's death ends it.
func (u *Unit) beforeWait(w *chip.Wait) {
	u.retire()
	w.Peer, w.Members, w.Everyone = chip.Anyone, u.members, u.members == nil
	u.core.Sync()
}
