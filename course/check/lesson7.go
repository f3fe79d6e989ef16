package check

import (
	"fmt"

	"github.com/gorcce/gorcce/grader"
	"github.com/gorcce/gorcce/rcce"
)

// Total runs without coherence.
func Total(g *grader.Grader, total func(*rcce.UE, int64) (int64, error)) error {
	g.Calls = []string{"Shmalloc", "Shfree", "Shflush", "Barrier"}
	for _, ues := range []int{4, 9} {
		_, err := g.Run(rcce.Config{UEs: ues, NonCoherent: true}, func(ue *rcce.UE) error {
			got, err := total(ue, int64(ue.Rank()+1))
			if want := int64(ues * (ues + 1) / 2); err == nil && got != want {
				return fmt.Errorf("the total is %d, not %d", got, want)
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}
