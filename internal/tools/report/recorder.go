package report

import (
	"github.com/gorcce/gorcce/internal/hw/event"
	"github.com/gorcce/gorcce/internal/hw/spec"
)

// Recorder consumes the events of one run. It adds all of them up, and keeps as
// many as its limits allow.
type Recorder struct {
	spec    *spec.Spec
	trace   Trace
	ues     []activity // nil until the first event, when the settings are complete
	tape    *tape      // nil if only the totals are wanted
	traffic traffic
	causes  causes
	sites   siteTable

	// Each process has its own numbers for texts, so many keys lead to one call.
	callByTexts map[[2]event.Text]int
	callByName  map[Call]int
}

// activity is what one UE is doing.
type activity struct {
	now      int64 // the time of its latest event
	active   int64 // the same, leaving out the end of a wait
	depth    int   // open calls: more than one only if the UE has threads
	call     int
	waiting  bool
	peer     int64 // whom it waits for
	woken    bool  // its latest event ended a wait
	finished bool
}

func newRecorder(s *spec.Spec, t *tape) *Recorder {
	return &Recorder{spec: s, tape: t, callByTexts: map[[2]event.Text]int{}, callByName: map[Call]int{}}
}

func (r *Recorder) start() {
	s := r.spec
	r.trace = Trace{Version: Version, Sim: s.Sim, Seed: s.Seed, Die: describeDie(s), UEs: make([]UETotals, s.UEs)}
	r.ues = make([]activity, s.UEs)
	r.traffic = newTraffic(&r.trace.Die)
	r.causes = causes{}
	r.sites = newSiteTable()
}

// Consume takes the next event.
func (r *Recorder) Consume(e *event.Event, texts *event.Texts) {
	if r.ues == nil {
		r.start()
	}
	r.trace.Events++
	if r.tape != nil {
		r.tape.count(r.trace.End, r.restate)
	}
	ue := int(e.UE)
	u := &r.ues[ue]
	if e.Kind == event.Start {
		u.now, r.trace.End = e.Time, max(r.trace.End, e.Time) // what came before is the host's time
	}
	var cause write
	if r.trace.Sim {
		cause = r.causes.follow(e)
	}
	// On the virtual clock a UE may find a flag that was written in its future, and
	// jump there. It never blocks, but on the chip it would have waited.
	heldUp := cause.time > u.active && cause.ue != e.UE && u.depth > 0
	if heldUp && !u.woken {
		r.beginWait(ue, int64(cause.ue))
	}
	r.advance(ue, e.Time)
	if heldUp {
		r.endWait(ue)
		r.keep(&record{op: opCause, ue: int64(ue), time: u.now, peer: int64(cause.ue), size: max(u.now-cause.time, 0)})
	}
	if u.woken = e.Kind == event.WaitEnd; !u.woken {
		u.active = u.now
	}
	switch e.Kind {
	case event.Enter:
		r.enter(ue, r.callOf(e, texts))
	case event.Leave:
		r.leave(ue)
	case event.Exit:
		r.exit(ue)
	case event.WaitBegin:
		r.beginWait(ue, int64(e.Peer))
	case event.WaitEnd:
		r.endWait(ue)
	default:
		r.step(e, u.now)
	}
}

// advance charges the time up to t to whatever the UE has been doing.
func (r *Recorder) advance(ue int, t int64) {
	u, totals := &r.ues[ue], &r.trace.UEs[ue]
	spent := t - u.now
	if spent <= 0 {
		return
	}
	u.now, r.trace.End = t, max(r.trace.End, t)
	switch {
	case u.finished:
	case u.waiting:
		totals.Waiting += spent
	case u.depth > 0:
		totals.Transferring += spent
	default:
		totals.Computing += spent
	}
	if u.depth > 0 {
		call := &r.trace.Calls[u.call]
		call.Time = sum(call.Time, spent)
		if u.waiting {
			call.Waiting = sum(call.Waiting, spent)
		}
	}
}

// sum adds two times, and stops at the largest one: 106 days.
func sum(a, b int64) int64 { return a + min(b, 1<<63-1-a) }

func (r *Recorder) enter(ue, call int) {
	u := &r.ues[ue]
	r.trace.Calls[call].Count++
	if u.depth++; u.depth == 1 {
		u.call, u.finished = call, false
		r.keep(&record{op: opEnter, ue: int64(ue), time: u.now, call: int64(call)})
	}
}

