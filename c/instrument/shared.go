package instrument

// #include "log.h"
import "C"

import (
	"slices"

	"github.com/gorcce/gorcce/internal/hw/cpu"
	"github.com/gorcce/gorcce/internal/lib/step"
)

// sharing is the state of following the program through shared memory.
type sharing struct {
	spans []cpu.Span
	walk  walk
	// Loops that change nothing: one that reads shared memory, and one that does not.
	spin, idle loop
}

// walk is a step that is run one access at a time.
type walk struct {
	values   [step.MaxValues]uintptr
	accesses []access // that are left
	done     int64    // cycles
	cycles   int64
}

func (p *program) isShared(host uintptr) bool {
	return slices.ContainsFunc(p.spans, func(s cpu.Span) bool { return s.Holds(host) })
}

func (p *program) attendStep(note *C.gorcce_urgent) (endless bool) {
	words := wordsOf(note.words[:])
	s := p.steps[^words[0]]
	if values := words[1:][:s.values]; s.stops == 0 || !slices.ContainsFunc(values, p.isShared) {
		endless = p.idle.repeats(note, p.changes)
		p.play(words[:1+s.values])
		return endless
	}
	if p.idle = (loop{}); p.spin.repeats(note, p.changes) {
		p.stopped = p.core.Spin()
	}
	s.runs, p.changes, p.line = s.runs+1, p.changes+s.changes, s.last
	p.walk = walk{values: [step.MaxValues]uintptr(words[1:]), accesses: s.accesses, cycles: s.cycles}
	if p.proceed(); s.stops > 1 {
		note.pc = C.uintptr_t(s.careful)
	}
	return false
}

// proceed runs the step through its next access that may be shared, and on to the one
// after that. The program makes the access at once, so nobody else may run in between.
func (p *program) proceed() {
	w, core := &p.walk, p.cpu
	for passed := false; len(w.accesses) > 0; w.accesses = w.accesses[1:] {
		a := &w.accesses[0]
		if a.stop > 0 && passed {
			return
		}
		passed = passed || a.stop > 0
		core.Execute(&p.unbilled, a.after-w.done)
		w.done = a.after
		if a.value == step.Global {
			p.access(a, a.distance)
		} else if base, private := p.memory.address(w.values[a.value]); private {
			p.access(a, base+a.distance)
		} else if !p.isShared(w.values[a.value]) {
			p.changes++ // who knows what else writes there
		} else if a.stop > 0 {
			p.stopped = p.core.Touch(a.line, w.values[a.value]+uintptr(int32(a.distance)), int(a.stop), a.how)
		}
	}
	core.Execute(&p.unbilled, w.cycles-w.done)
	w.done = w.cycles
}

// attendKind runs a copy, a fill or a scan, of which either end may be shared.
func (p *program) attendKind(kind step.Kind, to, from, size uintptr) {
	p.playKind(kind, to, from, size)
	p.idle = loop{}
	if (kind == step.Copy || kind == step.Scan) && p.isShared(from) {
		p.stopped = p.core.Touch(p.line, from, int(size), cpu.Reads)
	}
	if (kind == step.Copy || kind == step.Fill) && p.isShared(to) {
		p.stopped = p.core.Touch(p.line, to, int(size), cpu.Writes)
	}
}

// loop notices that a program has come back to a step with the same registers, and has
// changed nothing else on the way.
type loop struct {
	at      C.gorcce_urgent
	changes int64
	visits  int // to that step
	others  int // notes since the last visit
}

func (l *loop) repeats(note *C.gorcce_urgent, changes int64) bool {
	const longest = 16 // notes in one turn
	switch l.others++; {
	case l.changes != changes || l.others > longest:
		l.at.pc, l.changes, l.visits, l.others = note.pc, changes, 1, 0
		return false
	case l.at.pc != note.pc:
		return false
	}
	// At the first visit, registers may still hold what the host happened to leave there.
	same := l.visits > 1 && l.at.registers == note.registers
	l.at.registers, l.visits, l.others = note.registers, l.visits+1, 0
	return same
}
