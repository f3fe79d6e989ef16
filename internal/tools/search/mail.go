package search

import (
	"cmp"
	"slices"

	"github.com/gorcce/gorcce/internal/hw/choice"
)

// This file pairs a run's sends and receives, by the rules that the library follows.
// Unless the receive is Guided, a pair is no step: the message is taken to move as soon as it has both its ends.

// request is a send, a receive or a part in a collective.
type request struct {
	opened, cancelled *step
	heard             clock // for a collective: what its parts have come after so far
	paired            clock // what the pair comes after; nil until it has its partner
	partner           *request
	probed            *step // the first that has found a send
	finished          int32 // its place among the requests that its UE has learnt to be over, from 1
}

// ends returns what the request's end comes after, or nil if it never ends.
func (r *request) ends() clock {
	if r.opened != nil && r.opened.Eager {
		return r.opened.clock
	}
	return r.paired
}

// closed returns what a request has stopped waiting for a partner after, or nil if it never does.
func (r *request) closed() clock {
	if r.cancelled != nil {
		return r.cancelled.clock
	}
	return r.paired
}

// closedWithout is the same, had e and its effects not happened.
func (r *request) closedWithout(e *step) clock {
	if c := r.closed(); c != nil && !e.precedes(c) {
		return c
	}
	return nil
}

type requestID struct {
	rank   int
	number int64
}

// mailbox is the requests of one stream to one UE, oldest first.
type mailbox struct {
	sends, receives []*request
	sent            map[choice.Actor][]*request // the sends again, by sender
	waiting         pending
}

// pending is the requests of a mailbox that have no partner.
type pending struct{ sends, receives []*request }

type mail struct {
	requests   map[requestID]*request
	boxes      []map[uint64]*mailbox // by receiver and stream
	guided     [][]*request          // the receives that need a Match, by receiver
	unmatched  [][]*request          // those of them that are open
	candidates [][]*request          // of each UE's next WaitAny
	parts      map[partID][]clock    // what each has been opened after, in order
	opened     map[int64]int64       // how many requests in each cell
}

func newMail(ues int) mail {
	return mail{
		requests: map[requestID]*request{}, boxes: make([]map[uint64]*mailbox, ues),
		guided: make([][]*request, ues), unmatched: make([][]*request, ues), candidates: make([][]*request, ues),
		parts: map[partID][]clock{}, opened: map[int64]int64{},
	}
}

func (m *mail) box(to int, stream uint64) *mailbox {
	if m.boxes[to] == nil {
		m.boxes[to] = map[uint64]*mailbox{}
	}
	if m.boxes[to][stream] == nil {
		m.boxes[to][stream] = &mailbox{sent: map[choice.Actor][]*request{}}
	}
	return m.boxes[to][stream]
}

func (m *mail) boxOf(s *step) *mailbox {
	if s.Kind == choice.Send {
		return m.box(int(s.Peer), s.Stream)
	}
	return m.box(s.Actor.Rank(), s.Stream)
}

// narrow gives a send or a receive the next slot of its cell. A test that finds
// its request over does not depend on the slots after its partner's.
func (m *mail) narrow(s *step) {
	switch {
	case (s.Kind == choice.Send || s.Kind == choice.Receive) && s.Size == choice.Slots:
		cell := s.At
		s.At, s.Size = cell+m.opened[cell], 1
		m.opened[cell]++
	case s.Kind == choice.Test && s.Pick != choice.NotYet:
		s.Range, s.Size = s.Size, m.asFarAsPartner(s)
	}
}

// asFarAsPartner returns how much of its place a Test needs, if it comes after the present partner of its request.
func (m *mail) asFarAsPartner(test *step) (size int64) {
	place, r := test.Place(), m.requests[requestID{test.Actor.Rank(), test.Request}]
	if place.Size != choice.Slots || r == nil || r.partner == nil || !place.Overlaps(r.partner.opened.Span) {
		return place.Size
	}
	return r.partner.opened.End() - place.At
}

// fits reports whether a receive or a probe takes a send.
func fits(wanted *step, send *request) bool {
	return (wanted.Peer == choice.Any || int(wanted.Peer) == send.opened.Actor.Rank()) && (wanted.Tag == choice.Any || wanted.Tag == send.opened.Tag)
}

// first returns the oldest send from a UE that fits a receive or a probe, unless it
// must go to another receive. A probe gives nil for asker.
func (p *pending) first(wanted *step, asker *request, from int) *request {
	for _, send := range p.sends {
		if send.opened.Actor.Rank() != from || !fits(wanted, send) {
			continue
		}
		if p.hasRival(asker, send) {
			return nil
		}
		return send
	}
	return nil
}

// hasRival reports whether a send must go to another receive than the asker, which is nil for a probe.
func (p *pending) hasRival(asker *request, send *request) bool {
	older := true
	for _, r := range p.receives {
		switch named := r.opened.Peer != choice.Any; {
		case r == asker:
			if older = false; named || r.opened.InOrder {
				return false
			}
		case !fits(r.opened, send):
		case asker == nil || r.opened.InOrder || named || older && asker.opened.Peer == choice.Any:
			return true
		}
	}
	return false
}

