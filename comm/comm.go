package comm

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"slices"

	"github.com/gorcce/gorcce/internal/base/barrier"
	"github.com/gorcce/gorcce/internal/base/fault"
	"github.com/gorcce/gorcce/internal/hw/region"
	"github.com/gorcce/gorcce/internal/hw/spec"
	"github.com/gorcce/gorcce/internal/lib/plain"
)

// group is an ordered set of UEs.
type group struct {
	size    int
	members []int // their world ranks; nil for the world itself, which saves n² memory
}

// ue returns the world rank of a member.
func (g *group) ue(rank int) int {
	if g.members == nil {
		return rank
	}
	return g.members[rank]
}

// Comm is a communicator: an ordered set of UEs that run collectives together.
// Its members must call its collectives in the same order, with the same root
// and length. It takes no space in the MPB, so there is no limit on their number.
type Comm struct {
	group
	e     *Endpoint
	rank  int
	id    uint32 // the same for all who list the same members
	freed bool

	plan      []barrier.Step // this member's part in a barrier
	algorithm barrier.Algorithm
	bcast     spec.Bcast
	label     label // of the collective that is running

	barrierName, bcastName string   // as they were asked for
	shown                  []string // the algorithms that events have named
}

// NewComm returns the communicator of the given world ranks, in that order. They
// must be distinct UEs, and include this one.
func (e *Endpoint) NewComm(members []int) *Comm {
	return e.newComm(group{size: len(members), members: members})
}

func (e *Endpoint) newComm(g group) *Comm {
	c := &Comm{group: g, e: e, rank: e.rank}
	if g.size == e.core.Size() && slices.IsSorted(g.members) {
		c.members = nil
	}
	if c.members != nil {
		c.rank = slices.Index(c.members, e.rank)
		c.id = crc32.ChecksumIEEE(region.Bytes(c.members))
	}
	s := e.core.Spec() // whoever made the chip has checked its names
	c.useBarrier(s.Barrier)
	c.bcastName = s.Bcast
	c.bcast, _ = s.ChooseBcast(s.Bcast)
	return c
}

// Rank returns this UE's rank in the communicator, or NoRank if that is nil.
func (c *Comm) Rank() int {
	if c == nil {
		return NoRank
	}
	return c.rank
}

// Size returns the number of members, of which a nil communicator has none.
func (c *Comm) Size() int {
	if c == nil {
		return 0
	}
	return c.size
}

// WorldRank returns the world rank of a member, or NoRank if there is no such member.
func (c *Comm) WorldRank(rank int) int {
	if rank < 0 || rank >= c.Size() {
		return NoRank
	}
	return c.ue(rank)
}

// Free ends the use of the communicator by this UE. It waits for nobody.
func (c *Comm) Free() error {
	if err := c.enter("Free"); err != nil {
		return err
	}
	defer c.e.core.Leave()
	if c == c.e.world {
		return c.e.core.Errorf(fault.Argument, "the world cannot be freed; free only what Split returns")
	}
	c.freed = true
	return nil
}

// enter starts a call on a live communicator. Unless it fails, the caller must Leave.
func (c *Comm) enter(call string) error {
	if c == nil || c.e == nil {
		return fmt.Errorf("%s: %w: get one from World or Split", call, fault.CommUndefined)
	}
	if err := c.e.core.Enter(call); err != nil {
		return err
	}
	if c.freed {
		defer c.e.core.Leave()
		return c.e.core.Errorf(fault.CommUndefined, "it has been freed; Split again for a new one")
	}
	return nil
}

func (c *Comm) checkRank(rank int) error {
	if rank < 0 || rank >= c.size {
		return c.e.core.Errorf(fault.ID, "the communicator has no rank %d; its ranks run from 0 to %d", rank, c.size-1)
	}
	return nil
}

// Between makes a point-to-point call that names its peer by communicator rank.
// It passes f the bytes of buf, and the peer's world rank.
func Between[T any](c *Comm, call string, buf []T, rank int, f func(e *Endpoint, data []byte, peer int) error) error {
	if err := c.enter(call); err != nil {
		return err
	}
	defer c.e.core.Leave()
	data, err := plain.Bytes(c.e.core, buf)
	if err == nil && rank != NoRank {
		err = c.checkRank(rank)
	}
	if err != nil {
		return err
	}
	return f(c.e, data, c.WorldRank(rank))
}

// Split is MPI's split, and all members must call it. Those who give the same
// color form a new communicator, ordered by key and then by their rank here.
// A member that gives a negative color joins none, and gets nil.
func (c *Comm) Split(color, key int) (*Comm, error) {
	if err := c.begin(&call{kind: kindSplit, root: noRoot}); err != nil {
		return nil, err
	}
	defer c.e.core.Leave()
	type choice struct{ color, key, ue int }
	all := make([]choice, c.size)
	if err := c.allgather(region.Bytes(all), region.BytesOf(&choice{color, key, c.e.rank})); err != nil || color < 0 {
		return nil, err
	}
	all = slices.DeleteFunc(all, func(other choice) bool { return other.color != color })
	slices.SortStableFunc(all, func(a, b choice) int { return cmp.Compare(a.key, b.key) })
	members := make([]int, len(all))
	for i := range all {
		members[i] = all[i].ue
	}
	return c.e.NewComm(members), nil
}

// Split is RCCE's split, and all UEs must call it. It needs no messages, because
// each UE can work out every UE's color. Ranks keep their order.
func (e *Endpoint) Split(color func(rank int) int) (*Comm, error) {
	if err := e.world.begin(&call{kind: kindWorldSplit, root: noRoot}); err != nil {
		return nil, err
	}
	defer e.core.Leave()
	if color == nil {
		return nil, e.core.Errorf(fault.ValUndefined, "the color function is nil")
	}
	if err := e.world.barrier(); err != nil {
		return nil, err
	}
	mine := color(e.rank)
	var members []int
	for rank := range e.core.Size() {
		if rank == e.rank || color(rank) == mine {
			members = append(members, rank)
		}
	}
	return e.NewComm(members), nil
}
