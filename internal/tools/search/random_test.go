package search_test

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gorcce/gorcce/gaspi"
	"github.com/gorcce/gorcce/internal/call"
	"github.com/gorcce/gorcce/internal/hw/event"
	"github.com/gorcce/gorcce/internal/hw/spec"
	"github.com/gorcce/gorcce/internal/job"
	"github.com/gorcce/gorcce/internal/lib/unit"
	"github.com/gorcce/gorcce/internal/machine"
	"github.com/gorcce/gorcce/internal/testkit"
	"github.com/gorcce/gorcce/internal/tools/search"
	"github.com/gorcce/gorcce/rcce"
)

const usualPrograms = 60

var (
	programs  = flag.Int("programs", usualPrograms, "how many random programs to search")
	firstSeed = flag.Uint64("seed", 0, "the seed of the first")
)

func TestRandomProgramsAgreeWithAnUnreducedSearch(t *testing.T) {
	// With this seed, a receive that names its sender takes it from an open wildcard.
	compareWithModel(t, generate, append(seeds(), 353))
}

func TestRandomCancelsAgreeWithAnUnreducedSearch(t *testing.T) {
	compareWithModel(t, generateCancels, seeds()[:len(seeds())/3])
}

func compareWithModel(t *testing.T, generate func(*rand.Rand) program, seeds []uint64) {
	schedules, failing := 0, 0
	for _, seed := range seeds {
		p := generate(rand.New(rand.NewPCG(seed, 0)))
		want, stuck := p.outcomes()
		got, classes, s := p.search(t)
		schedules, failing = schedules+s.Schedules, failing+truth(stuck)
		hangs := errors.Is(s.Err, rcce.ErrDeadlock) || s.Fails && strings.Contains(s.Err.Error(), "may never end")
		switch {
		case stuck != s.Fails || stuck != hangs || !stuck && s.Err != nil:
			t.Errorf("-seed %d: %v\nthe model can get stuck: %v; the search ends with %v", seed, p, stuck, s.Err)
		case stuck:
			if strings.Contains(strings.Join(s.Choices, ""), "does not repeat") {
				t.Errorf("-seed %d: %v\nthe schedule %v does not replay the deadlock", seed, p, s.Spec.Schedule)
			}
		case !maps.Equal(got, want):
			t.Errorf("-seed %d: %v\nextra %v\nmissed %v", seed, p, minus(got, want), minus(want, got))
		case len(slices.Compact(slices.Sorted(slices.Values(classes)))) != s.Schedules:
			t.Errorf("-seed %d: %v\nsome of the %d schedules are of one class", seed, p, s.Schedules)
		}
	}
	t.Logf("%d programs, of which %d can deadlock; %d schedules", len(seeds), failing, schedules)
}

func seeds() (all []uint64) {
	for i := range *programs {
		if !testkit.Thorough() && *programs == usualPrograms && i%6 != 0 {
			continue
		}
		all = append(all, *firstSeed+uint64(i))
	}
	return all
}

func minus(a, b map[string]bool) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(a)), func(outcome string) bool { return b[outcome] })
}

// generate makes a program that has at least one way through, by adding to all UEs in one order.
func generate(r *rand.Rand) program {
	p := make(program, 2+r.IntN(3))
	n, parted := len(p), false
	messages, tagged := r.IntN(4), r.IntN(2) == 0 // in thirds of the operations
	for serial := range 3 + r.IntN(3) {
		a, b := r.IntN(n), r.IntN(n-1)
		b += truth(b >= a)
		switch who := r.IntN(2); {
		case r.IntN(3) < messages:
			p.addMessage(r, a, b, serial+1, tagged, wait, wait, wait, waitAny, test, pollTest, cancel, skip, skip)
		case r.IntN(10) == 0 && !parted:
			for ue := range p {
				p[ue], parted = append(p[ue], op{verb: barrier}), true
			}
		default:
			access := func() op {
				return op{verb: []verb{writeFlag, readFlag, add, load, put, get}[r.IntN(6)], who: who, value: r.IntN(2)}
			}
			ops := [][2][]op{
				{{access()}, {access()}},
				{{access(), {verb: skip}, access()}, {access()}},
				{{{verb: lock, who: who}, access(), {verb: unlock, who: who}}, {{verb: lock}, access(), {verb: unlock}}},
				{{{verb: writeFlag, who: b, value: 1}}, {{verb: []verb{waitFlag, pollFlag}[who]}}},
				{{{verb: add, who: who}}, {{verb: pollCounter, who: who, value: 1}}},
				{{{verb: notify, who: b, value: who}}, {{verb: []verb{take, tryTake, pollTake}[r.IntN(3)]}}},
				{{{verb: notify, who: b, value: who}}, {{verb: notify, who: b, value: 1 - who}, {verb: take}}},
			}[r.IntN(7)]
			p[a], p[b] = append(p[a], ops[0]...), append(p[b], ops[1]...)
		}
	}
	for ue := range p {
		p[ue] = append(p[ue], op{verb: waitAll})
	}
	return p
}

