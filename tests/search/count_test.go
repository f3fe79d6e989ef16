// Package search tries -exhaustive as its users do. Package internal/tools/search
// compares it with a search that has no reduction.
package search

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gorcce/gorcce/internal/testkit"
	"github.com/gorcce/gorcce/rcce"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func must(err error) {
	if err != nil {
		panic(err)
	}
}

func got[T any](value T, err error) T {
	must(err)
	return value
}

func exhaust(t testing.TB, config rcce.Config, program func(*rcce.UE)) (rcce.Result, error) {
	config.Exhaustive = config.Schedule == ""
	result, err := rcce.Run(t.Context(), config, func(ue *rcce.UE) error { program(ue); return nil })
	if err != nil && strings.Contains(err.Error(), bySeed) {
		t.Errorf("the search has missed a failure: %v", err)
	}
	return result, err
}

// count is a program, and how many classes it has by reasoning.
type count struct {
	name           string
	ues, schedules int
	program        func(*rcce.UE)
}

func testCounts(t *testing.T, counts []count) {
	for _, c := range counts {
		t.Run(c.name, func(t *testing.T) {
			for _, check := range []bool{false, true} {
				result, err := exhaust(t, rcce.Config{UEs: c.ues, Check: check, MaxSchedules: 1000}, c.program)
				if err != nil || result.Schedules != c.schedules {
					t.Fatalf("with Check %v: %d schedules, want %d; %v", check, result.Schedules, c.schedules, err)
				}
			}
		})
	}
}

func until(found func() bool) {
	for done := false; !done; {
		done = found()
	}
}

func neighbours(ue *rcce.UE) (left, right int) {
	return (ue.Rank() + ue.Size() - 1) % ue.Size(), (ue.Rank() + 1) % ue.Size()
}

// fanIn returns the senders in order.
func fanIn(ue *rcce.UE) (order []int) {
	if ue.Rank() > 0 {
		must(rcce.Send(ue, []int{0}, 0))
		return nil
	}
	for range ue.Size() - 1 {
		order = append(order, got(rcce.RecvAny(ue, []int{0})))
	}
	return order
}

func lockOnce(ue *rcce.UE) {
	must(ue.Lock(0))
	must(ue.Unlock(0))
}

func TestCounts(t *testing.T) {
	testkit.Long(t)
	testCounts(t, []count{
		{"a ring of long messages", 16, 1, func(ue *rcce.UE) {
			left, right := neighbours(ue)
			message := make([]byte, 20_000)
			if ue.Rank() == 0 {
				must(rcce.Send(ue, message, right))
			}
			if must(rcce.Recv(ue, message, left)); ue.Rank() > 0 {
				must(rcce.Send(ue, message, right))
			}
		}},
		{"collectives", 8, 1, func(ue *rcce.UE) {
			half, v := got(ue.Split(func(rank int) int { return rank % 2 })), make([]int, 3000)
			must(errors.Join(half.Barrier(), rcce.Bcast(ue.World(), v, 3), rcce.Allreduce(half, v, v, rcce.Sum), ue.World().Barrier()))
		}},
		{"five senders", 6, 120, func(ue *rcce.UE) { fanIn(ue) }},
		{"three senders of tags", 4, 6, func(ue *rcce.UE) {
			for i := 1; ue.Rank() == 0 && i < ue.Size(); i++ {
				got(rcce.RecvTag(ue.World(), []int{0}, rcce.AnySource, rcce.AnyTag))
			}
			if ue.Rank() > 0 {
				must(rcce.SendTag(ue.World(), []int{0}, 0, ue.Rank()))
			}
		}},
		{"a lock", 4, 24, lockOnce},
		{"a lock on each side of a barrier", 3, 6 * 6, func(ue *rcce.UE) { lockOnce(ue); must(ue.World().Barrier()); lockOnce(ue) }},
		{"a counter", 4, 24, func(ue *rcce.UE) { got(ue.Counter(0).Add(1)) }},
		{"a ring that polls its requests", 16, 1, func(ue *rcce.UE) {
			left, right := neighbours(ue)
			send, receive := got(rcce.Isend(ue, []int{0}, right)), got(rcce.Irecv(ue, []int{0}, left))
			until(func() bool { return got(receive.Test()) })
			must(send.Wait())
		}},
		{"a ring that polls flags", 16, 1, func(ue *rcce.UE) {
			_, right := neighbours(ue)
			flag := got(ue.AllocFlag())
			must(ue.WriteFlag(flag, true, right))
			until(func() bool { return got(ue.ReadFlag(flag, ue.Rank())) })
		}},
		{"one look at a flag", 2, 2, func(ue *rcce.UE) {
			if flag := got(ue.AllocFlag()); ue.Rank() == 0 {
				must(ue.WriteFlag(flag, true, 1))
			} else {
				got(ue.ReadFlag(flag, 1))
			}
		}},
		{"one look at the clock rate", 2, 2, func(ue *rcce.UE) {
			if ue.Rank() == 0 {
				got(ue.SetFrequencyDivider(8))
			} else {
				got(ue.Power())
			}
		}},
	})
}

