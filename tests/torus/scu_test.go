package torus

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gorcce/gorcce/rcce"
	"github.com/gorcce/gorcce/torus"
	"github.com/gorcce/gorcce/torus/scu"
)

type transfer = scu.Transfer[uint32]

// walk is the naive model of a DMA engine: the index of each word, one at a time.
func walk(t transfer) (indices []int) {
	at := 0
	for range t.Blocks {
		for range t.BlockLen - 1 {
			indices = append(indices, at)
			at++
		}
		indices = append(indices, at)
		at += t.Stride
	}
	return indices
}

// randomEnd returns a transfer of so many words, on a buffer that only just holds
// it at each of offsets.
func randomEnd(rng *rand.Rand, words, count, salt int) (t transfer, offsets []int) {
	for t.Blocks = 1 + rng.IntN(words); words%t.Blocks != 0; {
		t.Blocks--
	}
	t.BlockLen, t.Stride = words/t.Blocks, 1+rng.IntN(4)
	span := slices.Max(walk(t)) + 1
	for _, i := range rng.Perm(count) {
		offsets = append(offsets, i*span)
	}
	t.Buf = pattern[uint32](salt, count*span)
	return t, offsets
}

// randomShapes runs all wires at once, started and completed in every way. Each
// sender draws from a seed of its own, which its receiver replays.
func randomShapes(dims ...int) program {
	return func(ue *rcce.UE) {
		g := get(torus.New(ue, ue.World(), dims...))
		u := get(scu.Init[uint32](ue, g))
		for round := range 12 {
			plan := func(sender int, d torus.Dir) (send, recv transfer, from, to []int) {
				rng := rand.New(rand.NewPCG(uint64(round), uint64(sender*10+int(d))))
				words, count := 1+rng.IntN([]int{4, 60, 2500}[rng.IntN(3)]), max(1, rng.IntN(6)-2)
				send, from = randomEnd(rng, words, count, rng.IntN(1000))
				recv, to = randomEnd(rng, words, count, 1000)
				send.Dir, send.Mode, recv.Dir, recv.Mode = d, scu.Send, d.Opposite(), scu.Recv
				return send, recv, from, to
			}
			own := rand.New(rand.NewPCG(uint64(round), uint64(1000+g.Rank())))
			var starts, checks []func()
			start := func(t transfer, offsets []int) func() {
				switch {
				case len(offsets) > 1:
					return func() { must(u.StartAt(t, offsets...)) }
				case own.IntN(2) == 0:
					return func() { must(u.Start(t)) }
				}
				must(u.SetDMA(t))
				return func() { must(u.StartAddr(transfer{Buf: t.Buf, Dir: t.Dir, Mode: t.Mode, BlockLen: 99})) }
			}
			for dim := range 4 {
				d := torus.Plus(dim) + torus.Dir(round>>dim&1)
				mine, _, offsets, _ := plan(g.Rank(), d)
				theirs, recv, from, to := plan(g.Neighbor(d.Opposite()), d)
				want, sources := slices.Clone(recv.Buf), walk(theirs)
				for k := range from {
					for i, at := range walk(recv) {
						want[to[k]+at] = theirs.Buf[from[k]+sources[i]]
					}
				}
				starts = append(starts, start(mine, offsets), start(recv, to))
				checks = append(checks, func() { same(fmt.Sprintf("round %d, %v", round, recv), recv.Buf, want) })
			}
			for _, i := range own.Perm(len(starts)) {
				starts[i]()
			}
			// The program's own messages and collectives go on among the same UEs.
			got := []int{0}
			must(rcce.SendRecv(ue, []int{g.Rank()}, g.Neighbor(torus.TP), got, g.Neighbor(torus.TM)))
			equal("message", got[0], g.Neighbor(torus.TM))
			if round%4 == 0 {
				must(g.Barrier())
			}
			if own.IntN(2) == 0 {
				must(u.CompleteAll())
			}
			for _, d := range own.Perm(scu.Wires) {
				if own.IntN(2) == 0 {
					must(u.Complete(torus.Dir(d)))
				}
				for mode := scu.Send; mode != scu.Idle; {
					mode = get(u.Poll(torus.Dir(d)))
				}
			}
			for _, check := range checks {
				check()
			}
		}
		must(u.Free())
	}
}

func TestRandomShapes(t *testing.T) {
	for _, dims := range grids() {
		t.Run(fmt.Sprint(dims), func(t *testing.T) { everyWay(t, product(dims), randomShapes(dims...)) })
	}
}

func send(buf []uint32, d torus.Dir) transfer {
	return transfer{Buf: buf, Dir: d, Mode: scu.Send, BlockLen: len(buf)}
}

