package check

import (
	"github.com/gorcce/gorcce/grader"
	"github.com/gorcce/gorcce/rcce"
)

// Trade gives each pair of UEs numbers of its own.
func Trade(g *grader.Grader, trade func(ue *rcce.UE, out, in []int) error) error {
	g.Calls = messages
	for _, ues := range []int{3, 1, 2, 8} {
		_, err := g.Run(rcce.Config{UEs: ues}, func(ue *rcce.UE) error {
			out, in, want := make([]int, ues), make([]int, ues), make([]int, ues)
			for other := range ues {
				out[other], want[other] = 100+10*ue.Rank()+other, 100+10*other+ue.Rank()
			}
			if err := trade(ue, out, in); err != nil {
				return err
			}
			return same("in", in, want)
		})
		if err != nil {
			return err
		}
	}
	return nil
}
