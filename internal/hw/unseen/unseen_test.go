package unseen

import (
	"fmt"
	"testing"

	"github.com/gorcce/gorcce/internal/hw/event"
	"github.com/gorcce/gorcce/internal/hw/region"
)

// summarise gives each UE's work a ledger, in a run of 10,000 cycles with 1,000 of them marked.
func summarise(t *testing.T, ues ...func(*Ledger)) Summary {
	memory, err := region.Create(nil, event.TextBytes+Bytes(len(ues))+1<<10, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = memory.Close() })
	table := Carve(memory, event.NewTexts(memory), len(ues))
	for rank, work := range ues {
		var l Ledger
		work(&l)
		table.Store(rank, &l)
	}
	return table.Summary(10_000, 1_000)
}

func calls(times int, most Bound, timing bool) func(*Ledger) {
	return func(l *Ledger) {
		l.SetTimer(timing)
		l.Account("never", "/src/a.c:1")
		for range times {
			l.Account("f", "/src/a.c:2").Count(most)
		}
	}
}

func TestATimeIsALowerBoundIfUnseenWorkMayBeOverThreePercent(t *testing.T) {
	for name, c := range map[string]struct {
		work         func(*Ledger)
		whole, timed bool
	}{
		"nothing":                     {calls(0, Unbounded, true), false, false},
		"little":                      {calls(2, 10, true), false, false},
		"much of the marked part":     {calls(29, 10, true), false, true},
		"much, outside it":            {calls(31, 10, false), true, false},
		"unknown, outside it":         {calls(100, Unbounded, false), true, false},
		"a thread, started before it": {calls(1, Background, false), true, true},
	} {
		if s := summarise(t, c.work, c.work); s.LowerBound != c.whole || s.TimedLowerBound != c.timed {
			t.Errorf("%s: %+v", name, s)
		}
	}
}

func TestCallsAreAddedUpAndNoneIsLost(t *testing.T) {
	s := summarise(t, calls(2, 10, false), calls(3, 10, false), func(l *Ledger) { l.Account("dgemm_", "/src/b.c:7").Count(Unbounded) })
	if got, want := s.String(), "dgemm_ at b.c:7 (1 call), f at a.c:2 (5 calls)"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	const lines = 3 * rowsPerUE
	var count int64
	for _, c := range summarise(t, func(l *Ledger) {
		for line := range lines {
			l.Account("f", fmt.Sprint("a.c:", line)).Count(1)
		}
	}).Calls {
		count += c.Count
	}
	if count != lines {
		t.Errorf("%d calls, want %d", count, lines)
	}
}
