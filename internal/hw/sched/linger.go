package sched

import (
	"runtime"
	"time"

	"github.com/gorcce/gorcce/internal/hw/spec"
)

// This file is how a wait on the native clock starts, before it comes to sleep.
// It decides the speed of every message, and nothing about what a program does.

// habits is how a UE lingers, and what it has learnt from earlier waits.
type habits struct {
	spins, yields    int // how many looks of a wait have nothing between them, and how many a yield
	firstYield       int // the look of the present wait after which it starts to yield
	told, toldBefore int // writes since the last yield: so far, and at the last look

	// A hub is a UE that wrote to all the others before it last yielded, as the
	// root of a barrier does. Those on its own CPU have answered by now, and the
	// rest are about to. Yielding again would cost every UE there an idle turn.
	hub      bool
	others   int
	hubSpins int // about as long as a turn for each UE on a CPU

	waits uint32 // that came to yield
	wary  wariness
}

func newHabits(s *spec.Spec) habits {
	h := habits{others: s.UEs - 1, wary: newWariness(s.UEs)}
	// Spinning helps only if the UE we wait for has a CPU meanwhile. Yielding is
	// worth more to processes, for whom a sleep costs two system calls.
	switch {
	case !s.Crowded():
		h.spins, h.yields, h.hubSpins = 300, 300, 300
	case s.Processes:
		h.yields, h.hubSpins = 32, 500*(s.UEs/s.CPUs)
	default:
		h.yields, h.hubSpins = 8, 40*(s.UEs/s.CPUs)
	}
	if s.CPUs == 1 {
		h.hubSpins = 0
	}
	return h
}

// Linger lets a moment pass after a number of fruitless looks: first by doing
// nothing, and then by yielding. It reports false when it is time to sleep.
func (u *Unit) Linger(try int) bool {
	// A UE that has written since its last look has moved a piece, and waits afresh.
	if try == 0 || u.told != u.toldBefore && !u.Stopped() {
		u.toldBefore, u.firstYield = u.told, try+u.spins
		if u.hub && u.told < u.others {
			u.firstYield = try + u.hubSpins
		}
	}
	yielded := try - u.firstYield
	if yielded < 0 || yielded >= u.yields {
		return yielded < 0
	}
	u.hub, u.told, u.toldBefore = u.told >= u.others, 0, 0
	if !u.hosted {
		return u.yieldWarily(yielded == 0)
	}
	if yielded == 0 {
		u.countWait()
	}
	runtime.Gosched()
	return true
}

// yieldWarily yields the process, unless that does not pay.
func (u *Unit) yieldWarily(first bool) bool {
	if first {
		if u.waits++; !u.wary.allows() {
			return false
		}
	}
	const sample = 8 // reading the clock costs a tenth of a turn
	if u.waits%sample != 0 && !u.wary.alert() {
		yieldProcess()
		return true
	}
	began := time.Since(u.epoch)
	yieldProcess()
	return u.wary.learn(time.Since(u.epoch) - began)
}
