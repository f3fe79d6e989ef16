package sim

import (
	"fmt"
	"strings"

	"github.com/gorcce/gorcce/chip"
	"github.com/gorcce/gorcce/internal/host/guard"
	"github.com/gorcce/gorcce/internal/hw/choice"
	"github.com/gorcce/gorcce/internal/hw/cpu"
	"github.com/gorcce/gorcce/internal/hw/event"
)

// A loose access is one to shared memory that is not a step, or not exactly: it has no probe, or
// it is made in many pieces. The search cannot put it in every order. It need not, as long as
// the steps order it with every access that it conflicts with, as a lock or a barrier does. So each
// is noted in the trail, and package search gives up the proof if one of them races.
//
// To find those that have no probe, shared memory is guarded whenever the program's own code runs.

// looseness is why an access is loose, as the user is told.
type looseness struct{ reason, remedy string }

const orderThem = "order the two with a lock, a flag, a message or a barrier"

var (
	withoutProbes = looseness{"without probes", "run the program with probes (-instrument), or " + orderThem}
	besideProbes  = looseness{"where no probe sees it", "use plain loads and stores of the UE's own, or " + orderThem}
	inPieces      = looseness{"several words at a time", "use one word at a time, or " + orderThem}
	byLibrary     = looseness{"as a call's buffer", "use a private buffer, or " + orderThem}
)

// noteLoose notes a loose access. One with a request lasts until that Returns.
func (g *Guide) noteLoose(t *touch, site event.Text, why looseness, request int64) {
	if g.unit.Stopped() {
		return
	}
	note, verb := choice.Step{Kind: choice.LooseRead, Span: g.o.spanOf(t), Actor: choice.Program(g.rank), Site: site, Request: request}, "reads"
	if t.how&cpu.Writes != 0 {
		note.Kind, verb = choice.LooseWrite, "writes"
	}
	if note.Kind == choice.LooseRead && g.repeatsUnderLock(note.Span) {
		return
	}
	note.Call = g.o.run.Texts.Intern(fmt.Sprintf("it %s shared memory %s, perhaps in a race with another UE; %s", verb, why.reason, why.remedy))
	g.run.Note(&note)
}

// UsesSegment is for the look at a directory that tells GASPI that a segment is still there. As a step, it
// would come between the polls of a loop.
func (g *Guide) UsesSegment(entry chip.Span) {
	if !g.spin.active {
		why := g.o.run.Texts.Intern("it uses a segment that its owner may be deleting; delete it only after the last access, as after a barrier")
		g.record(choice.Step{Kind: choice.LooseRead, Span: g.o.offChip(entry), Call: why}).Site = g.line()
	}
}

// watch guards some memory from now on, if the run is guided.
func (o *Observer) watch(mem []byte) {
	if o.Guide == nil || o.run.Spec.Schedule.Prolongs() && !o.run.Spec.Schedule.Rewinds {
		return
	}
	if o.run.Spec.Unguarded {
		o.Guide.Uncovered("it gives the program shared memory, which cannot be watched, since a system call or a signal handler has to do with it",
			"read and write files through a private buffer, and leave SIGSEGV and SIGTRAP alone")
		return
	}
	var err error
	if o.guard == nil {
		if o.guard, err = guard.New(); err == nil {
			o.run.guarded = append(o.run.guarded, o)
			o.Guide.record(choice.Step{Kind: choice.Guards, Call: o.run.Texts.Intern("it has shared memory, and leaves by os.Exit or _exit, " +
				"so its last accesses are not known; return, or call exit")})
		}
	}
	if err == nil {
		err = o.guard.Watch(mem)
	}
	if err != nil {
		o.Guide.Uncovered("it gives the program shared memory, whose use cannot be watched here: "+err.Error(), "search on another host, or use -explore")
	}
}

// countFreeLook is for a load that has been no step, since it only repeats one. A loop that polls in
// vain makes very many of those before it is given up, which would take too long under guard.
func (o *Observer) countFreeLook() {
	const most = 1 << 14
	if o.freeLooks++; o.freeLooks == most && o.guard != nil && !o.run.Spec.Schedule.Prolongs() {
		o.Guide.Uncovered(fmt.Sprintf("its loop reads the same shared memory over %d times, and what follows is not watched", most), "read it once, before the loop")
		o.endWatch()
	}
}