func (r *Recorder) leave(ue int) {
	u := &r.ues[ue]
	if u.depth == 1 {
		r.endWait(ue)
		r.keep(&record{op: opLeave, ue: int64(ue), time: u.now})
	}
	u.depth = max(u.depth-1, 0)
}

func (r *Recorder) exit(ue int) {
	u := &r.ues[ue]
	u.depth = min(u.depth, 1) // a panic leaves calls open
	r.leave(ue)
	r.endWait(ue)
	u.finished = true
	r.keep(&record{op: opExit, ue: int64(ue), time: u.now})
}

func (r *Recorder) beginWait(ue int, peer int64) {
	if u := &r.ues[ue]; !u.waiting {
		u.waiting, u.peer = true, peer
		r.keep(&record{op: opWaitBegin, ue: int64(ue), time: u.now, peer: peer})
	}
}

func (r *Recorder) endWait(ue int) {
	if u := &r.ues[ue]; u.waiting {
		u.waiting = false
		r.keep(&record{op: opWaitEnd, ue: int64(ue), time: u.now})
	}
}

// stepOps gives the op of each kind of event that is kept as it comes.
var stepOps = [256]op{
	event.Put: opPut, event.Get: opGet, event.FlagWrite: opFlagWrite, event.FlagSeen: opFlagSeen,
	event.Alloc: opAlloc, event.Free: opFree, event.FlagAlloc: opFlagAlloc, event.FlagFree: opFlagFree,
	event.Buffer: opBuffer, event.Lock: opLock, event.Unlock: opUnlock,
	event.Send: opSend, event.Receive: opReceive,
	event.OffChipWrite: opOffChipWrite, event.OffChipRead: opOffChipRead,
	event.Release: opRelease, event.Acquire: opAcquire, event.Frequency: opFrequency, event.Start: opStart,
}

// step takes an event that does not change what the UE is doing.
func (r *Recorder) step(e *event.Event, now int64) {
	onlyNoted := (e.Kind == event.OffChipWrite || e.Kind == event.OffChipRead) && e.Value == 1
	if stepOps[e.Kind] == 0 || onlyNoted {
		return
	}
	step := record{
		op: stepOps[e.Kind], library: e.Library, ue: int64(e.UE), time: now,
		peer: int64(e.Peer), addr: e.Addr, size: e.Size, value: e.Value, mask: int64(e.Mask),
	}
	r.traffic.count(&step)
	r.keep(&step)
}

func (r *Recorder) keep(step *record) {
	if r.tape != nil {
		r.tape.packer.add(step)
	}
}

// restate packs what each UE is doing, for a reader who has missed how it began.
func (r *Recorder) restate(p *packer) {
	for ue, u := range r.ues {
		add := func(o op, peer int64, call int) {
			p.add(&record{op: o, ue: int64(ue), time: u.now, peer: peer, call: int64(call)})
		}
		add(opGap, 0, 0)
		if u.depth > 0 {
			add(opEnter, 0, u.call)
		}
		if u.waiting {
			add(opWaitBegin, u.peer, 0)
		}
		if u.finished {
			add(opExit, 0, 0)
		}
	}
}

func (r *Recorder) callOf(e *event.Event, texts *event.Texts) int {
	key := [2]event.Text{e.Text, e.Site}
	index, known := r.callByTexts[key]
	if known {
		return index
	}
	call := Call{Name: texts.String(e.Text), Site: r.sites.index(texts.String(e.Site))}
	if index, known = r.callByName[call]; !known {
		index = len(r.trace.Calls)
		r.trace.Calls = append(r.trace.Calls, call)
		r.callByName[call] = index
	}
	r.callByTexts[key] = index
	return index
}

// Finish returns the trace of a run that has ended.
func (r *Recorder) Finish(end *Ending) *Trace {
	if r.ues == nil {
		r.start()
	}
	t := &r.trace
	t.Command = end.Command
	if !t.Sim && !end.deadlocked() { // the time that it took to notice a deadlock is of no interest
		t.End = max(t.End, int64(end.Elapsed))
	}
	if t.Sim && end.Model != nil {
		t.Joules, t.Die.Volts = end.Model.Energy(end.Elapsed), end.Model.Start().Volts
	}
	t.Problems = r.problems(end)
	for ue, u := range r.ues {
		if !u.finished {
			r.advance(ue, t.End)
		}
	}
	t.Pairs, t.Links = r.traffic.finish()
	t.Sites = r.sites.sites
	if r.tape != nil {
		t.Chunks, t.Gap = r.tape.finish()
		readSources(t.Sites)
	}
	return t
}
