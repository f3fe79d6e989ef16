package core

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gorcce/gorcce/rcce"
)

// Few colors and keys give both evenly spaced members and others, also in a split of a split.
func TestSplitAgreesWithSorting(t *testing.T) {
	const ues = 13
	onBothClocks(t, ues, func(ue *rcce.UE) error {
		for seed := range uint64(60) {
			random, c, members := rand.New(rand.NewPCG(seed, 0)), ue.World(), make([]int, ues)
			for rank := range members {
				members[rank] = rank
			}
			for range 2 {
				colors, keys := make([]int, ues), make([]int, ues)
				for rank := range ues {
					colors[rank], keys[rank] = random.IntN(1+int(seed%4)), []int{0, -rank, random.IntN(3)}[seed%3]
				}
				me := ue.Rank()
				members = slices.DeleteFunc(members, func(rank int) bool { return colors[rank] != colors[me] })
				slices.SortStableFunc(members, func(a, b int) int { return keys[a] - keys[b] })
				c = get(c.Split(colors[me], keys[me]))
				equal("the rank", c.Rank(), slices.Index(members, me))
				got := make([]int, c.Size())
				must(rcce.Allgather(c, got, []int{me}))
				same("the members", got, members)
			}
		}
		return nil
	})
}
