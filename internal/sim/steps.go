package sim

import (
	"bytes"
	"math/bits"
	"sync/atomic"

	"github.com/gorcce/gorcce/chip"
	"github.com/gorcce/gorcce/internal/hw/choice"
	"github.com/gorcce/gorcce/internal/hw/cpu"
	"github.com/gorcce/gorcce/internal/hw/event"
	"github.com/gorcce/gorcce/internal/hw/region"
	"github.com/gorcce/gorcce/internal/hw/spec"
	"github.com/gorcce/gorcce/internal/hw/timing"
)

// This file says what each access to the chip is in a guided run. The program's are steps,
// and so is every change of an off-chip word. The library's other accesses are not, but
// its signals order the steps around them.

func access(writes bool, at choice.Span) choice.Step {
	if writes {
		return choice.Step{Kind: choice.Write, Span: at}
	}
	return choice.Step{Kind: choice.Read, Span: at}
}

func (g *Guide) stepCopy(writes bool, at chip.Address, private []byte) {
	lines := g.o.core.Chip().MPB(at.Core)[at.Offset:]
	g.step(access(writes, choice.Bits(g.o.run.ranks[at.Core], 8*at.Offset, 8*len(private))), func(s *choice.Step) {
		s.Changes, s.Wide = writes && !bytes.HasPrefix(lines, private), len(private) > chip.LineSize
	})
}

func (g *Guide) flagSpan(f chip.Flag) choice.Span {
	at := f.Address()
	return choice.Bits(g.o.run.ranks[at.Core], 8*g.o.run.fold(at.Offset)+bits.TrailingZeros8(f.Mask()), bits.OnesCount8(f.Mask()))
}

func (g *Guide) stepFlag(op chip.Op, f chip.Flag, value byte) {
	if op == chip.Signal || op == chip.SawSignal {
		g.noteSignal(op, f)
	} else if op != chip.Saw {
		g.step(access(op == chip.Write, g.flagSpan(f)), func(s *choice.Step) {
			s.Old, s.Valued, s.Changes = int64(f.Peek()), true, op == chip.Write && f.Peek() != value&f.Mask()
		})
	}
}

// noteSignal notes a use of a barrier's or a collective's flag. Those of requests are
// left out: they move whenever they can, and order nothing until the program asks.
func (g *Guide) noteSignal(op chip.Op, f chip.Flag) {
	kind := choice.Give
	if op == chip.SawSignal {
		kind = choice.Take
	}
	switch spec.FlagArray(g.o.run.fold(f.Address().Offset) / spec.LayoutFor(g.o.run.Spec.UEs).Array) {
	case spec.EvenSignal, spec.OddSignal, spec.Arrival, spec.CollectiveSent, spec.CollectiveReady:
		g.note(kind, g.flagSpan(f))
	}
}

// stepWait is the step of one of the program's waits, which is then over at once.
func (g *Guide) stepWait(w *chip.Wait, until chip.Condition) error {
	step := choice.Step{Kind: choice.Await, Valued: true}
	switch {
	case w.Holder != nil:
		return g.stepLock(w)
	case w.For.Kind == event.ToWriteFlag:
		if step.Span = g.flagSpan(until.Flag); w.For.Value != 0 {
			step.Want = choice.NonZero
		}
		return g.take(&step, w, func(s *choice.Step) bool { s.Old = int64(until.Flag.Peek()); return s.Want.Met(s.Old) })
	case until.Countdown:
		step.Span, step.Want = g.o.offChip(until.Words), choice.NonPositive
		word := &region.View[atomic.Int64](until.Words.Bytes)[0]
		return g.take(&step, w, func(s *choice.Step) bool { s.Old = word.Load(); return s.Want.Met(s.Old) })
	}
	return g.stepScan(w, until.Words)
}

func (g *Guide) stepLock(w *chip.Wait) error {
	w.Remote = true // Unlock wakes those who watch the lock's owner
	step := choice.Step{Kind: choice.Lock, Span: choice.Register(w.Owner), Valued: true}
	return g.take(&step, w, func(s *choice.Step) bool {
		holder := int(w.Holder.Load())
		if holder != 0 && !s.Again {
			g.unit.Redescribe(holder-1, w.For)
		}
		return holder == 0
	})
}

// stepUnlock counts as a change, since a lock mostly guards memory that no step covers.
// In a later turn of a polling loop it does not, or two such loops would wake each other,
// unless a loop of tries may be waiting for just that.
func (g *Guide) stepUnlock(of chip.CoreID, holder *atomic.Int32) {
	g.step(choice.Step{Kind: choice.Unlock, Span: choice.Register(g.o.run.ranks[of])}, func(s *choice.Step) {
		s.Old, s.Valued, s.Changes = int64(holder.Load()), true, !g.waited || g.o.run.changes[of].tried
	})
}

// stepTry is a read of the register, which is a swap.
func (g *Guide) stepTry(of chip.CoreID, holder *atomic.Int32) {
	if g.o.run.Spec.Cores[g.o.run.ranks[of]] != of {
		g.Uncovered("it reads the lock of a core that runs no UE", "use that of one which does")
	}
	g.step(choice.Step{Kind: choice.Write, Span: choice.Register(g.o.run.ranks[of])}, func(s *choice.Step) {
		s.Old, s.Valued, s.Changes = int64(holder.Load()), true, holder.Load() == 0
		g.o.run.changes[of].tried = true
	})
}