// endWatch comes when the UE ends.
func (o *Observer) endWatch() {
	if o.guard != nil {
		o.Guide.record(choice.Step{Kind: choice.Unguards})
	}
	o.dropGuard()
}

func (o *Observer) dropGuard() {
	if o.guard != nil {
		o.guard.Close()
		o.guard, o.promises = nil, nil
	}
}

// Close comes before the run's memory is unmapped.
func (r *Run) Close() {
	for _, o := range r.guarded {
		o.dropGuard()
	}
}

func (o *Observer) unwatch(mem []byte) {
	if o.guard != nil {
		o.guard.Forget(mem)
	}
}

// leaveProgram comes when the program's own code stops, before anybody else can run. next is the
// access that a probe is about to announce, or nil.
func (o *Observer) leaveProgram(next *touch) {
	if !o.inProgram {
		return
	}
	if o.Guide != nil {
		o.Guide.unfollow()
	}
	if o.inProgram = false; o.guard != nil {
		o.noteAccesses(o.guard.Lower(), next)
	}
	o.settlePromises()
}

// stopProgram is leaveProgram where the program calls the library, and so owes no more accesses.
func (o *Observer) stopProgram() {
	o.leaveProgram(nil)
	o.promises = o.promises[:0]
}

// enterProgram comes last before it goes on.
func (o *Observer) enterProgram() {
	if o.inProgram || o.closed {
		return
	}
	o.inProgram = true
	if o.promises.show(); o.guard != nil && !o.unit.Stopped() {
		if last := o.run.raised; last != nil && last != o && last.guard != nil {
			last.guard.Lower() // its UE may have left the process without a word
		}
		o.guard.Raise()
		o.run.raised = o
	}
	if o.Guide != nil {
		o.Guide.follow()
	}
}

// noteAccesses notes those that no probe has announced.
func (o *Observer) noteAccesses(log []guard.Access, next *touch) {
	early := false
	for i := 0; i < len(log); i++ {
		a := log[i]
		if a.Checks && o.program.Caller == nil || o.promises.keep(&a) {
			continue
		}
		// The wrapper of a C routine may learn what it has to announce only by reading, or from its result.
		if next != nil && next.how&cpu.InPieces != 0 && next.how&manner(a.Writes) != 0 && overlaps(&a, next) {
			if !early {
				o.Guide.noteLoose(next, o.Work.siteOf(next.line), inPieces, 0)
			}
			early = true
			continue
		}
		for ; i+1 < len(log) && len(o.promises) == 0 && continues(&a, &log[i+1]); i++ {
			a.Size = max(a.Size, log[i+1].Start+log[i+1].Size-a.Start)
		}
		o.noteUnseen(&a)
	}
}

func overlaps(a *guard.Access, t *touch) bool {
	at := hostSpan(t.bytes)
	return at.Start < a.Start+a.Size && a.Start < at.Start+at.Size
}

// continues reports whether b is the same instruction as a, and leaves no gap after it.
func continues(a, b *guard.Access) bool {
	return a.PC == b.PC && a.Writes == b.Writes && b.Start-a.Start <= a.Size
}

func (o *Observer) noteUnseen(a *guard.Access) {
	why, site := besideProbes, o.program.LineAt(a.PC+1) // as if it were a return address
	if o.Work == nil {
		why = withoutProbes
	}
	for i := 0; site == 0 && i < len(a.Callers); i++ {
		// These are guesses. Go's runtime shares the stack of a C program, and leaves its own addresses there.
		if line := o.program.LineAt(a.Callers[i]); !strings.Contains(o.run.Texts.String(line), "GOROOT/src/runtime/") {
			site = line
		}
	}
	if site == 0 { // as deep in the C library
		if site, why.reason = o.site, why.reason+" in a function that is called after this line"; o.lastCall != 0 {
			site = o.program.LineAt(o.lastCall)
		}
	}
	for at := (cpu.Span{Start: a.Start, Size: a.Size}); ; {
		t, shared := o.locate(at, manner(a.Writes))
		if !shared {
			return
		}
		o.Guide.noteLoose(&t, site, why, 0)
		at.Start, at.Size = at.Start+uintptr(len(t.bytes)), at.Size-uintptr(len(t.bytes))
	}
}
