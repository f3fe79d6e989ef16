package launch

import (
	"fmt"
	"sync"
	"time"

	"github.com/gorcce/gorcce/internal/call"
	"github.com/gorcce/gorcce/internal/host/goroutines"
	"github.com/gorcce/gorcce/internal/host/spin"
	"github.com/gorcce/gorcce/internal/hw/sched"
	"github.com/gorcce/gorcce/internal/hw/spec"
)

// A UE that keeps its turn for long may be computing, or reading its input. Or it may wait for
// another UE, which cannot run. The supervisor cannot tell, so it asks the UE's own process.

// examinerPause is how often a process looks whether it has been asked.
const examinerPause = spec.WatchdogPatience / 2

// examiner answers for the UEs of this process.
type examiner struct {
	goroutines sync.Map // their numbers by rank, if they are in Go
}

// isExamined reports whether a run needs an examiner. A limit that the user has set holds for any UE.
func isExamined(s *spec.Spec) bool { return s.Sim && s.Watchdog == 0 }

// follow returns a body that makes its goroutine known first.
func (e *examiner) follow(body Body) Body {
	return func(ue *call.Context) error {
		if isExamined(ue.Spec()) {
			e.goroutines.Store(ue.Rank(), goroutines.This())
		}
		return body(ue)
	}
}

// waits reports whether a UE spins, or is blocked on a channel or a lock with nobody to release it.
func (e *examiner) waits(rank int) bool {
	number, inGo := e.goroutines.Load(rank)
	if !inGo {
		return spin.Spins()
	}
	isBlocked := func() bool {
		_, busy := goroutines.Helpers()
		return !busy && goroutines.Numbered(number.(string)).IsParked()
	}
	wasBlocked := isBlocked()
	if spins := spin.Spins(); wasBlocked {
		return isBlocked()
	} else if _, busy := goroutines.Helpers(); !busy { // it may spin for one of those
		return spins && goroutines.Numbered(number.(string)).IsRunning()
	}
	return false
}

// serve answers for all the UEs of a board, until quit is closed.
func (e *examiner) serve(board *sched.Board, quit <-chan struct{}) {
	for ticks := time.Tick(examinerPause); ; {
		select {
		case <-quit:
			return
		case <-ticks:
			board.Examine(e.waits)
		}
	}
}

const watchdogRemedy = "If it spins on memory, or waits for a mutex or channel that another UE holds, use a flag, a lock or a message."

// watchdogText says why the watchdog ends a run.
func (s *Supervisor) watchdogText(ues []Doing) string {
	limit, advice := s.machine.Spec().Watchdog, "If it only computes, raise -watchdog, or leave it out."
	if limit == 0 {
		limit, advice = spec.WatchdogPatience, "If it waits for something else, give -watchdog 0."
	}
	board := s.machine.Board()
	return fmt.Sprintf(board.Terms().Say("watchdog: UE %d has not called the library for %v, and under the virtual clock no other UE can run until it does\n%s"+
		watchdogRemedy+" "+advice), board.Holder(), limit, Table(ues))
}

// remarkOnDelay names a UE that keeps the others waiting, and may well be right to.
func (s *Supervisor) remarkOnDelay() {
	board := s.machine.Board()
	s.remark(fmt.Sprintf(board.Terms().Say("UE %d has not called the library for %v, and no other UE can run until it does. It seems to be at work, so the run goes on. "+
		watchdogRemedy+"\n"), board.Holder(), spec.WatchdogLimit))
}
