package search

import (
	"errors"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gorcce/gorcce/rcce"
)

// polled has UE 1 set a flag, and UE 0 run a loop that reads it.
func polled(loop func(ue *rcce.UE, isSet func() bool)) func(*rcce.UE) {
	return func(ue *rcce.UE) {
		if flag := got(ue.AllocFlag()); ue.Rank() == 1 {
			must(ue.WriteFlag(flag, true, 0))
		} else {
			loop(ue, func() bool { return got(ue.ReadFlag(flag, 0)) })
		}
	}
}

func pollUpTo(limit int, isSet func() bool) (turns int) {
	for turns < limit && !isSet() {
		turns++
	}
	return turns
}

var polls atomic.Int64

//go:noinline
func countPoll() { polls.Add(1) }

var loops = []scene{
	{"a loop of 66 turns", found, "gives up", polled(func(_ *rcce.UE, isSet func() bool) { assert(pollUpTo(66, isSet) < 66) })},
	{"a loop of 300 turns that ends in the 290th", found, "", polled(func(_ *rcce.UE, isSet func() bool) { assert(pollUpTo(300, isSet) != 290) })},
	{"a loop of 100,000 turns", found, "", polled(func(_ *rcce.UE, isSet func() bool) { assert(pollUpTo(100_000, isSet) < 100_000) })},
	{"the same, with no assertion", noProof, "ends by itself", polled(func(_ *rcce.UE, isSet func() bool) { pollUpTo(100_000, isSet) })},
	{"a loop of ten million turns", noProof, "counts its turns", polled(func(_ *rcce.UE, isSet func() bool) { assert(pollUpTo(1e7, isSet) < 1e7) })},
	{"a loop of 70 turns, with none", proved, "", polled(func(_ *rcce.UE, isSet func() bool) { pollUpTo(70, isSet) })},
	{"a loop that counts to 3", found, "for 3 turns", polled(func(_ *rcce.UE, isSet func() bool) { assert(pollUpTo(1<<40, isSet) != 3) })},
	{"a loop that counts in a package variable, and fails from 30 to 50", found, "", polled(func(_ *rcce.UE, isSet func() bool) {
		for polls.Store(0); !isSet(); {
			countPoll()
		}
		assert(polls.Load() < 30 || polls.Load() > 50)
	})},
	{"a loop that probes for two tags", proved, "", func(ue *rcce.UE) {
		world := ue.World()
		for tag := 1; tag <= 2 && ue.Rank() == 1; tag++ {
			must(rcce.SendTag(world, []int{0}, 0, tag))
		}
		takes := func(tag int) bool {
			_, waiting, err := world.Iprobe(1, tag)
			if must(err); waiting {
				got(rcce.RecvTag(world, []int{0}, 1, tag))
			}
			return waiting
		}
		for ue.Rank() == 0 && (takes(1) || !takes(2)) {
			continue
		}
	}},
	{"a loop with a clock", noProof, "reads a clock", polled(func(ue *rcce.UE, isSet func() bool) {
		until(func() bool { return isSet() || ue.Wtime() > 10 })
	})},
	{"a single test on a loop's line", found, "", func(ue *rcce.UE) {
		f, g := got(ue.AllocFlag()), got(ue.AllocFlag())
		if ue.Rank() == 1 {
			must(errors.Join(ue.WriteFlag(f, true, 0), ue.WriteFlag(g, true, 0)))
			return
		}
		isSet := func(f *rcce.Flag) bool { return got(ue.ReadFlag(f, 0)) }
		early := isSet(f)
		until(func() bool { return isSet(f) })
		assert(!early || isSet(g))
	}},
	{"two loops that remember a failed poll", found, "", func(ue *rcce.UE) {
		f, g := got(ue.AllocFlag()), got(ue.AllocFlag())
		if ue.Rank() == 1 {
			must(errors.Join(ue.WriteFlag(f, true, 0), ue.WriteFlag(g, true, 0)))
			assert(got(ue.Counter(0).Add(1)) < 2)
			return
		}
		waits := func(f *rcce.Flag) int64 {
			return int64(min(pollUpTo(1<<40, func() bool { return got(ue.ReadFlag(f, 0)) }), 1))
		}
		got(ue.Counter(0).Add(waits(f) + waits(g)))
	}},
	{"a loop that takes a lock to poll", proved, "", func(ue *rcce.UE) {
		flag := got(ue.AllocFlag())
		until(func() bool {
			must(ue.Lock(0))
			defer func() { must(ue.Unlock(0)) }()
			if ue.Rank() == 1 {
				must(ue.WriteFlag(flag, true, 0))
			}
			return got(ue.ReadFlag(flag, 0))
		})
	}},
	{"a finite loop of locks", found, "", func(ue *rcce.UE) {
		for turn := range 80 - 79*ue.Rank() {
			must(ue.Lock(0))
			if ue.Rank() == 1 {
				got(ue.Counter(0).Add(1))
			} else if turn == 74 || turn == 75 {
				got(ue.Counter(1).Add(got(ue.Counter(0).Load())))
			}
			must(ue.Unlock(0))
		}
		assert(ue.Rank() == 1 || got(ue.Counter(1).Load()) != 1)
	}},
}

func TestPollingLoops(t *testing.T) { searchScenes(t, loops) }

// The run with the longest spin would go on for hours.
func TestABudgetEndsARun(t *testing.T) {
	_, err := exhaust(t, rcce.Config{UEs: 2, MaxTime: time.Second}, polled(func(_ *rcce.UE, isSet func() bool) {
		for turn := 0; !isSet(); turn++ {
			if turn > 1000 {
				time.Sleep(100 * time.Millisecond)
			}
		}
	}))
	if !errors.Is(err, rcce.ErrUnfinished) {
		t.Error(err)
	}
}

func TestALoopThatRepeatsARefusedCallEnds(t *testing.T) {
	_, err := exhaust(t, rcce.Config{UEs: 1}, func(ue *rcce.UE) {
		block := got(ue.Malloc(32))
		until(func() bool { return errors.Is(rcce.Get(ue, []int{0}, block, 0, 0), rcce.ErrStopped) })
	})
	if !errors.Is(err, rcce.ErrUnfinished) || !strings.Contains(err.Error(), "a call that fails") {
		t.Error(err)
	}
}
