package search

import (
	"context"
	"io"
	"os"
	"runtime"
	"testing"
	"time"

	"github.com/gorcce/gorcce/internal/testkit"
	"github.com/gorcce/gorcce/rcce"
)

//go:noinline
func countUpTo(most int, counts map[string]*int) { *counts["polls"] = min(*counts["polls"]+1, most) }

// What these loops do shows only to a host that can follow their instructions.
var followedLoops = []scene{
	{"a loop that counts in a package variable, and fails at 77", noProof, "counts its turns", polled(func(_ *rcce.UE, isSet func() bool) {
		for polls.Store(0); !isSet(); {
			countPoll()
		}
		assert(polls.Load() != 77)
	})},
	{"a loop that counts in a map, as far as 100", found, "", polled(func(_ *rcce.UE, isSet func() bool) {
		counts := map[string]*int{"polls": new(int)}
		for !isSet() {
			countUpTo(100, counts)
		}
		assert(*counts["polls"] != 77)
	})},
	{"a loop that sleeps", proved, "", polled(func(_ *rcce.UE, isSet func() bool) {
		for !isSet() {
			time.Sleep(time.Millisecond)
		}
	})},
	{"a loop that yields", proved, "", polled(func(_ *rcce.UE, isSet func() bool) {
		for !isSet() {
			runtime.Gosched()
		}
	})},
	{"a loop that counts in a file", noProof, "uses a file", polled(func(_ *rcce.UE, isSet func() bool) {
		file := got(os.Open(os.Args[0]))
		for !isSet() {
			got(file.Seek(1, io.SeekCurrent))
		}
		assert(got(file.Seek(0, io.SeekCurrent)) != 77)
		must(file.Close())
	})},
	{"a loop with the host's clock", noProof, "looks at a clock", polled(func(_ *rcce.UE, isSet func() bool) {
		for began := time.Now(); !isSet(); {
			assert(time.Since(began) < time.Hour)
		}
	})},
	{"a loop with a timer", noProof, "looks at a clock", polled(func(_ *rcce.UE, isSet func() bool) {
		for late := time.After(time.Hour); !isSet(); {
			select {
			case <-late:
				assert(false)
			default:
			}
		}
	})},
	{"a loop with a context", noProof, "looks at a clock", polled(func(_ *rcce.UE, isSet func() bool) {
		ctx, cancel := context.WithTimeout(context.Background(), time.Hour)
		defer cancel()
		for !isSet() {
			assert(ctx.Err() == nil)
		}
	})},
}

func TestLoopsThatAreFollowed(t *testing.T) { searchScenes(t, followedLoops) }

func TestLoopsThatAreFollowedInC(t *testing.T) {
	searchScenesInC(t, "loops.c", []sceneInC{
		{"counts-in-the-kernel", "goroutine", noProof, "uses a file"},
		{"counts-in-the-kernel", "process", noProof, "uses a file"},
		{"gives-up-by-cycles", "process", found, "gives up"},
	})
	for _, plain := range withoutProbes(t, "loops.c") {
		plain.run(t, 2, "-exhaustive", "counts-in-the-kernel").Expect(t, noProof, "loops.c:", "uses a file")
		plain.run(t, 2, "-exhaustive", "gives-up-by-cycles").Expect(t, noProof, "loops.c:", "looks at a clock")
	}
}

func TestASpinWithoutProbesIsNoProofAndNoFailure(t *testing.T) {
	testkit.Long(t)
	t.Parallel()
	withoutProbes(t, "others.c")[1].run(t, 2, "-exhaustive", "spins").Expect(t, noProof, "others.c:1000: ", "with probes")
}