// addCandidate notes a request of a WaitAny. One that was never opened is over at once.
func (m *mail) addCandidate(note *choice.Step) {
	rank := note.Actor.Rank()
	r := cmp.Or(m.requests[requestID{rank, note.Request}], new(request))
	m.candidates[rank] = append(append(m.candidates[rank], make([]*request, int(note.Pick)-len(m.candidates[rank]))...), r)
}

// matched returns the two requests that a Match joins.
func (m *mail) matched(s *step) (send, receive *request) {
	ues := len(m.boxes)
	receive = m.unmatched[s.Actor.Rank()][int(s.Pick)/ues]
	return m.boxOf(receive.opened).waiting.first(receive.opened, receive, int(s.Pick)%ues), receive
}

// cause returns what has made a step possible, or nil.
func (m *mail) cause(s *step) clock {
	switch s.Kind {
	case choice.Match:
		if send, receive := m.matched(s); send != nil {
			s.Call, s.Site, s.Round = receive.opened.Call, receive.opened.Site, receive.opened.Round
			return m.boxOf(receive.opened).needs(send, receive)
		}
	case choice.Probe:
		if send := m.boxOf(s).waiting.first(s, nil, int(s.Pick)); send != nil {
			send.probed = cmp.Or(send.probed, s)
			return send.opened.clock
		}
	case choice.WaitAny:
		s.candidates, m.candidates[s.Actor.Rank()] = m.candidates[s.Actor.Rank()], nil
		return s.candidates[s.Pick].ends()
	}
	return nil
}

// post does to the mailboxes what a step has done.
func (m *mail) post(s *step) {
	rank := s.Actor.Rank()
	r := &request{opened: s}
	switch s.Kind {
	case choice.Send:
		b := m.boxOf(s)
		b.sent[s.Actor] = append(b.sent[s.Actor], r)
		b.sends, b.waiting.sends, m.requests[requestID{rank, s.Request}] = append(b.sends, r), append(b.waiting.sends, r), r
	case choice.Receive:
		b := m.boxOf(s)
		b.receives, b.waiting.receives, m.requests[requestID{rank, s.Request}] = append(b.receives, r), append(b.waiting.receives, r), r
		if s.Guided {
			m.guided[rank], m.unmatched[rank] = append(m.guided[rank], r), append(m.unmatched[rank], r)
		}
	case choice.Arrive:
		r.heard, m.requests[requestID{rank, s.Request}] = slices.Clone(s.clock), r
		return
	case choice.Match:
		var send *request
		if send, r = m.matched(s); send != nil {
			m.boxOf(r.opened).pair(send, r, s.clock)
		}
		m.unmatched[rank] = without(m.unmatched[rank], r)
	case choice.Cancel:
		if r = m.requests[requestID{rank, s.Request}]; r == nil || !s.Changes {
			return
		}
		b := m.boxOf(r.opened)
		r.cancelled, m.unmatched[rank] = s, without(m.unmatched[rank], r)
		b.waiting = pending{without(b.waiting.sends, r), without(b.waiting.receives, r)}
	default:
		return
	}
	m.boxOf(r.opened).matchNamed()
}

func without(list []*request, r *request) []*request {
	switch i := slices.Index(list, r); {
	case i == 0:
		return list[1:]
	case i > 0:
		return slices.Delete(list, i, i+1)
	}
	return list
}

// matchNamed pairs the receives that need no Match.
func (b *mailbox) matchNamed() {
	for i := 0; i < len(b.waiting.receives) && len(b.waiting.sends) > 0; i++ {
		r := b.waiting.receives[i]
		if r.opened.Guided {
			continue
		}
		if send := b.waiting.first(r.opened, r, int(r.opened.Peer)); send != nil {
			b.pair(send, r, b.needs(send, r))
			i--
		}
	}
}

func (b *mailbox) pair(send, receive *request, after clock) {
	send.paired, receive.paired, send.partner, receive.partner = after, after, receive, send
	b.waiting = pending{without(b.waiting.sends, send), without(b.waiting.receives, receive)}
}

// needs returns what a pair comes after: its two ends, and the pairs that have taken
// older competitors for either end out of the way.
func (b *mailbox) needs(send, receive *request) clock {
	c := slices.Clone(send.opened.clock)
	c.join(receive.opened.clock)
	joinCompeting := func(list []*request, own *request, competes func(*request) bool) {
		older, _ := slices.BinarySearchFunc(list, own, func(a, b *request) int { return a.opened.index - b.opened.index })
		for _, r := range slices.Backward(list[:older]) {
			if !competes(r) {
				continue
			}
			if c.join(r.closed()); r.cancelled == nil && r.opened.Envelope == own.opened.Envelope && r.opened.Tag != choice.Any {
				return // it had the same competitors
			}
		}
	}
	joinCompeting(b.sends, send, func(r *request) bool { return r.opened.Actor == send.opened.Actor && fits(receive.opened, r) })
	if receive.opened.InOrder {
		joinCompeting(b.receives, receive, func(r *request) bool { return fits(r.opened, send) })
	}
	return c
}

// openWithout returns those of a list that would still wait, had e and its effects not happened.
func openWithout(e *step, list []*request) (open []*request) {
	for _, r := range list {
		if r.closedWithout(e) == nil && !e.precedes(r.opened.clock) {
			open = append(open, r)
		}
	}
	return open
}

func (b *mailbox) without(e *step) *pending {
	return &pending{openWithout(e, b.sends), openWithout(e, b.receives)}
}