func TestOneOrderIn720IsFoundAndReplayed(t *testing.T) {
	rare := func(ue *rcce.UE) {
		if slices.Equal(fanIn(ue), []int{1, 2, 6, 4, 3, 5}) {
			panic("the rare order")
		}
	}
	result, err := exhaust(t, rcce.Config{UEs: 7}, rare)
	if err == nil || !strings.Contains(err.Error(), "round 3) gets the message of UE 6") || strings.Count(result.Schedule, ",") != 1 {
		t.Fatalf("want the two choices that are not the lowest sender, got %q: %v", result.Schedule, err)
	}
	if _, err := exhaust(t, rcce.Config{UEs: 7, Schedule: result.Schedule}, rare); err == nil || !strings.Contains(err.Error(), "the rare order") {
		t.Errorf("the replay: %v", err)
	}
}

func TestAFailureThatStopsItsRivalsIsReplayed(t *testing.T) {
	first := func(ue *rcce.UE) {
		if got(ue.Counter(0).Add(1)) == 0 && ue.Rank() == 2 {
			panic("UE 2 is first")
		}
	}
	result, _ := exhaust(t, rcce.Config{UEs: 3}, first)
	_, err := exhaust(t, rcce.Config{UEs: 3, Schedule: result.Schedule}, first)
	if result.Schedule == "" || err == nil || !strings.Contains(err.Error(), "UE 2 is first") || !strings.Contains(err.Error(), "before UE 1's next step") {
		t.Errorf("the replay of %q: %v", result.Schedule, err)
	}
}

func TestALookInVainIsTriedToo(t *testing.T) {
	for _, failing := range []bool{false, true} {
		_, err := exhaust(t, rcce.Config{UEs: 2}, func(ue *rcce.UE) {
			flag, waited := got(ue.AllocFlag()), false
			if ue.Rank() == 0 {
				must(ue.WriteFlag(flag, true, 1))
				return
			}
			for !got(ue.ReadFlag(flag, 1)) {
				waited = true
			}
			if waited == failing {
				panic("unexpected")
			}
		})
		if err == nil {
			t.Errorf("the run with waited = %v was not made", failing)
		}
	}
}

func TestALookInVainThatMattersCounts(t *testing.T) {
	seen := map[string]bool{}
	_, err := exhaust(t, rcce.Config{UEs: 2}, func(ue *rcce.UE) {
		flag, waited := got(ue.AllocFlag()), false
		for ue.Rank() == 1 && !got(ue.ReadFlag(flag, 1)) {
			waited = true
		}
		if ue.Rank() == 0 {
			must(ue.WriteFlag(flag, true, 1))
			got(ue.Counter(0).Add(1))
		} else if waited {
			seen[fmt.Sprint(got(ue.Counter(0).Load()))] = true
		}
	})
	if err != nil || len(seen) != 2 {
		t.Errorf("after a wait it has seen %v: %v", seen, err)
	}
}

