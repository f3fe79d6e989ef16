package check

import (
	"fmt"
	"slices"

	"github.com/gorcce/gorcce/grader"
	"github.com/gorcce/gorcce/rcce"
)

// Halo also tries teams whose ranks are not those of the world.
func Halo(g *grader.Grader, halo func(*rcce.UE, *rcce.Comm, []float64) error) error {
	const ues, stale = 7, -1
	g.Calls = append([]string{"Split", "Cart", "Shift"}, messages...)
	for _, teams := range []int{1, 2, 4} {
		_, err := g.Run(rcce.Config{UEs: ues}, func(ue *rcce.UE) error {
			team, err := ue.World().Split(ue.Rank()%teams, ue.Rank())
			if err != nil {
				return err
			}
			// The UE of world rank 3 owns 31 and 32, and so on.
			me, apart := float64(10*ue.Rank()), float64(10*teams)
			cells := []float64{stale, me + 1, me + 2, stale}
			want := slices.Clone(cells)
			if team.Rank() > 0 {
				want[0] = me - apart + 2
			}
			if team.Rank() < team.Size()-1 {
				want[3] = me + apart + 1
			}
			if err := halo(ue, team, cells); err != nil {
				return err
			}
			return same("cells", cells, want)
		})
		if err != nil {
			return fmt.Errorf("with team = rank %% %d, %w", teams, err)
		}
	}
	return nil
}
