package search_test

import (
	"fmt"
	"slices"
	"strings"
)

// This file is a search with no reduction, of a model that shares no code with the
// library: it tries every UE's next operation in every state.

type verb int

const (
	writeFlag verb = iota // of UE who, to value
	readFlag
	waitFlag // until it is set
	pollFlag // the same, in a loop
	add      // to counter who
	load
	pollCounter // until it is at least value
	lock
	unlock
	put // value, in the MPB of UE who
	get
	notify // UE who, with the id in value
	take   // the lowest notification, once there is one
	tryTake
	pollTake
	barrier
	skip // the next operation, if the last thing seen was not 0
	isend
	irecv
	wait // for the newest open request
	waitAll
	waitAny
	test     // the newest open request
	pollTest // the same, in a loop
	cancel   // the newest open request; if that fails, skip the next operation
	probe    // who may be anyone
	probeTag
)

const anyone, untagged = -1, -2

type op struct {
	verb            verb
	who, value, tag int
}

func (o op) String() string {
	return fmt.Sprintf("%s(%d,%d,%d)", strings.Fields("writeFlag readFlag waitFlag pollFlag add load pollCounter lock unlock put get notify take tryTake pollTake barrier skip " +
		"isend irecv wait waitAll waitAny test pollTest cancel probe probeTag")[o.verb], o.who, o.value, o.tag)
}

type program [][]op

// exchange is a request of the model.
type exchange struct {
	op
	owner             int
	done, told        bool
	cancelled, probed bool
	invited, staged   bool // a receive has been open for it while it was first in line; and it has moved then
	after             int  // a bit for the value of each message of its UE's that has surely ended before it
}

type world struct {
	next, flags, cells, locks []int
	counters                  [2]int
	notices                   [4][2]bool
	taking                    [4]int // the id that a UE has seen and not reset, plus one
	seen                      [][]int
	requests                  []exchange // in the order of their opening
}

func (w *world) clone() *world {
	c := *w
	c.next, c.flags, c.cells, c.locks = slices.Clone(w.next), slices.Clone(w.flags), slices.Clone(w.cells), slices.Clone(w.locks)
	c.requests, c.seen = slices.Clone(w.requests), slices.Clone(w.seen)
	return &c
}

func (w *world) key() string {
	key := make([]byte, 0, 128)
	add := func(values ...int) {
		for _, v := range values {
			key = append(key, byte(v))
		}
		key = append(key, '|')
	}
	add(slices.Concat(w.next, w.flags, w.cells, w.locks, w.counters[:], w.taking[:])...)
	for ue, seen := range w.seen {
		add(seen...)
		add(truth(w.notices[ue][0]), truth(w.notices[ue][1]))
	}
	for _, r := range w.requests {
		add(int(r.verb), r.who, r.value, r.tag, r.owner, truth(r.done), truth(r.told), truth(r.cancelled), truth(r.probed), truth(r.invited), truth(r.staged), r.after)
	}
	return string(key)
}

func (w *world) see(ue int, values ...int) { w.seen[ue] = slices.Concat(w.seen[ue], values) }

// outcomes returns all that the UEs can have seen at their end, and whether they can get stuck.
func (p program) outcomes() (ends map[string]bool, stuck bool) {
	n := len(p)
	ends, visited := map[string]bool{}, map[string]bool{}
	cancels := slices.ContainsFunc(slices.Concat(p...), func(o op) bool { return o.verb == cancel })
	var visit func(w *world)
	visit = func(w *world) {
		if cancels {
			w.invite()
		} else { // nothing else can tell how long a pair takes
			w.pairNamed()
		}
		slices.SortStableFunc(w.requests, func(a, b exchange) int { return a.owner - b.owner })
		key := w.key()
		if visited[key] {
			return
		}
		visited[key] = true
		nexts, over := w.matches(), true
		for ue := range p {
			if w.next[ue] < len(p[ue]) {
				nexts, over = append(nexts, p.do(w, ue)...), false
			}
		}
		if over {
			ends[fmt.Sprint(w.seen)] = true
		} else if len(nexts) == 0 {
			stuck = true
		}
		for _, next := range nexts {
			visit(next)
		}
	}
	visit(&world{next: make([]int, n), flags: make([]int, n), cells: make([]int, n), locks: make([]int, n), seen: make([][]int, n)})
	return ends, stuck
}

