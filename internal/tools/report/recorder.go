package report

import (
	"cmp"
	"slices"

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
	work    workTable
	sites   siteTable

	// Each process has its own numbers for texts, so many keys lead to one call.
	callByTexts map[[2]event.Text]int
	callByName  map[Call]int
	goalByKind  map[event.Goal]int64
}

func newRecorder(s *spec.Spec, t *tape) *Recorder {
	return &Recorder{spec: s, tape: t, callByTexts: map[[2]event.Text]int{}, callByName: map[Call]int{}, goalByKind: map[event.Goal]int64{}}
}

func (r *Recorder) start() {
	s := r.spec
	r.trace = Trace{Version: Version, Sim: s.Sim, Seed: s.Seed, Die: describeDie(s), UEs: make([]UETotals, s.UEs), Goals: []string{"", "by polling"}}
	r.ues = make([]activity, s.UEs)
	for ue := range r.ues {
		r.ues[ue] = activity{ue: int64(ue), threads: make([]thread, 1)}
	}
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
	u := &r.ues[e.UE]
	if e.Kind == event.Start {
		u.now, r.trace.End = e.Time, max(r.trace.End, e.Time) // what came before is the host's time
	}
	r.turnTo(u, int(e.Thread))
	var cause write
	if r.trace.Sim {
		cause = r.causes.follow(e)
	}
	r.reach(u, e, cause)
	switch e.Kind {
	case event.Enter:
		r.enter(u, r.callOf(e, texts))
	case event.Leave:
		r.leave(u, e.Value == 1)
	case event.Exit:
		r.exit(u)
	case event.WaitBegin:
		r.beginWait(u, int64(e.Peer), r.goalOf(e))
	case event.WaitEnd:
		if !r.trace.Sim {
			r.endWait(u)
		}
	case event.Algorithm:
		r.noteAlgorithm(e, texts)
	case event.LineCycles, event.LineMisses:
		r.work.count(e, texts.String(e.Site), len(r.ues))
	case event.Queued:
		if r.trace.Queueing == nil {
			r.trace.Queueing = make([]Queueing, len(r.ues))
		}
		r.trace.Queueing[e.UE] = Queueing{MPB: e.Value, Memory: e.Size}
	default:
		r.step(u, e)
	}
}

// The first of Trace.Goals, and the most that it holds.
const (
	unknownGoal = iota
	polledGoal
	maxGoals = 10_000
)

func (r *Recorder) goalOf(e *event.Event) int64 {
	goal := event.Goal{Kind: event.WaitKind(e.Mask), Place: int32(e.Addr), Value: int32(e.Value)}
	index, known := r.goalByKind[goal]
	if !known && goal.Kind != event.NoWait && len(r.trace.Goals) < maxGoals {
		index = int64(len(r.trace.Goals))
		r.goalByKind[goal], r.trace.Goals = index, append(r.trace.Goals, goal.String())
	}
	return index
}

// noteAlgorithm keeps the list in order, since UEs report in none.
func (r *Recorder) noteAlgorithm(e *event.Event, texts *event.Texts) {
	used := Algorithm{Collective: texts.String(e.Text), Name: texts.String(e.Detail), Members: int(e.Count)}
	i, known := slices.BinarySearchFunc(r.trace.Algorithms, used, func(a, b Algorithm) int {
		return cmp.Or(cmp.Compare(a.Collective, b.Collective), cmp.Compare(a.Name, b.Name), a.Members-b.Members)
	})
	if !known && e.Value == 0 {
		r.trace.Algorithms = slices.Insert(r.trace.Algorithms, i, used)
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
func (r *Recorder) step(u *activity, e *event.Event) {
	onlyNoted := (e.Kind == event.OffChipWrite || e.Kind == event.OffChipRead) && e.Value == 1
	if stepOps[e.Kind] == 0 || onlyNoted {
		return
	}
	step := record{
		op: stepOps[e.Kind], library: e.Library, ue: u.ue,
		peer: int64(e.Peer), addr: e.Addr, size: e.Size, value: e.Value, mask: int64(e.Mask),
	}
	if (e.Kind == event.Send || e.Kind == event.Receive) && e.Queue == event.Tagged {
		step.mask, step.addr, step.value = tagged, int64(e.Serial), int64(e.Count)
	}
	r.traffic.count(&step)
	if t := u.thread(); t.inCall && step.isCollectiveData() {
		call := &r.trace.Calls[t.call]
		call.Collective.add(Traffic{1, step.size})
		call.Longest = max(call.Longest, step.size)
	}
	r.keep(u, step)
}

// keep records a UE's step at its present time.
func (r *Recorder) keep(u *activity, step record) {
	if r.tape != nil {
		step.ue, step.time = u.ue, u.now
		r.tape.packer.add(&step)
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
	for ue := range r.ues {
		r.advance(&r.ues[ue], t.End)
	}
	t.Pairs, t.Links = r.traffic.finish()
	t.Tags, t.Work = r.traffic.heaviestTags(), r.work.finish(&r.sites)
	t.Sites = r.sites.sites
	if r.tape != nil {
		t.Chunks, t.Gap = r.tape.finish()
		readSources(t.Sites)
	}
	return t
}
