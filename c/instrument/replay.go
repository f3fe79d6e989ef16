package instrument

// #include "log.h"
import "C"

import (
	"fmt"

	"github.com/gorcce/gorcce/internal/hw/cpu"
	"github.com/gorcce/gorcce/internal/lib/step"
)

const (
	bus         = 8 // bytes that one load or store can move
	unknownLine = "(no line)"
)

// known is a step that has run before.
type known struct {
	accesses []access
	cycles   int64
	runs     int64
	changes  int64 // 1 if it may change more than the registers
	values   int
	blocks   [step.MaxValues]*block // that the values were in last time
	last     *cpu.Line

	parts   []part
	stops   int     // accesses that may be shared
	careful uintptr // where its careful copy starts
}

// access is a load or a store of at most a bus's width.
type access struct {
	distance cpu.Address
	value    uint8
	writes   bool
	how      cpu.Access
	stop     uint8 // if the instruction may share memory and this is its first access, its bytes
	after    int64 // cycles of the step
	line     *cpu.Line
}

type part struct {
	line   *cpu.Line
	cycles int64
}

// replay is the state of reading the notes.
type replay struct {
	steps    []*known  // by their index
	line     *cpu.Line // of the last instruction, and so of the call if the C library is at work
	unbilled cpu.Line  // takes the steps' cycles, which bill gives to their lines in the end
	changes  int64     // counts what may have changed more than the registers

	settles bool  // other UEs may run
	stopped error // the run has ended
}

// learn reads the description of a step, and gives it a number.
func (p *program) learn(pc uintptr) step.Number {
	h, parts, end := describe(pc)
	s := &known{values: int(h.Values), careful: end}
	if h.Changes {
		s.changes = 1
	}
	for i := range s.blocks {
		s.blocks[i] = nowhere
	}
	p.memory.addModule(addressOf(target[byte](&h.Start)), addressOf(target[byte](&h.End)))
	for i := range parts {
		p.learnPart(s, &parts[i]) // an Offset cannot be copied
	}
	number := ^step.Number(len(p.steps))
	*target[step.Number](&h.Number), p.steps = number, append(p.steps, s)
	return number
}

func (p *program) learnPart(s *known, d *step.Part) {
	name := unknownLine
	if d.Line != 0 {
		name = fmt.Sprintf("%s:%d", C.GoString(target[C.char](&d.File)), d.Line)
	}
	var mix cpu.Mix
	for class := range mix {
		mix[class] = int32(d.Mix[class])
	}
	cycles := p.cpu.Costs.Of(mix)
	s.last, s.cycles = p.cpu.Line(name), s.cycles+cycles
	s.parts = append(s.parts, part{s.last, cycles})

	a := access{distance: cpu.Address(d.Distance), value: d.Value, how: d.Access, after: s.cycles, line: s.last}
	if d.Value == step.Global {
		a.distance, _ = p.memory.address(addressOf(target[byte](&d.Distance)))
	}
	if d.Shareable {
		a.stop, s.stops = d.Size, s.stops+1
	}
	for left := int(d.Size); left > 0; a.distance, left = a.distance+bus, left-bus {
		for _, how := range []cpu.Access{cpu.Reads, cpu.Writes} {
			if a.writes = how == cpu.Writes; d.Access&how != 0 {
				s.accesses, a.stop = append(s.accesses, a), 0
			}
		}
	}
}

// bill gives each line of source the cycles of its instructions.
func (p *program) bill() {
	for _, s := range p.steps[step.Kinds:] {
		for _, part := range s.parts {
			part.line.Cycles += s.runs * part.cycles
		}
	}
}

// nowhere holds no address.
var nowhere = new(block)

// play runs some notes of private work on the core. It is where an instrumented run
// spends its time. A signal handler may have garbled a note, so it trusts no number.
func (p *program) play(log []uintptr) {
	core := p.cpu
	p.memory.placeStack(uintptr(p.log.stack))
	var bases [8]cpu.Address // the values, in the core's memory; that of step.Global stays 0
	for len(log) > 0 {
		index := ^log[0]
		log = log[1:]
		if index >= uintptr(len(p.steps)) {
			continue
		}
		s := p.steps[index]
		if s == nil && len(log) >= 3 {
			p.playKind(step.Kind(index), log[0], log[1], log[2])
			log = log[3:]
		}
		if s == nil || s.values > len(log) {
			continue
		}
		var unseen uint8 // a bit for each value
		for i, host := range log[:s.values] {
			if b := s.blocks[i]; b.Holds(host) {
				bases[i] = b.address(host)
			} else if b = p.memory.find(host); b != nil {
				bases[i], s.blocks[i] = b.address(host), b
			} else {
				unseen, p.changes = unseen|1<<i, p.changes+1
			}
		}
		log = log[s.values:]
		var done int64
		for i := range s.accesses {
			a := &s.accesses[i]
			at := bases[a.value&7] + a.distance
			if core.ChangesNothing(at, a.writes) || unseen>>(a.value&7)&1 != 0 {
				continue
			}
			core.Execute(&p.unbilled, a.after-done)
			done = a.after
			p.access(a, at)
		}
		core.Execute(&p.unbilled, s.cycles-done)
		s.runs, p.changes, p.line = s.runs+1, p.changes+s.changes, s.last
		if core.Due() {
			p.settle()
		}
	}
}

func (p *program) access(a *access, at cpu.Address) {
	if a.writes {
		p.cpu.Store(a.line, at)
	} else {
		p.cpu.Load(a.line, at)
	}
}

func (p *program) settle() {
	if p.settles {
		p.stopped = p.core.Settle()
	}
}

// playKind runs a note that has no description.
func (p *program) playKind(kind step.Kind, to, from, size uintptr) {
	p.changes++
	switch kind {
	case step.Allocate:
		p.memory.allocate(to, size)
	case step.Free:
		p.memory.free(to)
	case step.Work:
		p.cpu.Execute(p.line, int64(size)*int64(p.cpu.Costs[cpu.Integer]))
	default:
		const piece = 4 << 10
		for done := uintptr(0); done < min(size, 1<<32) && p.stopped == nil; done += piece {
			if p.move(kind, to, from, done, int(min(size-done, piece))); p.cpu.Due() {
				p.settle()
			}
		}
	}
}

// move does a piece of a copy, a fill or a scan, as far as that is in private memory.
func (p *program) move(kind step.Kind, hostTo, hostFrom, done uintptr, size int) {
	to, writes := p.memory.address(hostTo)
	from, reads := p.memory.address(hostFrom)
	to, from = to+cpu.Address(done), from+cpu.Address(done)
	switch reads = reads && kind != step.Fill; {
	case writes && reads:
		p.cpu.Copy(p.line, to, from, size)
	case writes:
		p.cpu.Fill(p.line, to, size)
	case reads:
		p.cpu.Scan(p.line, from, size)
	default:
		p.cpu.Execute(p.line, int64(size/4*p.cpu.Costs[cpu.Load]))
	}
}
