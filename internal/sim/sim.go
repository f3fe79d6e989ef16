// Package sim is everything that watches a core. It attaches as the core's chip.Observer,
// and a plain run has none of it. Each part is nil unless the run asks for it:
//
//	Clock      prices every access, under -sim                 clock.go, cache.go, local.go, poll.go, cost.go
//	Recorder   logs it for the checker and the report          record.go
//	Guide      stops before it, until a search's schedule      guide.go, steps.go, messages.go
//	           lets the UE go on                               loop.go, counter.go, uncovered.go
//	Work       adds the program's own instructions,            work.go, touch.go, spin.go
//	           if it has probes
//
// loan.go, borrow.go, loose.go and promise.go follow pointers into shared memory, for the checker and the search.
//
// Read observe.go first: it says what the parts do at each access. Events and steps name
// UEs by rank, where the chip names cores.
package sim

import (
	"github.com/gorcce/gorcce/chip"
	"github.com/gorcce/gorcce/internal/host/guard"
	"github.com/gorcce/gorcce/internal/hw/cpu"
	"github.com/gorcce/gorcce/internal/hw/event"
	"github.com/gorcce/gorcce/internal/hw/region"
	"github.com/gorcce/gorcce/internal/hw/sched"
	"github.com/gorcce/gorcce/internal/hw/spec"
	"github.com/gorcce/gorcce/internal/hw/timing"
	"github.com/gorcce/gorcce/internal/hw/unseen"
)

// Run is what the observers of one chip have in common.
type Run struct {
	Spec  *spec.Spec
	Board *sched.Board
	Texts *event.Texts
	Pool  *region.Extent // of shared memory

	// Carve sets the rest.
	Model  *timing.Model // prices accesses, and knows each domain's clock
	Log    *event.Log    // nil if nobody listens
	Unseen unseen.Table  // what the probes could not see

	guarded []*Observer // those of this process that have had a guard
	raised  *Observer   // the last to raise its own

	mpbSize  int
	ranks    []int     // by core; an idle core counts as rank 0, as it does for the scheduler
	stamps   []stamps  // of each byte of each UE's MPB
	changes  []changes // by core
	spinners spinners
	backlogs []backlog // by rank
	account  *account
	efforts  []effort  // by rank
	threads  []threads // by rank
}

// changes is when a core's parts outside its MPB last changed.
type changes struct {
	lock, word timing.Time
	tried      bool // in a guided run: the lock has been read as a register
}

// stamps is when each bit of a byte last changed.
type stamps [stampsPerByte]timing.Time

const stampsPerByte = 8

// Bytes returns the room that Carve needs.
func Bytes(s *spec.Spec) int {
	const perCore, spare = 128, 1 << 20 // generous, since untouched room is free
	bytes := event.LogBytes + timing.Bytes(s.Mesh) + s.Mesh.Cores()*perCore + spare
	if s.Sim {
		bytes += s.UEs * s.MPBSize * region.SizeOf[stamps]()
	}
	if s.Record {
		bytes += timing.TallyBytes(s.Mesh)
	}
	if s.Instrument {
		bytes += unseen.Bytes(s.UEs) + s.UEs*region.SizeOf[backlog]()
	}
	return bytes
}

// Carve takes the run's shared state from memory.
func (r *Run) Carve(memory *region.Region) {
	s := r.Spec
	r.mpbSize, r.ranks = s.MPBSize, make([]int, s.Mesh.Cores())
	for rank, core := range s.Cores {
		r.ranks[core] = rank
	}
	r.Model = timing.New(memory, *s.Timing, s.Mesh, s.UEs, s.ClockGHz)
	r.account = &region.Carve[account](memory, 1)[0]
	if s.Sim {
		r.stamps = region.Carve[stamps](memory, s.UEs*s.MPBSize)
		r.efforts = region.Carve[effort](memory, s.UEs)
		r.changes = region.Carve[changes](memory, s.Mesh.Cores())
	}
	if s.Instrument {
		r.spinners, r.backlogs = carveSpinners(memory, s.UEs), region.Carve[backlog](memory, s.UEs)
		r.Unseen = unseen.Carve(memory, r.Texts, s.UEs)
	}
	if s.Record {
		r.Log, r.threads = event.NewLog(memory), make([]threads, s.UEs)
		r.Model.Count(memory, func() bool { return r.Board.Stopped() != sched.NotStopped })
	}
}

// rankOf returns the rank on a core, or chip.Anyone for chip.NoCore.
func (r *Run) rankOf(core chip.CoreID) int {
	if core == chip.NoCore {
		return chip.Anyone
	}
	return r.ranks[core]
}

// fold returns the offset that the program knows, for one in either half of an MPB: see spec.Flag.
func (r *Run) fold(offset int) int {
	if offset >= r.mpbSize {
		return offset - r.mpbSize
	}
	return offset
}

// stampIndex finds the stamps of a byte in either half of an MPB.
func (r *Run) stampIndex(at chip.Address) int { return r.ranks[at.Core]*r.mpbSize + r.fold(at.Offset) }

