package report_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
)

// This file follows the rules of Perfetto's slice_tracker.cc and flow_tracker.cc.
// testdata/perfetto.js and devtools.js use the two viewers' own readers.

type chromeEvent struct {
	Ph, Cat, Name string
	Tid, ID       int
	Ts, Dur       float64
	Args          struct{ Tag int }
}

func nanoseconds(micros float64) int64 { return int64(math.Round(1000 * micros)) }

func (e *chromeEvent) begin() int64 { return nanoseconds(e.Ts) }
func (e *chromeEvent) end() int64   { return nanoseconds(e.Ts) + nanoseconds(e.Dur) }

// flow is an arrow, as Perfetto draws it.
type flow struct{ out, in chromeEvent }

// push opens a slice on a track's stack, after closing those that are over.
func push(t *testing.T, stack []chromeEvent, e chromeEvent) []chromeEvent {
	t.Helper()
	for len(stack) > 0 {
		top := stack[len(stack)-1]
		if top.end() > e.begin() || top.end() == e.begin() && top.Dur == 0 && e.Dur == 0 {
			if e.end() > top.end() {
				t.Fatalf("%+v is dropped, because it overlaps %+v", e, top)
			}
			break
		}
		stack = stack[:len(stack)-1]
	}
	return append(stack, e)
}

// viewed reads a trace as Perfetto does, and returns the calls and the arrows. It
// checks that each arrow points from its sender to its receiver.
func (s saved) viewed(t *testing.T) (calls []chromeEvent, arrows []flow) {
	t.Helper()
	var file struct{ TraceEvents []chromeEvent }
	if err := json.Unmarshal(contents(t, s.trace), &file); err != nil {
		t.Fatal(err)
	}
	slices.SortStableFunc(file.TraceEvents, func(a, b chromeEvent) int { return cmp.Compare(a.begin(), b.begin()) })
	stacks, tails := map[int][]chromeEvent{}, map[int]chromeEvent{}
	for _, e := range file.TraceEvents {
		if e.Ph == "X" {
			stacks[e.Tid] = push(t, stacks[e.Tid], e)
		}
		if e.Cat == "call" {
			calls = append(calls, e)
		}
		if e.Ph != "s" && e.Ph != "f" {
			continue
		}
		if len(stacks[e.Tid]) == 0 {
			t.Fatalf("%+v is in no slice", e)
		}
		innermost := stacks[e.Tid][len(stacks[e.Tid])-1]
		if e.Ph == "s" {
			tails[e.ID] = innermost
			continue
		}
		tail, started := tails[e.ID]
		if !started || tail.begin() > innermost.begin() {
			t.Fatalf("the arrow from %+v to %+v is lost or reversed", tail, innermost)
		}
		arrows = append(arrows, flow{tail, innermost})
	}
	return calls, arrows
}

func TestArrowsPointFromSenderToReceiver(t *testing.T) {
	// Every receive of the relay begins before its send.
	_, arrows := save(t, 0, "-nue 4 -sim", demo(t), "relay").viewed(t)
	var got []string
	for _, a := range arrows {
		got = append(got, fmt.Sprintf("UE %d: %s, UE %d: %s", a.out.Tid-1, a.out.Name, a.in.Tid-1, a.in.Name))
	}
	want := []string{"UE 0: send to UE 1, UE 1: receive from UE 0", "UE 1: send to UE 2, UE 2: receive from UE 1", "UE 2: send to UE 3, UE 3: receive from UE 2"}
	if !slices.Equal(got, want) {
		t.Errorf("the arrows are\n%s", strings.Join(got, "\n"))
	}
}

func TestArrowsOfOneMomentKeepTheirOwnSlices(t *testing.T) {
	_, arrows := save(t, 0, "-nue 48 -sim -mode goroutine", demo(t), "sum").viewed(t)
	if len(arrows) < 2*47 {
		t.Errorf("a sum over 48 UEs has %d arrows", len(arrows))
	}
	seen := map[[2]int64]bool{}
	for _, a := range arrows {
		for _, e := range []struct{ here, there chromeEvent }{{a.out, a.in}, {a.in, a.out}} {
			place := [2]int64{int64(e.here.Tid), e.here.begin()}
			if seen[place] || !strings.HasSuffix(e.here.Name, fmt.Sprintf(" UE %d", e.there.Tid-1)) {
				t.Fatalf("%+v shares its moment, or is not the slice of an arrow to %+v", e.here, e.there)
			}
			seen[place] = true
		}
	}
}
