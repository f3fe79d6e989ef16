package rcce_test

import (
	"cmp"
	"math"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/gorcce/gorcce/rcce"
)

// stream returns the time that UE 0 takes to send some buffers to UE 1, which has ones like them.
func stream(t *testing.T, buffers func(yield func([]byte) bool)) time.Duration {
	return simulate(t, rcce.Config{UEs: 2}, func(ue *rcce.UE) (err error) {
		for buf := range buffers {
			if ue.Rank() == 0 {
				err = cmp.Or(err, rcce.Send(ue, buf, 1))
			} else {
				err = cmp.Or(err, rcce.Recv(ue, buf, 0))
			}
		}
		return err
	}).Elapsed
}

func TestTheSameBytesCostTheSameInPieces(t *testing.T) {
	const size, piece = 1 << 20, 4096
	inPieces := func(piece int) time.Duration {
		return stream(t, func(yield func([]byte) bool) { slices.Chunk(make([]byte, size), piece)(yield) })
	}
	oneBuffer := stream(t, func(yield func([]byte) bool) {
		slices.Values(slices.Repeat([][]byte{make([]byte, piece)}, size/piece))(yield)
	})
	// The pieces add only their handshakes, each as long as the silicon's shortest message.
	whole, pieces, handshakes := inPieces(size), inPieces(piece), size/piece*2060*time.Nanosecond
	if (pieces - whole).Abs() > handshakes {
		t.Errorf("whole it takes %v, and in pieces %v", whole, pieces)
	}
	if want := size / piece * 38450 * time.Nanosecond; math.Abs(float64(oneBuffer)/float64(want)-1) > 0.07 {
		t.Errorf("one buffer over and over takes %v, and on the silicon %v", oneBuffer, want)
	}
}

func TestTimesDoNotDependOnTheCollector(t *testing.T) {
	fresh := func(collectEvery int) time.Duration {
		return stream(t, func(yield func([]byte) bool) {
			for i := range 3000 {
				if yield(make([]byte, 8+i%7*300)); i%collectEvery == 0 {
					runtime.GC()
				}
			}
		})
	}
	if seldom, often := fresh(3000), fresh(100); seldom != often {
		t.Errorf("the run takes %v, but %v when the collector reuses addresses", seldom, often)
	}
}

// ownerBeside returns how long UE 0 takes to fill its own MPB, while the others run poll until its flag is set.
func ownerBeside(t *testing.T, ues int, poll func(ue *rcce.UE, done *rcce.Flag, block *rcce.Block) error) (took float64) {
	simulate(t, rcce.Config{UEs: ues}, func(ue *rcce.UE) error {
		block, errBlock := ue.Malloc(4096)
		done, errFlag := ue.AllocFlag()
		if ue.Rank() == 0 {
			errFlag = cmp.Or(errFlag, ue.Lock(0))
		}
		if err := cmp.Or(errBlock, errFlag, ue.World().Barrier()); err != nil || ue.Rank() != 0 {
			return cmp.Or(err, poll(ue, done, block))
		}
		ue.Compute(10_000)
		start, err := ue.Wtime(), error(nil)
		for buf, i := make([]byte, 4096), 0; i < 10; i++ {
			err = cmp.Or(err, rcce.Put(ue, block, 0, buf, 0))
		}
		took = ue.Wtime() - start
		return cmp.Or(err, rcce.Put(ue, block, 0, slices.Repeat([]byte{1}, 32), 0), ue.WriteFlag(done, true, 0), ue.Unlock(0))
	})
	return took
}

func TestPollsOccupyTheMPB(t *testing.T) {
	readFlag := func(pause int64) func(*rcce.UE, *rcce.Flag, *rcce.Block) error {
		return func(ue *rcce.UE, done *rcce.Flag, _ *rcce.Block) (err error) {
			for set := false; !set && err == nil; ue.Compute(pause) {
				set, err = ue.ReadFlag(done, 0)
			}
			return err
		}
	}
	alone := ownerBeside(t, 1, nil)
	for name, poll := range map[string]func(*rcce.UE, *rcce.Flag, *rcce.Block) error{
		"a flag": readFlag(0),
		"a line": func(ue *rcce.UE, _ *rcce.Flag, block *rcce.Block) (err error) {
			for line := make([]byte, 32); line[0] == 0 && err == nil; {
				err = rcce.Get(ue, line, block, 0, 0)
			}
			return err
		},
		"a lock": func(ue *rcce.UE, _ *rcce.Flag, _ *rcce.Block) error { return cmp.Or(ue.Lock(0), ue.Unlock(0)) },
	} {
		if few, all := ownerBeside(t, 4, poll)/alone, ownerBeside(t, 48, poll)/alone; few > 1.05 || all < 2 {
			t.Errorf("polls of %s slow its owner %.2f times if 3 UEs make them, and %.2f times if 47 do", name, few, all)
		}
	}
	if patient := ownerBeside(t, 48, readFlag(5000)) / alone; patient > 1.1 {
		t.Errorf("47 UEs that pause between their polls slow the owner %.2f times", patient)
	}
}
