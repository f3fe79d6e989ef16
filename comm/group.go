package comm

import (
	"hash/crc32"
	"slices"

	"github.com/gorcce/gorcce/internal/hw/region"
)

// group is an ordered set of UEs. Most have evenly spaced world ranks, and need no list:
// one at every member would cost the square of their number.
type group struct {
	progression
	listed []int // nil while the ranks are evenly spaced
}

// progression is the ranks first, first+stride, and so on. Those of a list give only its size.
type progression struct{ size, first, stride int }

func groupOf(ues []int) (g group) {
	for _, ue := range ues {
		g.add(ue)
	}
	return g
}

func (g *group) add(ue int) {
	switch {
	case g.size == 0:
		g.first, g.stride = ue, 1
	case g.size == 1:
		g.stride = ue - g.first
	case g.listed != nil || ue != g.ue(g.size):
		g.listed, g.stride = append(g.members(), ue), 0
	}
	g.size++
}

// ue returns the world rank of a member.
func (g *group) ue(rank int) int {
	if g.listed == nil {
		return g.first + rank*g.stride
	}
	return g.listed[rank]
}

// rankOf is the other way round, for a UE that is a member.
func (g *group) rankOf(ue int) int {
	if g.listed == nil {
		return (ue - g.first) / g.stride
	}
	return slices.Index(g.listed, ue)
}

func (g *group) members() []int {
	if g.listed != nil {
		return g.listed
	}
	ues := make([]int, g.size)
	for rank := range ues {
		ues[rank] = g.ue(rank)
	}
	return ues
}

// checksum is the same for all who list the same members. That of the world is 0.
func (g *group) checksum(ues int) uint32 {
	if g.progression == (progression{ues, 0, 1}) {
		return 0
	}
	return crc32.Update(crc32.ChecksumIEEE(region.BytesOf(&g.progression)), crc32.IEEETable, region.Bytes(g.listed))
}
