package comm

import (
	"slices"

	"github.com/gorcce/gorcce/internal/base/fault"
)

// Cart is a communicator whose members are laid out on a grid. As in MPI, the
// last coordinate changes fastest with the rank.
type Cart struct {
	*Comm
	dims     []int
	periodic []bool
	lines    []*Comm // by dimension, once asked for
}

// Cart lays the members out on a grid, keeping their ranks. Extents given as 0
// are chosen to be as nearly equal as can be, largest first. periodic says which
// dimensions wrap around, and nil that none does. It waits for nobody.
func (c *Comm) Cart(dims []int, periodic []bool) (*Cart, error) {
	if err := c.enter("Cart"); err != nil {
		return nil, err
	}
	core := c.e.core
	defer core.Leave()
	if periodic == nil {
		periodic = make([]bool, len(dims))
	}
	if len(dims) == 0 || len(periodic) != len(dims) {
		return nil, core.Errorf(fault.Argument, "%d extents and %d periodic settings; give one of each for every dimension", len(dims), len(periodic))
	}
	extents, ok := fillDims(dims, c.size)
	if !ok {
		return nil, core.Errorf(fault.Argument, "extents %v cannot hold exactly %d members; their product must be %[2]d, and a 0 is chosen for you", dims, c.size)
	}
	own := *c
	own.context, own.children = c.nextContext(), 0
	return &Cart{Comm: &own, dims: extents, periodic: slices.Clone(periodic), lines: make([]*Comm, len(dims))}, nil
}

// fillDims replaces the zeros in dims so that the product is size.
func fillDims(dims []int, size int) ([]int, bool) {
	open := 0
	for _, d := range dims {
		switch {
		case d == 0:
			open++
		case d < 0 || size%d != 0:
			return nil, false
		default:
			size /= d
		}
	}
	chosen, ok := factors(size, open, size)
	filled := slices.Clone(dims)
	for i := range filled {
		if ok && filled[i] == 0 {
			filled[i], chosen = chosen[0], chosen[1:]
		}
	}
	return filled, ok
}

// factors writes n as k descending factors, none above limit, with the first as
// small as it can be, then the second, and so on.
func factors(n, k, limit int) ([]int, bool) {
	if k == 0 {
		return nil, n == 1
	}
	for f := 1; f <= min(n, limit); f++ {
		if n%f != 0 {
			continue
		}
		if rest, ok := factors(n/f, k-1, f); ok {
			return append([]int{f}, rest...), true
		}
	}
	return nil, false
}

// Dims returns the extent of each dimension.
func (g *Cart) Dims() []int { return slices.Clone(g.dims) }

// Coords returns where a member is, or nil if there is no such member.
func (g *Cart) Coords(rank int) []int {
	if rank < 0 || rank >= g.size {
		return nil
	}
	coords := make([]int, len(g.dims))
	for d, extent := range slices.Backward(g.dims) {
		coords[d], rank = rank%extent, rank/extent
	}
	return coords
}

// RankAt returns the member at coords, which wrap in periodic dimensions. It is
// NoRank if they lie off the grid.
func (g *Cart) RankAt(coords []int) int {
	if len(coords) != len(g.dims) {
		return NoRank
	}
	rank := 0
	for d, extent := range g.dims {
		at := coords[d]
		if g.periodic[d] {
			at = (at%extent + extent) % extent
		} else if at < 0 || at >= extent {
			return NoRank
		}
		rank = rank*extent + at
	}
	return rank
}

// Shift returns whom this member receives from and sends to when all data moves
// by steps along a dimension. Beyond an edge that does not wrap, that is NoRank.
func (g *Cart) Shift(dim, steps int) (source, dest int, err error) {
	if err := g.enter("Shift"); err != nil {
		return NoRank, NoRank, err
	}
	defer g.e.core.Leave()
	if err := g.checkDim(dim); err != nil {
		return NoRank, NoRank, err
	}
	coords := g.Coords(g.rank)
	coords[dim] -= steps
	source = g.RankAt(coords)
	coords[dim] += 2 * steps
	return source, g.RankAt(coords), nil
}

// Along returns the communicator of the members whose coordinates differ from this
// one's only in a dimension. Its ranks are that coordinate. It waits for nobody.
func (g *Cart) Along(dim int) (*Comm, error) { return g.along("Along", dim) }

// Row is Along the last dimension: on a flat grid, the members in this one's row.
func (g *Cart) Row() (*Comm, error) { return g.along("Row", len(g.dims)-1) }

// Column is Along the first dimension: on a flat grid, the members in this one's column.
func (g *Cart) Column() (*Comm, error) { return g.along("Column", 0) }

func (g *Cart) along(call string, dim int) (*Comm, error) {
	if err := g.enter(call); err != nil {
		return nil, err
	}
	defer g.e.core.Leave()
	if err := g.checkDim(dim); err != nil {
		return nil, err
	}
	if g.lines[dim] == nil || g.lines[dim].freed {
		coords, members := g.Coords(g.rank), make([]int, g.dims[dim])
		for coords[dim] = range members {
			members[coords[dim]] = g.ue(g.RankAt(coords))
		}
		g.lines[dim] = g.e.child(groupOf(members), derive(g.context, ^uint64(dim)))
	}
	return g.lines[dim], nil
}

func (g *Cart) checkDim(dim int) error {
	if dim < 0 || dim >= len(g.dims) {
		return g.e.core.Errorf(fault.Argument, "the grid has no dimension %d; they run from 0 to %d", dim, len(g.dims)-1)
	}
	return nil
}
