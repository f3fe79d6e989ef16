// Farm finds primes with a task farm. UE 0 hands a range of numbers to whichever
// worker is free, and gets back a list of any length. Tags say what a message is.
package main

import (
	"errors"
	"flag"
	"fmt"
	"slices"

	"github.com/gorcce/gorcce/rcce"
)

const span = 500

var tasks = flag.Int("tasks", 100, "how many ranges there are")

// A result's tag is the number of its task. These come after those.
const (
	idle = 1<<30 + iota // to the farmer: a worker's first message
	task                // to a worker
	stop                // to a worker
)

func primes(from, to int) (found []int) {
	for n := max(from, 2); n < to; n++ {
		d := 2
		for d*d <= n && n%d != 0 {
			d++
		}
		if d*d > n {
			found = append(found, n)
		}
	}
	return found
}

func work(c *rcce.Comm) error {
	err := rcce.SendTag(c, []int{}, 0, idle)
	for number := []int{0}; err == nil; {
		var got rcce.Envelope
		if got, err = rcce.RecvTag(c, number, 0, rcce.AnyTag); err != nil || got.Tag == stop {
			break
		}
		err = rcce.SendTag(c, primes(number[0]*span, (number[0]+1)*span), 0, number[0])
	}
	return err
}

func farm(c *rcce.Comm) ([]int, error) {
	results := make([][]int, max(*tasks, 0))
	for next, workers := 0, c.Size()-1; workers > 0; {
		found, got, err := rcce.RecvNew[int](c, rcce.AnySource, rcce.AnyTag)
		if err != nil {
			return nil, err
		}
		if got.Tag != idle {
			results[got.Tag] = found
		}
		if next < *tasks {
			err = rcce.SendTag(c, []int{next}, got.Source, task)
			next++
		} else {
			err = rcce.SendTag(c, []int{}, got.Source, stop)
			workers--
		}
		if err != nil {
			return nil, err
		}
	}
	return slices.Concat(results...), nil
}

func main() {
	flag.Parse()
	rcce.Main(func(ue *rcce.UE) error {
		switch {
		case ue.Size() < 2:
			return errors.New("a farm needs a worker; use -nue 2 or more")
		case ue.Rank() != 0:
			return work(ue.World())
		}
		found, err := farm(ue.World())
		if err != nil {
			return err
		}
		if !slices.Equal(found, primes(0, *tasks*span)) {
			return errors.New("the result differs from a serial search's")
		}
		fmt.Printf("%d primes below %d, by %d workers: verified\n", len(found), *tasks*span, ue.Size()-1)
		return nil
	})
}
