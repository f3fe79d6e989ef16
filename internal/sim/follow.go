package sim

import (
	"bytes"
	"slices"
	"strings"
	"time"

	"github.com/gorcce/gorcce/internal/base/pick"
	"github.com/gorcce/gorcce/internal/host/goroutines"
	"github.com/gorcce/gorcce/internal/host/guard"
	"github.com/gorcce/gorcce/internal/host/memory"
	"github.com/gorcce/gorcce/internal/hw/choice"
	"github.com/gorcce/gorcce/internal/hw/cpu"
	"github.com/gorcce/gorcce/internal/hw/site"
)

// A long spin follows some turns one instruction at a time, which only Linux on x86-64 can do. That shows a system call,
// and a look at the host's clock. A Go program shares its memory with the runtime, so it can have no digest. Without
// probes, this also has to show a count which is not on the stack.

// mostLosses is how many turns may be too long to follow. That happens by chance, as when one helps the garbage collector.
const mostLosses = 4

// following is a spin's part in that.
type following struct {
	tracer   *guard.Guard // while the program's code runs
	now, was written      // by the present turn and the last, or nil if that is not followed
	counters []cpu.Span   // the places that two turns have left differently
	losses   int          // turns that have not been followed to their end

	followed bool          // see followOnce
	outside  guard.Outside // of any turn

	looksElsewhere, sleeps bool
	began                  time.Time // the present turn
	quick                  bool      // some turn has been too short for a sleep
}

// written is what a turn has left where it has stored.
type written map[cpu.Span][]byte

func (g *Guide) isPlainGo() bool { return g.o.program.Caller == nil && g.o.Work == nil }

// follow comes last before the program's own code runs.
func (g *Guide) follow() {
	if spin := &g.spin; spin.active && spin.now != nil {
		var err error
		if spin.tracer, err = guard.New(); err == nil {
			spin.tracer.Follow()
		}
	}
}

// unfollow comes first when it stops.
func (g *Guide) unfollow() {
	f := &g.spin.following
	if f.tracer == nil {
		return
	}
	log, whole := f.tracer.Unfollow()
	footprint := make(chan site.Footprint)
	go func() { // if this goroutine's stack had to grow, its variables would seem to change
		outside := guard.OutsideOf(log)
		f.outside = guard.Outside{Clock: f.outside.Clock || outside.Clock, System: f.outside.System || outside.System}
		footprint <- site.FootprintOf(pick.If(g.isPlainGo(), log, nil))
	}()
	done := <-footprint
	for _, at := range done.Stores {
		f.now[at] = memory.Peek(at.Start, at.Size)
	}
	if f.tracer.Close(); !whole {
		f.now, f.losses = nil, f.losses+1
	}
	f.tracer, f.sleeps = nil, f.sleeps || slices.Contains(done.Calls, "time.Sleep")
	f.looksElsewhere = f.looksElsewhere || slices.ContainsFunc(done.Calls, looksElsewhere)
}

// looksElsewhere reports whether one of Go's functions tells of the time, or of what another goroutine has done.
func looksElsewhere(function string) bool {
	return goroutines.HasPrefix(function, "time.Now", "time.Since", "time.Until", "context.", "runtime.chanrecv", "runtime.select", "sync.(*Mutex).", "sync.(*RWMutex).") ||
		goroutines.HasPrefix(function, "sync/atomic.") && strings.Contains(function, "Load")
}

// compareTurns comes at the start of each turn. It reports whether the loop has been followed as far as it should be.
func (g *Guide) compareTurns() (enough bool) {
	spin := &g.spin
	for at, value := range spin.now {
		old, again := spin.was[at]
		if again && !bytes.Equal(old, value) && !slices.Contains(spin.counters, at) {
			spin.counters = append(spin.counters, at)
		}
		spin.note.Traces = spin.note.Traces || again && slices.ContainsFunc(value, func(b byte) bool { return b != 0 })
	}
	switch {
	case g.reachesOutside():
	case spin.losses == mostLosses:
		g.Uncovered("the loop does too much in a turn to be followed without probes", "give rccerun the source, or wait instead of polling")
	default:
		return !g.isPlainGo() || spin.limit <= choice.UsualSpin || spin.was != nil && spin.now != nil
	}
	spin.limit, spin.settled = spin.turns, true
	return true
}

// reachesOutside reports whether the turns so far have shown something that costs the proof, and if so says what.
func (g *Guide) reachesOutside() bool {
	switch spin := &g.spin; {
	case spin.outside.System:
		g.Uncovered("the loop uses a file, or something else of the operating system's, which may count its turns", "move that out of the loop, or wait instead of polling")
	case spin.looksElsewhere || spin.outside.Clock && g.o.Work == nil: // probes put the virtual time in its place
		g.Uncovered("the loop looks at a clock, or at something of another goroutine's, so it may give up after any turn", "count its turns instead, or wait with no limit")
	default:
		return false
	}
	return true
}

// followOnce comes at the start of each turn once the variables have settled, unless the program is plain Go. Following
// a turn leaves the handler's frames on a C stack, so it could not be done before. If every turn is too long, only its start is seen.
func (g *Guide) followOnce() {
	spin := &g.spin
	if spin.followed || spin.limit <= choice.UsualSpin {
		return
	}
	if spin.followed = g.reachesOutside() || spin.now != nil || spin.losses == mostLosses; spin.followed {
		spin.now = nil
	} else {
		spin.now = written{}
	}
}

// planTurn comes after compareTurns, in plain Go. A loop that sleeps takes real time, so its spin ends once more turns would show nothing.
func (g *Guide) planTurn(follow bool) {
	const shortestSleep = 500 * time.Microsecond
	spin := &g.spin
	spin.quick, spin.began = spin.quick || time.Since(spin.began) < shortestSleep, time.Now()
	switch spin.was, spin.now = spin.now, nil; {
	case spin.settled && (spin.sleeps || !spin.quick && spin.limit == choice.UsualSpin-1):
		spin.limit, spin.sleeps = spin.turns, true
	case follow && !spin.settled && spin.limit > choice.UsualSpin:
		spin.now = written{}
	}
}