func TestALoopThatGivesUpIsSearchedAsFinite(t *testing.T) {
	for _, looks := range []int{10, 1000} {
		result, err := exhaust(t, rcce.Config{UEs: 2}, func(ue *rcce.UE) {
			for range looks {
				got(ue.Probe(1 - ue.Rank()))
			}
		})
		if err != nil || result.Schedules != 1 {
			t.Errorf("%d looks: %d schedules; %v", looks, result.Schedules, err)
		}
	}
}

func TestAMissingFlushIsFoundOnNonCoherentMemory(t *testing.T) {
	for _, ordered := range []bool{false, true} {
		_, err := exhaust(t, rcce.Config{UEs: 2, NonCoherent: true}, func(ue *rcce.UE) {
			word := got(rcce.Shmalloc[int](ue, 1))
			must(ue.World().Barrier())
			if ue.Rank() == 0 {
				word[0] = 1
				must(ue.Shflush())
			}
			if ordered {
				must(ue.World().Barrier())
			}
			if must(ue.Shflush()); word[0] != 1 {
				panic("stale")
			}
		})
		if (err == nil) != ordered {
			t.Errorf("with a barrier %v: %v", ordered, err)
		}
	}
}

func TestEndsThatAreNoProof(t *testing.T) {
	var runs atomic.Int32
	for _, c := range []struct {
		says    string
		kind    error
		config  rcce.Config
		program func(*rcce.UE)
	}{
		{"with 10 run", rcce.ErrUnfinished, rcce.Config{MaxSchedules: 10}, lockOnce},
		{"with 1 run", rcce.ErrUnfinished, rcce.Config{MaxTime: time.Nanosecond}, lockOnce},
		{"goes on polling", rcce.ErrUnfinished, rcce.Config{UEs: 2}, func(ue *rcce.UE) {
			for found, err := false, error(nil); !found && err == nil; {
				found, err = ue.Probe(1 - ue.Rank())
			}
		}},
		{"which may never end", rcce.ErrUnfinished, rcce.Config{UEs: 1}, func(ue *rcce.UE) {
			for err := error(nil); err == nil; {
				_, err = ue.Counter(0).Add(1)
			}
		}},
		{"does not repeat", rcce.ErrUnfinished, rcce.Config{}, func(ue *rcce.UE) {
			if ue.Rank() == 0 && runs.Add(1) > 2 {
				got(ue.Counter(0).Add(1))
			}
			lockOnce(ue)
		}},
		{"does not fit", rcce.ErrConfig, rcce.Config{Schedule: "0m.1=3"}, lockOnce},
		{"names UE 9", rcce.ErrConfig, rcce.Config{Schedule: "9.1@0.1"}, lockOnce},
		{"is no schedule", rcce.ErrConfig, rcce.Config{Schedule: "1.1@"}, lockOnce},
		{"use one of them", rcce.ErrConfig, rcce.Config{Seed: 3}, lockOnce},
		{"use one of them", rcce.ErrConfig, rcce.Config{Explore: 3}, lockOnce},
	} {
		if _, err := exhaust(t, c.config, c.program); !errors.Is(err, c.kind) || !strings.Contains(err.Error(), c.says) {
			t.Errorf("want %v saying %q, got %v", c.kind, c.says, err)
		}
	}
	if result, err := exhaust(t, rcce.Config{MaxSchedules: 24}, lockOnce); err != nil || result.Schedules != 24 {
		t.Errorf("a budget that just suffices: %d schedules, %v", result.Schedules, err)
	}
}

func TestMemoryDoesNotGrowWithTheSchedules(t *testing.T) {
	var heap []uint64
	runs := 0
	_, err := exhaust(t, rcce.Config{UEs: 8, MaxSchedules: 1200}, func(ue *rcce.UE) {
		if fanIn(ue); ue.Rank() != 0 {
			return
		}
		if runs++; runs%1000 == 200 {
			var stats runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&stats)
			heap = append(heap, stats.HeapAlloc)
		}
	})
	const perSchedule = 200 // bytes, where one history takes tens of thousands
	if !errors.Is(err, rcce.ErrUnfinished) || heap[1] > heap[0]+1000*perSchedule {
		t.Errorf("the heap after 200 and 1,200 schedules is %v bytes: %v", heap, err)
	}
}