func takes(receive op, to int, send *exchange) bool {
	return send.verb == isend && !send.done && send.who == to && (receive.who == anyone || receive.who == send.owner) &&
		(receive.tag == send.tag || receive.tag == anyone && send.tag != untagged)
}

// offered returns the first send of from that fits, unless another receive would take it, and goes first.
func (w *world) offered(receive op, to, from int, goesFirst func(index int, rival op) bool) *exchange {
	i := slices.IndexFunc(w.requests, func(s exchange) bool { return s.owner == from && takes(receive, to, &s) })
	if i < 0 {
		return nil
	}
	for j, r := range w.requests {
		if r.verb == irecv && r.owner == to && !r.done && takes(r.op, to, &w.requests[i]) && goesFirst(j, r.op) {
			return nil
		}
	}
	return &w.requests[i]
}

func (w *world) pair(i, from int) bool {
	r := &w.requests[i]
	send := w.offered(r.op, r.owner, from, func(j int, rival op) bool {
		if r.tag == untagged && rival.who != r.who {
			return r.who == anyone // one that names its source is served before any wildcard
		}
		return j < i
	})
	if send != nil {
		send.after, r.after = w.endedBefore(send, send), w.endedBefore(r, send)
		send.done, r.done, r.value = true, true, send.value
	}
	return send != nil
}

// endedBefore returns the messages that the owner of one end of a new pair has surely seen end. Either
// they are ahead of it on its way, or their sender has learnt of the end of one that cannot overtake them.
func (w *world) endedBefore(end, send *exchange) (values int) {
	for i, s := range w.requests {
		if s.verb != isend || !s.done || s.cancelled || s.owner != end.owner && s.who != end.owner {
			continue
		}
		sameWay := func(t exchange) bool {
			return t.verb == isend && t.owner == s.owner && t.who == s.who && t.tag == untagged
		}
		told := slices.ContainsFunc(w.requests[i:], func(t exchange) bool {
			return (t == s || sameWay(t)) && slices.ContainsFunc(w.requests, func(e exchange) bool {
				return e.value == t.value && e.told && !e.cancelled && (e.verb == isend || e.owner == end.owner)
			})
		})
		if told || sameWay(*send) {
			values |= 1 << s.value
		}
	}
	return values
}

func (w *world) pairNamed() {
	for i, r := range w.requests {
		if r.verb == irecv && !r.done && r.who != anyone {
			w.pair(i, r.who)
		}
	}
}

func (w *world) invite() {
	for _, r := range w.requests {
		for from := 0; r.verb == irecv && !r.done && r.tag == untagged && from < len(w.next); from++ {
			if send := w.offered(r.op, r.owner, from, func(int, op) bool { return false }); send != nil {
				send.invited = true
			}
		}
	}
}

// cancel returns the worlds in which a UE has tried to cancel a request.
func (w *world) cancel(ue, i int) (nexts []*world) {
	r := w.requests[i]
	if r.done || r.invited {
		next := w.clone()
		next.see(ue, 0)
		next.next[ue]++
		next.requests[i].staged = true
		nexts = append(nexts, next)
	}
	w.see(ue, 1)
	w.requests[i].told, w.requests[i].cancelled, w.requests[i].done = true, true, true
	return append(nexts, w.onlyIf(!r.done && !r.staged)...)
}

func (w *world) matches() (nexts []*world) {
	for i, r := range w.requests {
		for from := 0; r.verb == irecv && !r.done && from < len(w.next); from++ {
			if next := w.clone(); next.pair(i, from) {
				nexts = append(nexts, next)
			}
		}
	}
	return nexts
}

func (w *world) open(ue int) (open []int) {
	for i, r := range w.requests {
		if r.owner == ue && !r.told {
			open = append(open, i)
		}
	}
	return open
}

// tell ends a request, if it is over.
func (w *world) tell(i int) bool {
	r := &w.requests[i]
	if r.told = r.done; r.done {
		w.see(r.owner, r.value)
	}
	return r.done
}

// surelyOver reports whether either end has learnt of the end of a message, or of a later one that cannot overtake it.
// Until then a test may find it unfinished. Each message has a value of its own.
func (w *world) surelyOver(r exchange) bool {
	i := slices.IndexFunc(w.requests, func(s exchange) bool { return s.verb == isend && s.value == r.value && !s.cancelled })
	first := w.requests[i]
	return slices.ContainsFunc(w.requests[i:], func(s exchange) bool {
		follows := s == first || s.verb == isend && s.owner == first.owner && s.who == first.who && s.tag == untagged
		return follows && slices.ContainsFunc(w.requests, func(end exchange) bool { return end.value == s.value && end.told && !end.cancelled })
	})
}

