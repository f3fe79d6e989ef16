package check

import (
	"github.com/gorcce/gorcce/gaspi"
	"github.com/gorcce/gorcce/grader"
	"github.com/gorcce/gorcce/rcce"
)

// Collect looks at UE 0's segment the moment that the answer returns.
func Collect(g *grader.Grader, collect func(*gaspi.Process, gaspi.Segment) error) error {
	g.Calls = []string{
		"gaspi.Init", "CreateSegment", "Slice",
		"Write", "Notify", "WriteNotify", "Queue.Wait", "WaitSome", "Reset", "Take",
	}
	for _, want := range [][]int64{{10, 11, 12, 13}, {10}, {10, 11, 12, 13, 14, 15, 16}} {
		_, err := g.Run(rcce.Config{UEs: len(want)}, func(ue *rcce.UE) error {
			p, err := gaspi.Init(ue)
			if err != nil {
				return err
			}
			segment, err := p.CreateSegment(0, 8*len(want), p.World(), gaspi.Block)
			if err != nil {
				return err
			}
			words, err := gaspi.Slice[int64](segment)
			if err != nil {
				return err
			}
			words[ue.Rank()] = want[ue.Rank()]
			if err := collect(p, segment); err != nil || ue.Rank() != 0 {
				return err
			}
			return same("the segment", words, want)
		})
		if err != nil {
			return err
		}
	}
	return nil
}
