package report_test

import (
	"errors"
	"path/filepath"
	"slices"
	"testing"

	"github.com/gorcce/gorcce/gaspi"
	"github.com/gorcce/gorcce/internal/testkit"
	"github.com/gorcce/gorcce/rcce"
)

func named(calls []chromeEvent, name string) []chromeEvent {
	return slices.DeleteFunc(slices.Clone(calls), func(e chromeEvent) bool { return e.Name != name })
}

func TestAWaitOutlastsTheCallsOfAnotherGoroutine(t *testing.T) {
	const rounds = 200
	s := newSaved(t)
	_, err := rcce.Run(t.Context(), rcce.Config{UEs: 1, TraceFile: s.trace}, func(ue *rcce.UE) error {
		p := must(gaspi.InitConfig(ue, gaspi.Config{Threads: true}))
		segment, over := must(p.CreateSegment(0, 64, p.World(), gaspi.Block)), make(chan error)
		go func() {
			_, err := segment.WaitSome(0, 1, gaspi.Block)
			over <- err
		}()
		for range rounds {
			must(segment.Reset(1)) // which lets the other run
		}
		return errors.Join(p.Queue(0).Notify(0, segment.Notification(0, 1)), <-over)
	})
	must(0, err)
	calls, _ := s.viewed(t)
	waits, resets := named(calls, "WaitSome"), named(calls, "Reset")
	if len(waits) != 1 || len(resets) != rounds || waits[0].end() < resets[rounds-1].end() {
		t.Errorf("the wait should end after all %d other calls: %+v", rounds, calls)
	}
}

func threadsInC(t *testing.T) string {
	return testkit.CompileC(t, filepath.Join(testkit.Root(), "internal/tools/report/testdata/threads.c"), "-pthread")
}

func TestCThreadsThatTakeTurnsKeepTheirOwnCalls(t *testing.T) {
	calls, arrows := save(t, 0, "-nue 2", threadsInC(t)).viewed(t)
	calls = slices.DeleteFunc(calls, func(e chromeEvent) bool { return e.Tid%10_000 != 1 })
	send, receives := named(calls, "RCCE_send"), named(calls, "RCCE_recv")
	if len(send) != 1 || len(receives) != 2 || len(arrows) != 3 {
		t.Fatalf("UE 0 has the calls %+v, and there are %d arrows", calls, len(arrows))
	}
	if inner := receives[1]; inner.Tid == send[0].Tid || inner.begin() < send[0].begin() || inner.begin() > send[0].end() {
		t.Errorf("%+v should begin during %+v, on another track", inner, send[0])
	}
}
