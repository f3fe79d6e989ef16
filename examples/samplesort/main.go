// Samplesort sorts numbers that are spread over the UEs. A sample of them says where
// to cut, each UE sends every number to the UE that owns its range, and each sorts
// what it gets. Nobody knows beforehand how much that will be.
package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/gorcce/gorcce/rcce"
)

const total = 96_000

// input returns a UE's share of the numbers.
func input(rank, ues int) []int32 {
	random := rand.New(rand.NewPCG(1, uint64(rank)))
	mine := make([]int32, (total+rank)/ues)
	for i := range mine {
		mine[i] = random.Int32()
	}
	return mine
}

func sampleSort(c *rcce.Comm, mine []int32) ([]int32, error) {
	n := c.Size()
	slices.Sort(mine)
	sample, samples := make([]int32, n), make([]int32, n*n)
	for i := range sample {
		sample[i] = mine[i*len(mine)/n]
	}
	if err := rcce.Allgather(c, samples, sample); err != nil {
		return nil, err
	}
	slices.Sort(samples)

	parts := make([][]int32, n)
	for rank := n - 1; rank > 0; rank-- {
		cut, _ := slices.BinarySearch(mine, samples[rank*n+n/2])
		mine, parts[rank] = mine[:cut], mine[cut:]
	}
	parts[0] = mine
	parts, err := rcce.Alltoallv(c, parts)
	mine = slices.Concat(parts...)
	slices.Sort(mine)
	return mine, err
}

func main() {
	rcce.Main(func(ue *rcce.UE) error {
		mine, err := sampleSort(ue.World(), input(ue.Rank(), ue.Size()))
		if err != nil {
			return err
		}
		sorted, err := rcce.Gatherv(ue.World(), mine, 0)
		if err != nil || ue.Rank() != 0 {
			return err
		}
		var serial []int32
		for rank := range ue.Size() {
			serial = append(serial, input(rank, ue.Size())...)
		}
		if slices.Sort(serial); !slices.Equal(slices.Concat(sorted...), serial) {
			return errors.New("the result differs from a serial sort's")
		}
		fmt.Printf("%d numbers sorted on %d UEs: verified\n", total, ue.Size())
		return nil
	})
}
