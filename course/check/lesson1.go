package check

import (
	"fmt"

	"github.com/gorcce/gorcce/chip"
	"github.com/gorcce/gorcce/grader"
	"github.com/gorcce/gorcce/rcce"
)

// Share tries cores that are not the ranks, and items that do not divide.
func Share(g *grader.Grader, share func(*rcce.UE, int) (first, end int)) error {
	for _, cores := range [][]chip.CoreID{{0, 1, 2, 3}, {5, 17, 30, 46, 47}, {9}} {
		for _, items := range []int{20, 23, 3, 0} {
			shares := make([][2]int, len(cores))
			_, err := g.Run(rcce.Config{UEs: len(cores), Cores: cores}, func(ue *rcce.UE) error {
				shares[ue.Rank()][0], shares[ue.Rank()][1] = share(ue, items)
				return nil
			})
			if err != nil {
				return err
			}
			if err := fair(shares, items); err != nil {
				return fmt.Errorf("for %d items on cores %v, the shares are %v: %w", items, cores, shares, err)
			}
		}
	}
	return nil
}

func fair(shares [][2]int, items int) error {
	next, least := 0, items/len(shares)
	for rank, share := range shares {
		if share[0] != next {
			return fmt.Errorf("UE %d should start at %d", rank, next)
		}
		if length := share[1] - share[0]; length < least || length > least+1 {
			return fmt.Errorf("UE %d should have %d or %d items", rank, least, least+1)
		}
		next = share[1]
	}
	if next != items {
		return fmt.Errorf("the last should end at %d", items)
	}
	return nil
}