// generateCancels makes a program of a few messages to one UE, most of which are cancelled.
func generateCancels(r *rand.Rand) program {
	p, tagged := make(program, 2+r.IntN(2)), r.IntN(3) == 0
	for serial := range 1 + r.IntN(2) {
		p.addMessage(r, 1+r.IntN(len(p)-1), 0, serial+1, tagged, cancel, cancel, cancel, cancel, test, skip)
	}
	parted, forGood := r.IntN(2) == 0, r.IntN(2) == 0
	for ue := range p {
		for i := 1; forGood && i < len(p[ue]); i++ {
			if p[ue][i-1].verb == cancel { // the request is not opened again
				p[ue][i] = op{verb: load}
			}
		}
		if parted {
			p[ue] = slices.Insert(p[ue], min(r.IntN(2), len(p[ue])), op{verb: barrier})
		}
		p[ue] = append(p[ue], op{verb: waitAll})
	}
	return p
}

func (p program) addMessage(r *rand.Rand, from, to, value int, tagged bool, ends ...verb) {
	if r.IntN(2) == 0 && from != 0 {
		to = 0 // so that wildcards have a choice
	}
	send, receive := op{isend, to, value, untagged}, op{irecv, []int{from, anyone}[r.IntN(2)], 0, untagged}
	look := op{probe, receive.who, 0, untagged}
	if tagged {
		send.tag = r.IntN(2)
		receive.tag = []int{send.tag, anyone}[r.IntN(2)]
		look.verb, look.tag = probeTag, receive.tag
	}
	if r.IntN(4) == 0 {
		p[to] = append(p[to], look)
	}
	p[from], p[to] = append(p[from], send), append(p[to], receive)
	for _, ue := range []int{from, to} {
		switch end := ends[r.IntN(len(ends))]; {
		case end == cancel:
			p[ue] = append(p[ue], op{verb: cancel}, p[ue][len(p[ue])-1])
		case end != skip:
			p[ue] = append(p[ue], op{verb: end})
		}
	}
}

// search returns what the UEs have seen in each run, and the classes of the runs that count.
func (p program) search(t *testing.T) (outcomes map[string]bool, classes []string, s job.Searched) {
	outcomes, seen := map[string]bool{}, make([][]int, len(p))
	var last *search.History
	var outcome string
	var counted []string
	j := job.Job{Spec: spec.Spec{UEs: len(p)}, Program: job.Func(func(ctx *call.Context) error {
		m := interpreter{UE: (*rcce.UE)(unit.New(ctx))}
		if slices.ContainsFunc(slices.Concat(p...), func(o op) bool { return o.verb == notify }) {
			m.join()
		}
		err := m.run(p[ctx.Rank()])
		seen[ctx.Rank()] = m.seen
		return err
	})}
	j.Tools = append(j.Tools, func(*spec.Spec) (event.Consumer, job.Conclusion) {
		return nil, func(c *machine.Machine, r *job.Result) {
			if last = search.Read(c.Board().Guide().Trail(), len(p)); r.Err == nil {
				outcome = fmt.Sprint(seen)
			}
		}
	})
	// The extra runs for polls do not count, nor those from before the search began again.
	count := func(schedules int) {
		if schedules > len(classes) {
			classes, counted = append(classes, last.Class()), append(counted, outcome)
		}
		classes, counted = classes[:schedules], counted[:schedules]
	}
	s = j.Exhaust(t.Context(), job.Budget{Turns: 300}, 1, count)
	count(s.Schedules)
	for _, outcome := range counted {
		outcomes[outcome] = true
	}
	return outcomes, classes, s
}

// interpreter runs a UE's operations on the library.
type interpreter struct {
	*rcce.UE
	flag    *rcce.Flag
	block   *rcce.Block
	queue   gaspi.Queue
	segment gaspi.Segment
	open    []*rcce.Request
	data    map[*rcce.Request][]int
	seen    []int
	next    int
	err     error
}

func (m *interpreter) ok(err error) bool {
	m.err = errors.Join(m.err, err)
	return m.err == nil
}

func (m *interpreter) join() {
	p, err := gaspi.InitConfig(m.UE, gaspi.Config{Notifications: 2})
	if m.ok(err) {
		m.queue = p.Queue(0)
		m.segment, err = p.CreateSegment(0, 8, p.World(), gaspi.Block)
		m.ok(err)
	}
}

// take returns the id of a notification, or -1.
func (m *interpreter) take(how verb) (int, error) {
	timeout := map[verb]time.Duration{take: gaspi.Block}[how]
	for {
		id, _, err := m.segment.Take(0, 2, timeout)
		if !errors.Is(err, gaspi.ErrTimeout) {
			return id, err
		}
		if how == tryTake {
			return -1, nil
		}
	}
}

