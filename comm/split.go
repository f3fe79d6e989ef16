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
	var all []splitChoice
	if c.rank == 0 {
		all = make([]splitChoice, c.size)
	}
	err := c.gather(region.Bytes(all), region.BytesOf(&splitChoice{color, key, c.rank}), 0)
	var mine group
	switch {
	case err != nil:
	case c.rank == 0:
		mine, err = c.deal(all)
	default:
		mine, err = c.awaitGroup()
	}
	if err != nil || color < 0 {
		return nil, err
	}
	return c.e.child(mine, context), nil
}

type splitChoice struct{ color, key, rank int }

// deal forms the groups, and tells each member of its own alone.
func (c *Comm) deal(all []splitChoice) (mine group, err error) {
	slices.SortStableFunc(all, func(a, b splitChoice) int { return cmp.Or(cmp.Compare(a.color, b.color), cmp.Compare(a.key, b.key)) })
	for len(all) > 0 && err == nil {
		var g group
		for g.size < len(all) && all[g.size].color == all[0].color {
			g.add(c.ue(all[g.size].rank))
		}
		for _, member := range all[:g.size] {
			if member.rank == c.rank {
				mine = g
			} else if err == nil {
				err = c.tellGroup(&g, member.rank)
			}
		}
		all = all[g.size:]
	}
	return mine, err
}

func (c *Comm) tellGroup(g *group, to int) error {
	if err := c.send(region.BytesOf(&g.progression), to); err != nil {
		return err
	}
	return c.send(region.Bytes(g.listed), to)
}

func (c *Comm) awaitGroup() (g group, err error) {
	if err = c.recv(region.BytesOf(&g.progression), 0); err != nil || g.stride != 0 {
		return g, err
	}
	g.listed = make([]int, g.size)
	return g, c.recv(region.Bytes(g.listed), 0)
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
	var members group
	for rank := range e.core.Size() {
		if rank == e.rank || color(rank) == mine {
			members.add(rank)
		}
	}
	return e.child(members, e.world.nextContext()), nil
}

func (e *Endpoint) child(members group, context uint64) *Comm {
	c := e.newComm(members)
	c.context = derive(context, uint64(members.first)) // its siblings have other members
	return c
}
