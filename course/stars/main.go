// Stars runs your answer to the exercise on speed-up, so that you can draw its curve.
package main

import (
	"fmt"
	"math/rand/v2"

	"github.com/gorcce/gorcce/course/exercise"
	"github.com/gorcce/gorcce/rcce"
)

func main() {
	rcce.Main(func(ue *rcce.UE) error {
		stars := make([][2]float64, 1500)
		if ue.Rank() == 0 {
			random := rand.New(rand.NewPCG(1, 2))
			for i := range stars {
				stars[i] = [2]float64{5 * random.Float64(), 5 * random.Float64()}
			}
		}
		if err := ue.World().Barrier(); err != nil {
			return err
		}
		ue.StartTimer()
		pairs, err := exercise.Pairs(ue, stars)
		ue.StopTimer()
		if err == nil && ue.Rank() == 0 {
			fmt.Println(pairs, "pairs")
		}
		return err
	})
}
