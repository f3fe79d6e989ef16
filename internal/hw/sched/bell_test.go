package sched_test

import (
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/gorcce/gorcce/internal/hw/sched"
	"github.com/gorcce/gorcce/internal/hw/spec"
	"github.com/gorcce/gorcce/internal/machine"
)

// rccerun watches a host of goroutine UEs from another process, where it cannot reach their beds.
func TestASupervisorOutsideTheHostWakesTheUEThatItGivesTheTurn(t *testing.T) {
	const ues = 48
	inside, err := machine.New(&spec.Spec{UEs: ues, Sim: true})
	if err != nil {
		t.Fatal(err)
	}
	outside, err := machine.Attach(inside.Region().File(), nil)
	if err != nil {
		t.Fatal(err)
	}
	var running sync.WaitGroup
	host := inside.Board()
	host.Host()
	running.Go(host.Relay)
	for rank := range ues {
		running.Go(func() {
			unit := host.Unit(rank, nil)
			unit.Begin()
			host.MarkExited(rank)
		})
	}
	watcher := sched.NewWatcher(outside.Board())
	for began := time.Now(); host.State(ues-1) != sched.Exited && time.Since(began) < time.Minute; runtime.Gosched() {
		watcher.Scan()
	}
	if host.State(ues-1) != sched.Exited {
		t.Errorf("UE %d has the turn, and sleeps on", host.Holder())
	}
	host.Stop(sched.ByDeadlock)
	host.EndRelay()
	running.Wait()
	_, _ = outside.Close(), inside.Close() // they share a file, which only the first can close
}