// Program is what an observer must know of the program on its core.
type Program struct {
	// Locate returns the "file:line" of the present call.
	Locate func() event.Text
	// Freed tells of the memory that the program has freed since it was last called. The
	// virtual clock needs that of memory which is not Go's, or times would depend on addresses.
	Freed func(forget func(cpu.Span))
	// Locals returns a copy of the program's stack and registers. It may be nil.
	Locals func() []byte
	// Digest returns a hash of the rest of its private memory, and is slow. It may be nil.
	Digest func() (uint64, error)
	// LineAt returns the "file:line" of a return address, or 0 if that is none of the program's.
	LineAt func(pc uintptr) event.Text
	// Caller returns the return address of the present call. It is nil for a Go program.
	Caller func() uintptr
	// HasThreads reports whether the program has started threads that are still there. It may be nil.
	HasThreads func() bool
	// HasHandlers reports whether it handles a signal that a timer or another process may send. It may be nil.
	HasHandlers func() bool
	// Unpin frees the program's thread to run on any host CPU. It is nil unless the UE is a process.
	Unpin func()
}

// Observer watches one core.
type Observer struct {
	Clock    *Clock
	Recorder *Recorder
	Guide    *Guide
	Work     *Work

	Call
	run     *Run
	unit    *sched.Unit
	core    *chip.Core
	id      chip.CoreID
	rank    int
	program Program
	closed  bool

	// What the program does with pointers.
	loans     []loan
	spans     []cpu.Span // of those loans that it has pointers to
	borrowed  borrowed
	inProgram bool         // its own code is running
	guard     *guard.Guard // of the spans, in a guided run
	promises  promises
	rewound   bool    // a promise has outlived a probe
	lastCall  uintptr // its Caller, unless a probe has set the site since
	freeLooks int
}

// Call is what an observer knows of the library call that its UE is in.
type Call struct {
	name       string     // empty between calls
	site       event.Text // in a recorded run; or that of an instrumented load or store
	thread     uint8      // its number among the UE's open calls, in a recorded run
	failedPoll bool       // it is a test that has found nothing
	blocked    bool       // a look of its present wait has failed
	reported   bool       // a WaitBegin is open
}

// Start starts the core of unit's rank, with an observer if the run needs one.
func (r *Run) Start(hardware *chip.Chip, unit *sched.Unit, program Program) (*chip.Core, *Observer) {
	s := r.Spec
	if !s.Sim && !s.Record {
		return hardware.Start(unit, nil), nil
	}
	o := &Observer{run: r, unit: unit, id: s.Cores[unit.Rank()], rank: unit.Rank(), program: program}
	o.core = hardware.Start(unit, o)
	if s.Sim {
		o.Clock = newClock(o)
	}
	if s.Record {
		o.Recorder = &Recorder{o: o, log: r.Log, checks: s.Check || s.ChecksMPI()}
	}
	if s.Schedule != nil {
		o.Guide = newGuide(o)
	}
	if s.Instrument {
		o.Work = newWork(o)
		r.account.probed.Store(true)
	} else {
		r.account.unprobed.Store(true)
	}
	return o.core, o
}

// Begin comes when the UE has its first turn.
func (o *Observer) Begin() {
	if o.Clock == nil {
		o.Recorder.Emit(event.New(event.Start{}))
		return
	}
	o.Clock.resumeProgram()
}

// Enter comes when the program calls the library.
func (o *Observer) Enter(name string) {
	if o.name = name; o.Clock != nil {
		o.Clock.pauseProgram()
	}
	if o.Recorder != nil {
		o.Recorder.enter()
	}
	if o.Guide != nil {
		o.restoreBuffers()
		o.Guide.enter()
		o.Guide.noteThreads()
	}
	if o.Clock != nil {
		o.unit.Advance(o.run.Model.Call(o.id))
	}
}

// Leave comes when that call returns.
func (o *Observer) Leave() {
	if o.guard != nil && o.program.Caller != nil {
		o.lastCall = o.program.Caller()
	}
	if len(o.borrowed.shared) > 0 {
		o.returnBuffers()
	}
	if o.Guide != nil {
		o.Guide.leave()
		o.disguiseBuffers()
	}
	if o.name = ""; o.Recorder != nil {
		o.Recorder.leave()
	}
	if o.Clock != nil {
		o.Clock.polling.endCall()
		o.Clock.resumeProgram()
	}
}

// Close comes when the program has ended. It calls last while events can still be emitted.
func (o *Observer) Close(last func()) {
	if o.Clock != nil {
		o.Clock.pauseProgram()
	}
	if o.Guide != nil {
		o.Guide.noteThreads()
		o.Guide.abandonRequests()
	}
	last()
	if o.Work != nil {
		o.run.Unseen.Store(o.rank, &o.Work.Unseen)
	}
	if o.Guide != nil {
		o.Guide.close()
	}
	if o.site = 0; o.Clock != nil {
		o.Clock.close()
	}
	o.Recorder.Emit(event.New(event.Exit{}))
	o.endWatch()
	o.closed = true
}