func (m *interpreter) run(ops []op) (err error) {
	m.data = map[*rcce.Request][]int{}
	m.flag, err = m.AllocFlag()
	m.ok(err)
	m.block, err = m.Malloc(rcce.LineSize)
	for ; m.ok(err) && m.next < len(ops); m.next++ {
		if o := ops[m.next]; o.verb < isend {
			err = m.access(o)
		} else {
			err = m.message(o)
		}
	}
	return m.err
}

func (m *interpreter) access(o op) (err error) {
	line, value, set := []int64{int64(o.value), 0, 0, 0}, int64(0), false
	switch o.verb {
	case writeFlag:
		return m.WriteFlag(m.flag, o.value == 1, o.who)
	case waitFlag:
		return m.WaitFlag(m.flag, true)
	case pollFlag:
		for !set && err == nil {
			set, err = m.ReadFlag(m.flag, m.Rank())
		}
		return err
	case lock:
		return m.Lock(o.who)
	case unlock:
		return m.Unlock(o.who)
	case put:
		return rcce.Put(m.UE, m.block, 0, line, o.who)
	case notify:
		return m.queue.Notify(o.who, m.segment.Notification(o.value, 1))
	case take, tryTake, pollTake:
		id, err := m.take(o.verb)
		m.seen = append(m.seen, id)
		return err
	case barrier:
		return m.World().Barrier()
	case skip:
		m.next += truth(len(m.seen) > 0 && m.seen[len(m.seen)-1] != 0)
		return nil
	case readFlag:
		set, err = m.ReadFlag(m.flag, o.who)
		value = int64(truth(set))
	case add:
		value, err = m.Counter(o.who).Add(1)
	case load:
		value, err = m.Counter(o.who).Load()
	case pollCounter:
		for value < int64(o.value) && err == nil {
			value, err = m.Counter(o.who).Load()
		}
	default:
		err = rcce.Get(m.UE, line, m.block, 0, o.who)
		value = line[0]
	}
	m.seen = append(m.seen, int(value))
	return err
}

func (m *interpreter) tell(i int) {
	m.seen = append(m.seen, m.data[m.open[i]][0])
	m.open = slices.Delete(m.open, i, i+1)
}

func (m *interpreter) message(o op) (err error) {
	last, done := len(m.open)-1, false
	switch {
	case o.verb == isend || o.verb == irecv:
		return m.start(o)
	case o.verb >= probe:
		return m.probe(o)
	case last < 0:
	case o.verb == wait:
		err = m.open[last].Wait()
		m.tell(last)
	case o.verb == pollTest:
		for !done && err == nil {
			done, err = m.open[last].Test()
		}
		m.tell(last)
	case o.verb == waitAll:
		for err = rcce.WaitAll(m.open...); len(m.open) > 0; {
			m.tell(0)
		}
	case o.verb == waitAny:
		if last, err = rcce.WaitAny(m.open...); err == nil {
			m.tell(last)
		}
	case o.verb == test:
		if done, err = m.open[last].Test(); done {
			m.tell(last)
		}
		m.seen = append(m.seen, truth(done))
	case m.open[last].Cancel():
		m.seen, m.open = append(m.seen, 1), m.open[:last]
	default:
		m.seen = append(m.seen, 0)
		m.next++
	}
	return err
}

func wild(n, wildcard int) int {
	if n == anyone {
		return wildcard
	}
	return n
}

func (m *interpreter) start(o op) (err error) {
	var r *rcce.Request
	data := []int{o.value}
	switch {
	case o.verb == isend && o.tag != untagged:
		r, err = rcce.IsendTag(m.World(), data, o.who, o.tag)
	case o.tag != untagged:
		r, err = rcce.IrecvTag(m.World(), data, wild(o.who, rcce.AnySource), wild(o.tag, rcce.AnyTag))
	case o.verb == isend:
		r, err = rcce.Isend(m.UE, data, o.who)
	case o.who == anyone:
		r, err = rcce.IrecvAny(m.UE, data)
	default:
		r, err = rcce.Irecv(m.UE, data, o.who)
	}
	m.open, m.data[r] = append(m.open, r), data
	return err
}

func (m *interpreter) probe(o op) (err error) {
	from, found := o.who, true
	switch {
	case o.verb == probeTag:
		var e rcce.Envelope
		e, err = m.World().Probe(wild(o.who, rcce.AnySource), wild(o.tag, rcce.AnyTag))
		from = e.Source
	case o.who == anyone:
		from, err = m.ProbeAny()
	default:
		found, err = m.Probe(o.who)
	}
	if !found || from == rcce.NoRank {
		from = anyone
	}
	m.seen = append(m.seen, from)
	return err
}
