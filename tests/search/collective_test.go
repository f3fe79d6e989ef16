package search

import (
	"fmt"
	"slices"
	"testing"

	"github.com/gorcce/gorcce/rcce"
)

// A collective orders some members after others, and its algorithm decides which. The order in
// which the members count themselves shows that. Seeds are the reference, and must find no other.
func TestTheOrdersThatACollectiveAllows(t *testing.T) {
	const ues = 3
	one, all := func() []int32 { return make([]int32, 1) }, func() []int32 { return make([]int32, ues) }
	for name, start := range map[string]func(*rcce.Comm) (*rcce.Request, error){
		"Ibcast":   func(c *rcce.Comm) (*rcce.Request, error) { return rcce.Ibcast(c, one(), 1) },
		"Ireduce":  func(c *rcce.Comm) (*rcce.Request, error) { return rcce.Ireduce(c, one(), one(), rcce.Sum, 0) },
		"Igather":  func(c *rcce.Comm) (*rcce.Request, error) { return rcce.Igather(c, all(), one(), 2) },
		"Iscatter": func(c *rcce.Comm) (*rcce.Request, error) { return rcce.Iscatter(c, one(), all(), 0) },
		"Iscan":    func(c *rcce.Comm) (*rcce.Request, error) { return rcce.Iscan(c, one(), one(), rcce.Sum) },
	} {
		t.Run(name, func(t *testing.T) {
			orders := func(config rcce.Config) (orders []string) {
				config.UEs = ues
				got(rcce.Run(t.Context(), config, func(ue *rcce.UE) error {
					got(ue.Counter(0).Add(1 << ue.Rank()))
					must(got(start(ue.World())).Wait())
					arrived := make([]int64, ues)
					must(rcce.Gather(ue.World(), arrived, []int64{got(ue.Counter(0).Load())}, 0))
					if ue.Rank() == 0 {
						orders = append(orders, fmt.Sprint(arrived))
					}
					return nil
				}))
				return slices.Compact(slices.Sorted(slices.Values(orders)))
			}
			var sampled []string
			for seed := range uint64(100) {
				sampled = append(sampled, orders(rcce.Config{Seed: seed + 1})...)
			}
			searched := orders(rcce.Config{Exhaustive: true})
			if sampled = slices.Compact(slices.Sorted(slices.Values(sampled))); !slices.Equal(sampled, searched) || len(searched) < 2 {
				t.Errorf("the seeds have %q, and the search %q", sampled, searched)
			}
		})
	}
}