func receive(buf []uint32, d torus.Dir) transfer {
	return transfer{Buf: buf, Dir: d, Mode: scu.Recv, BlockLen: len(buf)}
}

func TestRegistersPersistForEachWire(t *testing.T) {
	everyWay(t, 1, func(ue *rcce.UE) {
		u := get(scu.Init[uint32](ue, ring(ue)))
		data := []uint32{0, 1, 2, 3, 4, 5, 6, 7}
		byAddress := func(d torus.Dir, want ...uint32) {
			got := make([]uint32, len(want))
			must(u.StartAddr(transfer{Buf: data, Dir: d, Mode: scu.Send}))
			must(u.Start(receive(got, d.Opposite())))
			must(u.CompleteAll())
			same(d.String(), got, want)
		}
		must(u.SetDMA(transfer{Dir: torus.XP, BlockLen: 2, Blocks: 2, Stride: 3}, transfer{Dir: torus.YP, BlockLen: 1, Blocks: 3, Stride: 2}))
		byAddress(torus.XP, 0, 1, 4, 5)
		byAddress(torus.YP, 0, 2, 4)
		refused(u.Start(send(data, torus.XP), transfer{Dir: torus.ZP}), rcce.ErrArgument, "BlockLen 0")
		byAddress(torus.XP, 0, 1, 4, 5)
		must(u.Start(send(data[:3], torus.XP), receive(make([]uint32, 3), torus.XM)))
		must(u.CompleteAll())
		byAddress(torus.XP, 0, 1, 2) // Start has loaded them anew
		byAddress(torus.YP, 0, 2, 4)
	})
}

func TestStartNeverBlocksAndPollSaysWhat(t *testing.T) {
	everyWay(t, 2, func(ue *rcce.UE) {
		u := get(scu.Init[uint32](ue, ring(ue)))
		out, in := pattern[uint32](ue.Rank(), 9000), make([]uint32, 9000)
		if ue.Rank() == 0 {
			must(u.Start(send(out, torus.TP), receive(in, torus.TM)))
			same("polls", []int{int(get(u.Poll(torus.XP))), int(get(u.Poll(torus.TM))), int(get(u.Poll(torus.TP)))}, []int{0, 1, 2})
		}
		if must(ue.World().Barrier()); ue.Rank() == 1 {
			must(u.Start(send(out, torus.TP), receive(in, torus.TM)))
		}
		must(u.Complete(torus.TM, torus.TP))
		equal("poll", get(u.Poll(torus.TP)), scu.Idle)
		same("data", in, pattern[uint32](1-ue.Rank(), 9000))
	})
}

func TestUnequalTotalsWriteNothing(t *testing.T) {
	for _, words := range [][2]int{{6, 8}, {8, 6}, {5000, 4000}} {
		for stride := 1; stride <= 2; stride++ {
			run(t, rcce.Config{UEs: 2}, func(ue *rcce.UE) {
				u := get(scu.Init[uint32](ue, ring(ue)))
				in := make([]uint32, 9000)
				recv := transfer{Buf: in, Dir: torus.TM, Mode: scu.Recv, BlockLen: 2, Blocks: words[1] / 2, Stride: stride}
				must(u.Start(send(pattern[uint32](1, words[0]), torus.TP), recv))
				err := u.Complete(torus.TP)
				refused(err, rcce.ErrLength, "the send on T+")
				refused(err, rcce.ErrLength, ": scu.Start: ")
				refused(u.Complete(torus.TM), rcce.ErrLength, fmt.Sprintf("sends %d bytes", 4*words[0]))
				same("refused", in, make([]uint32, 9000))
				must(u.Start(send([]uint32{7}, torus.TP), receive(in[:1], torus.TM)))
				must(u.CompleteAll())
				equal("the next transfer", in[0], 7)
			})
		}
	}
}