// surelyOffered reports whether a probe must find a send: unless its UE may still be busy with the one before.
func (w *world) surelyOffered(send *exchange) bool {
	sure := true
	for i := 0; &w.requests[i] != send; i++ {
		if s := w.requests[i]; s.verb == isend && s.owner == send.owner && s.who == send.who && !s.cancelled {
			sure = s.told
		}
	}
	return sure || send.probed
}

func truth(b bool) int {
	if b {
		return 1
	}
	return 0
}

// do returns the worlds that a UE's next operation can lead to.
func (p program) do(before *world, ue int) []*world {
	w, o, possible := before.clone(), p[ue][before.next[ue]], true
	w.next[ue]++
	switch o.verb {
	case writeFlag:
		w.flags[o.who] = o.value
	case readFlag:
		w.see(ue, w.flags[o.who])
	case waitFlag, pollFlag:
		possible = w.flags[ue] == 1
	case add:
		w.see(ue, w.counters[o.who])
		w.counters[o.who]++
	case load:
		w.see(ue, w.counters[o.who])
	case pollCounter:
		possible = w.counters[o.who] >= o.value
		w.see(ue, w.counters[o.who])
	case lock:
		possible, w.locks[o.who] = w.locks[o.who] == 0, 1
	case unlock:
		w.locks[o.who] = 0
	case put:
		w.cells[o.who] = o.value
	case get:
		w.see(ue, w.cells[o.who])
	case notify:
		w.notices[o.who][o.value] = true
	case take, tryTake, pollTake: // the read and the reset are two steps
		if w.taking[ue] > 0 {
			w.notices[ue][w.taking[ue]-1], w.taking[ue] = false, 0
			break
		}
		id := slices.Index(w.notices[ue][:], true)
		w.see(ue, id)
		w.taking[ue], possible = id+1, id >= 0 || o.verb == tryTake
		w.next[ue] -= truth(id >= 0)
	case barrier: // a program has one at most
		for other := range p {
			possible = possible && w.next[other] >= slices.Index(p[other], o)
		}
	case skip:
		w.next[ue] += truth(len(w.seen[ue]) > 0 && w.seen[ue][len(w.seen[ue])-1] != 0)
	default:
		return w.message(ue, o)
	}
	return w.onlyIf(possible)
}

func (w *world) onlyIf(possible bool) []*world {
	if possible {
		return []*world{w}
	}
	return nil
}

func (w *world) message(ue int, o op) (nexts []*world) {
	open, possible := w.open(ue), true
	switch {
	case o.verb == isend || o.verb == irecv:
		w.requests = append(w.requests, exchange{op: o, owner: ue})
	case o.verb >= probe:
		sure := false
		for from := range w.next {
			next := w.clone()
			if send := next.offered(o, ue, from, func(int, op) bool { return true }); send != nil {
				sure, send.probed = sure || next.surelyOffered(send), true
				next.see(ue, from)
				nexts = append(nexts, next)
			}
		}
		if sure || o.verb == probeTag {
			return nexts
		}
		w.see(ue, anyone)
	case open == nil:
	case o.verb == wait || o.verb == pollTest:
		possible = w.tell(open[len(open)-1])
	case o.verb == waitAll:
		for _, i := range open {
			possible = possible && w.tell(i)
		}
	case o.verb == waitAny:
		for _, i := range open {
			later := slices.ContainsFunc(open, func(j int) bool { return w.requests[j].done && w.requests[i].after&(1<<w.requests[j].value) != 0 })
			if next := w.clone(); !later && next.tell(i) {
				nexts = append(nexts, next)
			}
		}
		return nexts
	case o.verb == cancel:
		return w.cancel(ue, open[len(open)-1])
	case o.verb == test:
		if r, late := w.requests[open[len(open)-1]], w.clone(); r.done && !w.surelyOver(r) {
			late.see(ue, 0)
			nexts = append(nexts, late)
		}
		w.see(ue, truth(w.tell(open[len(open)-1])))
	}
	return append(nexts, w.onlyIf(possible)...)
}
