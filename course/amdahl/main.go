// Amdahl adds up a million terms of a series for π. UE 0 does the first tenth alone,
// while the others wait, and all share the rest.
package main

import (
	"fmt"

	"github.com/gorcce/gorcce/rcce"
)

const terms, serial = 1_000_000, 100_000

func main() { rcce.Main(app) }

func app(ue *rcce.UE) error {
	sum := []float64{0}
	if ue.Rank() == 0 {
		sum[0] = series(0, serial, 1)
	}
	if err := ue.World().Barrier(); err != nil {
		return err
	}
	sum[0] += series(serial+ue.Rank(), terms, ue.Size())
	if err := rcce.Allreduce(ue.World(), sum, sum, rcce.Sum); err != nil || ue.Rank() != 0 {
		return err
	}
	fmt.Printf("π is about %.5f\n", sum[0])
	return nil
}

// series adds up every so many terms of 8/(1·3) + 8/(5·7) + 8/(9·11) + …
func series(first, end, step int) (sum float64) {
	for i := first; i < end; i += step {
		x := float64(4*i + 1)
		sum += 8 / (x * (x + 2))
	}
	return sum
}