func TestBadTransfersStartNothing(t *testing.T) {
	run(t, rcce.Config{UEs: 1}, func(ue *rcce.UE) {
		refused(errorOf(scu.Init[*int](ue, ring(ue))), rcce.ErrType, "pointer")
		refused(errorOf(scu.Init[int](ue, nil)), rcce.ErrCommUndefined, "torus.New")
		u, buf := get(scu.Init[uint32](ue, ring(ue))), make([]uint32, 10)
		good := send(buf, torus.TP)
		for _, c := range []struct {
			t    transfer
			kind rcce.Code
			text string
		}{
			{transfer{Mode: scu.Send, BlockLen: 11}, rcce.ErrSource, "buffer of 10"},
			{transfer{Mode: scu.Send, BlockLen: 3, Blocks: 2, Stride: 6}, rcce.ErrSource, "stride 6"},
			{transfer{Mode: scu.Recv, BlockLen: 2, Blocks: 4, Stride: 2}, rcce.ErrTarget, "do not fit"},
			{transfer{Mode: scu.Recv, BlockLen: 2, Blocks: 3, Stride: math.MaxInt}, rcce.ErrTarget, "do not fit"},
			{transfer{Mode: scu.Recv, BlockLen: 4, Blocks: 1 << 62}, rcce.ErrTarget, "do not fit"},
			{transfer{Mode: scu.Send, BlockLen: 1, Stride: -1}, rcce.ErrArgument, "negative"},
			{transfer{BlockLen: 1}, rcce.ErrArgument, "Send or Recv"},
		} {
			c.t.Buf, c.t.Dir = buf, torus.XP
			refused(u.Start(good, c.t), c.kind, c.text)
		}
		refused(u.Start(good, send(buf, torus.SP)), rcce.ErrArgument, "no wire leads towards S+")
		refused(u.Start(good, receive(buf, torus.TP)), scu.ErrBusy, "twice")
		refused(u.StartAddr(good), rcce.ErrArgument, "SetDMA first")
		refused(u.StartAt(good, 0, 1), rcce.ErrSource, "from word 1")
		refused(u.StartAt(good, -1), rcce.ErrSource, "from word -1")
		refused(u.Complete(-1), rcce.ErrArgument, "no wire")
		refused(errorOf(u.Poll(8)), rcce.ErrArgument, "no wire")
		equal("the wire", get(u.Poll(torus.TP)), scu.Idle)

		must(u.Start(good))
		for _, err := range []error{u.Start(good), u.SetDMA(good), u.StartAddr(good), u.StartAt(good, 0), u.Free()} {
			refused(err, scu.ErrBusy, "T+ still has a send open")
		}
		must(u.Start(receive(make([]uint32, 10), torus.TM)))
		must(u.CompleteAll())
		must(u.Free())
		refused(u.Start(good), rcce.ErrNil, "freed")
	})
}

func TestPartitionsHaveTheirOwnWires(t *testing.T) {
	everyWay(t, 6, func(ue *rcce.UE) {
		g := get(torus.New(ue, get(ue.World().Split(ue.Rank()%2, -ue.Rank())), 3))
		u, got := get(scu.Init[uint32](ue, g)), []uint32{99}
		must(u.Start(send([]uint32{uint32(ue.Rank())}, torus.TP), receive(got, torus.TM)))
		must(u.CompleteAll())
		equal("the sender", int(got[0]), (ue.Rank()+2)%6)
	})
}

func TestDeadlockNamesTheWire(t *testing.T) {
	_, err := try(rcce.Config{UEs: 2, Sim: true}, func(ue *rcce.UE) {
		u := get(scu.Init[uint32](ue, ring(ue)))
		must(u.Start(send([]uint32{1}, torus.TP)))
		_ = u.CompleteAll() // Run reports why
	})
	if !errors.Is(err, rcce.ErrDeadlock) || !strings.Contains(err.Error(), "UE 1 to receive on T-") {
		t.Fatal(err)
	}
}

func TestCheckerSeesWordsChangedInFlight(t *testing.T) {
	scribble := func(index int) program {
		return func(ue *rcce.UE) {
			u, buf := get(scu.Init[uint32](ue, ring(ue))), make([]uint32, 3)
			must(u.Start(transfer{Buf: buf, Dir: torus.TP, Mode: scu.Send, BlockLen: 1, Blocks: 2, Stride: 2}, receive(make([]uint32, 2), torus.TM)))
			buf[index]++
			must(u.CompleteAll())
		}
	}
	finds(t, rcce.Config{UEs: 2}, scribble(2), "buffer-changed", "scu.Start")
	everyWay(t, 2, scribble(1)) // a gap is the program's own
}

func TestSteadyStateAllocatesNothing(t *testing.T) {
	run(t, rcce.Config{UEs: 1}, func(ue *rcce.UE) {
		u, n := get(scu.Init[uint32](ue, ring(ue))), newNode(ue, ring(ue), 64)
		strided := transfer{Buf: make([]uint32, 99), Dir: torus.TP, Mode: scu.Send, BlockLen: 3, Blocks: 4, Stride: 5}
		in := make([]uint32, 12)
		equal("allocations", testing.AllocsPerRun(100, func() {
			must(u.Start(strided, receive(in, torus.TM)))
			must(u.CompleteAll())
			must(n.counter.Reset(64))
			must(n.Barrier())
			get(n.fifo.Inject(n.to(0, 64)))
			must(n.counter.Wait())
		}), 0)
	})
}
