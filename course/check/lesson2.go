package check

import (
	"github.com/gorcce/gorcce/grader"
	"github.com/gorcce/gorcce/rcce"
)

// Publish spreads two lines of news.
func Publish(g *grader.Grader, publish func(*rcce.UE, []byte) error) error {
	g.Calls = blocksAndFlags
	for _, ues := range []int{2, 5} {
		if _, err := g.Run(rcce.Config{UEs: ues}, spread(publish, 2*rcce.LineSize)); err != nil {
			return err
		}
	}
	return nil
}
