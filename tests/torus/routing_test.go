package torus

import (
	"fmt"
	"slices"
	"testing"

	"github.com/gorcce/gorcce/rcce"
	"github.com/gorcce/gorcce/torus"
	"github.com/gorcce/gorcce/torus/directput"
)

// The receiver looks when the counter has first fallen, and sees which end has come.
func TestOnlyTheDynamicChannelOvertakes(t *testing.T) {
	const window, size = 4096, 8 * 4096
	type settings = directput.Descriptor
	for _, c := range []struct {
		settings
		overtakes bool
	}{
		{settings{}, false},
		{settings{Channel: directput.DynamicChannel}, false},
		{settings{Routing: directput.Dynamic}, true},
		{settings{Routing: directput.Dynamic, Channel: directput.DynamicChannel, Zone: 3, Paced: true, FIFOMap: directput.MapFIFOs(torus.TP, torus.TM)}, true},
		{settings{Routing: directput.Dynamic, StayOnBubble: true}, false},
		{settings{Routing: directput.Dynamic, Channel: directput.DeterministicChannel}, false},
		{settings{Routing: directput.Dynamic, Channel: directput.HighPriorityChannel}, false},
	} {
		run(t, rcce.Config{UEs: 2, Sim: true}, func(ue *rcce.UE) {
			n := newNode(ue, ring(ue), size)
			must(n.counter.Reset(size * ue.Rank()))
			must(n.Barrier())
			if d := c.settings; ue.Rank() == 0 {
				d.Payload, d.Length, d.Dest, d.RecvBase, d.Counter = n.payload, size, 1, dataSlot, counterSlot
				get(n.fifo.InjectWindows(d, window))
			} else {
				for left := size; left == size; {
					left = get(n.counter.Load())
				}
				sent := pattern[byte](0, size)
				equal(fmt.Sprintf("%+v: the start is there", c.settings), slices.Equal(n.in[:window], sent[:window]), !c.overtakes)
				must(n.counter.Wait())
				same("all", n.in, sent)
			}
			must(n.Free())
		})
	}
}

func TestFIFOSubgroups(t *testing.T) {
	run(t, rcce.Config{UEs: 1}, func(ue *rcce.UE) {
		n := newNode(ue, ring(ue), 8) // it has the first FIFO
		refused(errorOf(n.NewFIFOIn(0, 0, 4)), rcce.ErrMalloc, "is taken")
		refused(errorOf(n.NewFIFOIn(0, 8, 4)), rcce.ErrArgument, "8 subgroups of 8")
		refused(errorOf(n.NewFIFOIn(8, 0, 4)), rcce.ErrArgument, "routing_test.go:")
		equal("room", get(n.NewFIFOIn(0, 1, 4)).Room(), 4)
		get(n.NewFIFOIn(7, 7, 4))
		for range directput.MaxFIFOs - 3 {
			get(n.NewFIFO(1))
		}
		refused(errorOf(n.NewFIFO(1)), rcce.ErrMalloc, "at most 64")
		must(n.Free())
	})
}

func TestRegionsAreFreedInAnyOrder(t *testing.T) {
	run(t, rcce.Config{UEs: 1}, func(ue *rcce.UE) {
		n := newNode(ue, ring(ue), 8)
		var regions []*directput.Region
		for range 5 {
			regions = append(regions, get(directput.Register(n.Unit, n.out)))
		}
		for _, i := range []int{0, 4, 2} {
			must(regions[i].Free())
		}
		must(n.Free())
		for i, r := range regions {
			equal(fmt.Sprint("the size of region ", i), r.Size(), 0)
		}
	})
}
