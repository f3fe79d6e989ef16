// Command ue is the program named by its argument, for rccerun to search.
package main

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/gorcce/gorcce/rcce"
)

func main() {
	rcce.Main(map[string]func(*rcce.UE) error{"fanin": fanIn, "rare": rare, "endless": endless}[os.Args[1]])
}

func gather(ue *rcce.UE) (order []int, err error) {
	if ue.Rank() > 0 {
		return nil, rcce.Send(ue, []int{0}, 0)
	}
	for range ue.Size() - 1 {
		from, err := rcce.RecvAny(ue, []int{0})
		if err != nil {
			return nil, err
		}
		order = append(order, from)
	}
	return order, nil
}

func fanIn(ue *rcce.UE) error {
	_, err := gather(ue)
	return err
}

func rare(ue *rcce.UE) error {
	order, err := gather(ue)
	if ue.Rank() == 0 {
		fmt.Println(order)
	}
	if slices.Equal(order, []int{3, 1, 4, 2}) {
		return errors.New("the rare order")
	}
	return err
}

func endless(ue *rcce.UE) (err error) {
	for found := ue.Rank() > 0; !found && err == nil; {
		found, err = ue.Probe(1)
	}
	return err
}