// offChip counts from the start of off-chip memory. Where that lies in the region differs from run to run, with the
// schedule's length. The chip's own words lie before it, and stay where they are.
func (o *Observer) offChip(at chip.Span) choice.Span {
	if at.Address < o.run.Pool.Offset {
		return choice.Words(at.Address, int64(len(at.Bytes)))
	}
	return choice.OffChip(at.Address-o.run.Pool.Offset, int64(len(at.Bytes)))
}

func (g *Guide) stepMemory(op chip.Op, at chip.Span) {
	switch {
	case op == chip.Scan:
		_ = g.stepScan(nil, at) // without a wait it cannot fail
	case op == chip.Look || !at.Library:
		g.step(access(op == chip.Write || op == chip.NoteWrite, g.o.offChip(at)), func(s *choice.Step) {
			s.Wide = op != chip.Look && int(at.Address%chip.WordSize)+len(at.Bytes) > chip.WordSize
		})
	}
}

// LookInTime stands for a wait with a timeout. Another UE can be delayed for any time, so such a
// wait has the outcomes of one look or scan at any moment. over must only read.
func (g *Guide) LookInTime(op chip.Op, at chip.Span, timeout timing.Time, over func() bool) {
	step, expires := access(false, g.o.offChip(at)), false
	if op == chip.Scan {
		step = g.scanOf(at)
	}
	g.step(step, func(s *choice.Step) {
		if op == chip.Scan {
			scan(s, at)
		}
		expires = !over()
		s.Expires = expires
	})
	if expires && !g.spin.active { // a spin would run the clock out
		g.unit.Advance(timeout)
	}
}

// stepScan reads words as far as the first that is not 0. Given a wait, it waits for one.
func (g *Guide) stepScan(w *chip.Wait, at chip.Span) error {
	step := g.scanOf(at)
	if w != nil {
		step.Want = choice.NonZero
		return g.take(&step, w, func(s *choice.Step) bool { return scan(s, at) })
	}
	g.step(step, func(s *choice.Step) { scan(s, at) })
	return nil
}

func (g *Guide) scanOf(at chip.Span) choice.Step {
	return choice.Step{Kind: choice.Lowest, Span: g.o.offChip(at), Range: int64(len(at.Bytes))}
}

// scan fills in how far a scan would read, and reports whether it would find a word.
func scan(s *choice.Step, at chip.Span) bool {
	words := chip.Window{Bytes: at.Bytes}
	index, value := words.FirstSetWord(0, len(at.Bytes)/chip.WordSize)
	if s.Size = s.Range; value != 0 {
		s.Size = chip.WordSize * int64(index+1)
	}
	return value != 0
}

func (g *Guide) stepWord(u update, at chip.Span) {
	step := choice.Step{Kind: choice.Write, Span: g.o.offChip(at)}
	switch u.op {
	case chip.Saw, chip.Increment:
		return
	case chip.Follow:
		g.record(choice.Step{Kind: choice.Take, Span: step.Span, Old: int64(u.operand), Valued: true})
		return
	case chip.Add:
		step.Kind = choice.Add
	}
	g.step(step, func(s *choice.Step) {
		old, value := u.word.Load(), u.result()
		s.Old, s.Delta, s.Valued, s.Changes, s.Sets = int64(old), int64(value-old), true, value != old, value != 0
	})
	g.record(choice.Step{Kind: choice.Give, Span: step.Span, Old: int64(u.result()), Valued: true})
}

// Power comes before the program reads or changes the operating point of a voltage domain.
// It does nothing on a nil Guide.
func (g *Guide) Power(domain int, changes bool) {
	if g != nil {
		g.step(access(changes, choice.Domain(domain)), nil)
	}
}

// Pool comes before a cache writes back some bytes of the pool of shared memory, or fetches them.
// It does nothing on a nil Guide.
func (g *Guide) Pool(offset, size int, writes bool) {
	if g != nil {
		g.step(access(writes, choice.OffChip(int64(offset), int64(size))), nil)
	}
}

// stepTouch comes before a load or a store of an instrumented program.
func (g *Guide) stepTouch(t *touch) {
	// An atomic update that changes nothing is a look, as at a lock that is taken.
	updates := t.how&cpu.Locked != 0 && t.how&cpu.Reads != 0 && t.how&cpu.Writes != 0
	g.step(access(t.how&cpu.Writes != 0, g.o.spanOf(t)), func(s *choice.Step) { s.Changes = s.Changes && !updates })
	if updates {
		g.updated, g.before = t.bytes, append(g.before[:0], t.bytes...)
	}
	g.stepped = false // the load was no part of a call
}

// amendUpdate comes after such an update, and before anything else that the UE does.
func (g *Guide) amendUpdate() {
	if g.updated != nil && !bytes.Equal(g.updated, g.before) && !g.unit.Stopped() {
		g.run.Amend(g.unit.Notify)
	}
	g.updated = nil
}
