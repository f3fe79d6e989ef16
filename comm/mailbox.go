package comm

import (
	"slices"

	"github.com/gorcce/gorcce/chip"
	"github.com/gorcce/gorcce/internal/hw/region"
	"github.com/gorcce/gorcce/internal/hw/spec"
)

// mailbox is a UE's state for tagged messages. It collects envelopes and answers
// from the peers with which a tagged call is open.
type mailbox struct {
	e                 *Endpoint
	envelopes, bodies channel
	slots             table[slot]
	watched           []*slot // those with listeners, and some that had
	anyListeners      int     // open calls from any source

	matching
	unanswered map[uint32]*parcel // sends, by number
	blocking   parcel             // kept for reuse, so that blocking calls allocate nothing
}

// slot is where the lines of one peer arrive.
type slot struct {
	link      *Link
	request   Request
	record    record
	onArrival func(*Request)
	listeners int // open calls that name the peer
	watched   bool
}

// mailbox returns the UE's mailbox, which a program without tags never gets.
func (e *Endpoint) mailbox() *mailbox {
	if e.tags == nil {
		e.tags = &mailbox{
			e: e, unanswered: map[uint32]*parcel{}, matching: matching{posted: lists[parcel]{}, arrived: lists[arrival]{}},
			envelopes: e.newChannel(tagged, spec.EnvelopeSent, spec.EnvelopeReady, spec.EnvelopeOffer, spec.EnvelopePosted),
			bodies:    e.newChannel(tagged, spec.BodySent, spec.BodyReady, 0, 0),
		}
	}
	return e.tags
}

func (m *mailbox) slot(peer int) *slot {
	s := m.slots.find(peer)
	if s == nil {
		s = m.slots.add(peer)
		s.link, s.onArrival = m.envelopes.to(peer), func(*Request) { m.deliver(peer, &s.record) }
	}
	return s
}

// listenTo counts a call that needs to hear from a peer, or from anyone.
func (m *mailbox) listenTo(peer, change int) {
	if peer == chip.Anyone {
		m.anyListeners += change
		return
	}
	s := m.slot(peer)
	if s.listeners += change; !s.watched {
		s.watched, m.watched = true, append(m.watched, s)
	}
}

// listen opens a receive for each line that is on its way.
func (m *mailbox) listen() {
	if m.anyListeners > 0 {
		for peer := range m.e.size {
			m.expect(m.slot(peer))
		}
		return
	}
	m.watched = slices.DeleteFunc(m.watched, func(s *slot) bool {
		if s.watched = s.listeners > 0; s.watched {
			m.expect(s)
		}
		return !s.watched
	})
}

func (m *mailbox) expect(s *slot) {
	if l := s.link; l.incoming.empty() && (l.sent.IsSet() || l.offer.IsSet()) {
		s.request.reset(m.e, false, region.BytesOf(&s.record), l, Options{OnDone: s.onArrival})
		s.request.blocking = true
		m.e.open(&s.request)
	}
}

// deliver acts on a line that has come.
func (m *mailbox) deliver(peer int, r *record) {
	if r.tag >= 0 {
		m.arrive(peer, r)
	} else if p := m.unanswered[r.number]; p != nil {
		delete(m.unanswered, r.number)
		p.answered(m, r.tag)
	}
}
