package comm

import (
	"cmp"
	"slices"

	"github.com/gorcce/gorcce/internal/base/fault"
	"github.com/gorcce/gorcce/internal/hw/region"
)

// Split is MPI's split, and all members must call it. Those who give the same
// color form a new communicator, ordered by key and then by their rank here.
// A member that gives a negative color joins none, and gets nil.
func (c *Comm) Split(color, key int) (*Comm, error) {
	if err := c.begin(&call{kind: kindSplit, root: noRoot}); err != nil {
		return nil, err
	}
	defer c.e.core.Leave()
	context := c.nextContext()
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
	return c.e.child(members, context), nil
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
	return e.child(members, e.world.nextContext()), nil
}

func (e *Endpoint) child(members []int, context uint64) *Comm {
	c := e.NewComm(members)
	c.context = derive(context, uint64(members[0])) // its siblings have other members
	return c
}
