package sim

import (
	"bytes"
	"encoding/binary"
	"slices"

	"github.com/gorcce/gorcce/internal/host/memory"
	"github.com/gorcce/gorcce/internal/hw/choice"
	"github.com/gorcce/gorcce/internal/hw/cpu"
	"github.com/gorcce/gorcce/internal/hw/site"
)

// A loop is a wait only if its turns change nothing. Then all later turns are like this one, since they read the same.
// This file compares the program's variables from one turn of a spin to the next, until they have settled.
// It also looks for a trace of the very first turn, by which the program could remember that it has polled at all.

const mostStores = 1024

// noisyTurns is for how long a digest may change by chance, as when the host starts a thread.
// What a program does after so few turns, the search tries for each number of them.
const noisyTurns = 12

// digestEvery is how often two digests are compared, once they have kept changing.
const digestEvery = 32

// samples is the program's variables at the start of the spin's present turn.
type samples struct {
	locals, stored []byte
	stores         []cpu.Span // what the probes have seen it store to since
	digest         uint64     // of all other memory; 0 if it has not been taken
	lastChange     int32      // the last turn to start otherwise than the one before it
	settled        bool
}

func (s *spin) collectsStores() bool { return s.active && !s.settled }

// Stored is told of a store to private memory that is not on the stack, while the Work Watches.
func (w *Work) Stored(host, size uintptr) {
	if w.o.Guide == nil || !w.o.Guide.spin.collectsStores() {
		return
	}
	s, at := &w.o.Guide.spin, cpu.Span{Start: host, Size: min(size, 64)}
	if s.note.Traces = true; len(s.stores) < mostStores && !slices.Contains(s.stores, at) {
		s.stores = append(s.stores, at)
	}
}

// lookForTraces comes at the end of each call. In the runs that try a loop's spin, it compares the
// local variables after the loop's first poll with those after its second. It looks only at small numbers.
func (g *Guide) lookForTraces() {
	const largest = 1 << 20
	locals, spin := g.o.program.Locals, &g.spin
	switch {
	case locals == nil || !g.stepped || g.o.run.Spec.Schedule.Spin < 2:
	case !spin.active && len(g.turn) == 1 && !g.waited:
		g.afterFirstPoll = locals()
	case spin.active && spin.turns == 1 && spin.reads == 0:
		first, second := g.afterFirstPoll, locals()
		for at := 0; at+8 <= len(first) && len(first) == len(second); at += 4 {
			a, b, whole := word(first, at), word(second, at), at&^7
			isAddress := uint32(word(first, whole)) > largest || uint32(word(second, whole)) > largest || isTopOfAddress(a) || isTopOfAddress(b)
			spin.note.Traces = spin.note.Traces || a != b && max(a, -a, b, -b) < largest && (at == whole || !isAddress)
		}
	}
}

// isTopOfAddress reports whether a word may be what is left of an old pointer, in the padding of a frame.
func isTopOfAddress(word int32) bool { return word >= 0x5500 && word <= 0xffff }

func word(of []byte, at int) int32 { return int32(binary.NativeEndian.Uint32(of[at:])) }

// lookForChanges comes at the start of each turn.
func (g *Guide) lookForChanges() {
	spin := &g.spin
	if spin.settled {
		if !g.isPlainGo() {
			g.followOnce()
		}
		return
	}
	followed := g.compareTurns()
	now := g.sample()
	// The first turn has no sample before it, and the second is the first to know where the loop stores.
	changed := spin.turns > 1 && !g.sameLocals(now.locals, spin.locals) || spin.turns > 2 && !bytes.Equal(now.stored, spin.stored)
	if !changed && spin.turns > 1 {
		changed = g.compareDigests(&now)
	}
	if changed {
		now.lastChange = spin.turns
	}
	switch {
	case spin.turns > choice.MostRacingTurns:
		spin.note.Counts, now.settled = true, true
	case spin.turns > 2 && !changed && now.digest == spin.digest && followed:
		// Taking the first sample may itself leave something on the stack, however far the loop is unrolled.
		if now.settled = true; now.lastChange > 2 || now.lastChange == 2 && spin.unrolled == 0 {
			spin.note.Settles = spin.unrolled + now.lastChange
		}
	}
	spin.samples = now
	if g.isPlainGo() {
		g.planTurn(!changed || spin.turns == 2)
	}
}

func (g *Guide) sameLocals(a, b []byte) bool {
	if g.o.program.Caller == nil {
		return site.SameLocals(a, b)
	}
	return bytes.Equal(a, b)
}

// sample copies the local variables, and whatever the loop has been seen to store to.
func (g *Guide) sample() samples {
	now := samples{lastChange: g.spin.lastChange, settled: g.spin.settled}
	if g.o.program.Locals != nil {
		now.locals = g.o.program.Locals()
	}
	for _, at := range slices.Concat(g.spin.stores, g.spin.counters) {
		now.stored = append(binary.NativeEndian.AppendUint64(now.stored, uint64(at.Start)), memory.Peek(at.Start, at.Size)...)
	}
	return now
}

// compareDigests reports whether the rest of memory has changed in the last turn. If it has
// done so for long, it is taken to go on, and looked at in only three turns of digestEvery.
func (g *Guide) compareDigests(now *samples) (changed bool) {
	spin := &g.spin
	if spin.turns > 2*noisyTurns && spin.lastChange == spin.turns-1 && spin.turns%digestEvery > 2 {
		return true
	}
	now.digest = g.digest()
	return spin.turns > noisyTurns && spin.digest != 0 && now.digest != spin.digest
}

// digest sees what neither the stack nor the probes show, such as the state of C's rand. It is
// slow, so only the runs with long spins take it. Every loop has one of those.
func (g *Guide) digest() uint64 {
	if g.o.program.Digest == nil || g.spin.limit <= choice.UsualSpin {
		return 0
	}
	sum, err := g.o.program.Digest()
	if err != nil {
		g.Uncovered("the loop polls, and what else it changes cannot be seen ("+err.Error()+")", "wait instead of polling")
	}
	return sum
}
