package search

import (
	"context"
	"runtime"
	"testing"
	"time"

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
