package comm

import (
	"github.com/gorcce/gorcce/chip"
	"github.com/gorcce/gorcce/internal/hw/event"
)

// This file is MPI's matching. A message goes to the oldest open receive that it
// fits, and a receive takes the oldest waiting message that fits it. Both are kept
// in lists by pattern, so neither search depends on how many there are.

// pattern is which messages a receive takes.
type pattern struct {
	context uint64
	peer    int // a world rank, or chip.Anyone
	tag     int // or AnyTag
}

// anyContext is the context of no communicator.
const anyContext = 0

// fitting returns the patterns that a message fits. No receive has the last, which
// serves to explain a wait.
func (p pattern) fitting() [5]pattern {
	return [...]pattern{p, {p.context, p.peer, AnyTag}, {p.context, chip.Anyone, p.tag}, {p.context, chip.Anyone, AnyTag}, {anyContext, p.peer, AnyTag}}
}

// matching is the receives that have no message yet, and the messages that have no receive.
type matching struct {
	posted  lists[parcel]
	arrived lists[arrival]
	spare   []*arrival
}

// arrival is an envelope that waits for a receive.
type arrival struct {
	record
	peer  int
	nodes [5]node[arrival] // one for each pattern that it fits
}

func (a *arrival) envelope() Envelope { return Envelope{int(a.source), int(a.tag), a.length} }

func (a *arrival) pattern() pattern { return pattern{a.context, a.peer, int(a.tag)} }

// claimant returns the oldest open receive that a message fits, or nil.
func (m *matching) claimant(message pattern) (oldest *parcel) {
	for _, p := range message.fitting() {
		if r := m.posted.first(p); r != nil && (oldest == nil || r.outer.number < oldest.outer.number) {
			oldest = r
		}
	}
	return oldest
}

// arrive matches a new envelope, or keeps it.
func (m *mailbox) arrive(peer int, r *record) {
	if len(m.spare) == 0 {
		m.spare = append(m.spare, new(arrival))
	}
	a := m.spare[len(m.spare)-1]
	a.record, a.peer = *r, peer
	if p := m.claimant(a.pattern()); p != nil && m.e.guided == nil {
		m.posted.remove(p.pattern, &p.queued)
		p.take(m, a)
		return
	}
	m.spare = m.spare[:len(m.spare)-1]
	for i, p := range a.pattern().fitting() {
		m.arrived.push(p, &a.nodes[i], a)
	}
}

// post matches a new receive, or keeps it.
func (m *mailbox) post(p *parcel) {
	a := m.arrived.first(p.pattern)
	if a == nil || m.e.guided != nil {
		m.posted.push(p.pattern, &p.queued, p)
		return
	}
	m.hand(a, p)
}

// hand gives a message that has waited to a receive.
func (m *mailbox) hand(a *arrival, p *parcel) {
	for i, fits := range a.pattern().fitting() {
		m.arrived.remove(fits, &a.nodes[i])
	}
	p.take(m, a)
	m.spare = append(m.spare, a)
}

// goal describes a wait for a message, and names one that is there instead.
func (m *matching) goal(want pattern) event.Goal {
	goal := event.Goal{Kind: event.ToSendTag, Place: int32(want.tag), Value: -1}
	if a := m.arrived.first(pattern{want.context, want.peer, AnyTag}); a != nil {
		goal.Value = a.tag
	} else if a := m.arrived.first(pattern{anyContext, want.peer, AnyTag}); a != nil {
		goal.Kind, goal.Value = event.ToSendHere, a.tag
	}
	return goal
}

// lists is a list for each pattern that has any members.
type lists[T any] map[pattern]list[T]

func (ls lists[T]) first(p pattern) *T { return ls[p].first() }

func (ls lists[T]) push(p pattern, n *node[T], value *T) {
	l := ls[p]
	l.push(n, value)
	ls[p] = l
}

func (ls lists[T]) remove(p pattern, n *node[T]) {
	l := ls[p]
	if l.remove(n); l.head == nil {
		delete(ls, p)
	} else {
		ls[p] = l
	}
}
