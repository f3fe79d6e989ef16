package comm

import (
	"slices"

	"github.com/gorcce/gorcce/chip"
	"github.com/gorcce/gorcce/internal/hw/choice"
	"github.com/gorcce/gorcce/internal/hw/event"
)

// In a guided run the schedule makes each choice among senders or requests. It may
// make any that is possible, however fair the library would have been.

// offerMatches is the UE's matcher. It runs after the requests have moved.
func (e *Endpoint) offerMatches() {
	for e.settle() || e.match() {
		e.moveRequests()
	}
}

// settle gives tagged receives that name their source the messages that no older
// receive could want. It reports whether there were any.
func (e *Endpoint) settle() (given bool) {
	g := e.guided
	g.undecided = slices.DeleteFunc(g.undecided, func(r *Request) bool {
		if from := int(g.unreported[r].Peer); !r.done && from != choice.Any && e.canTake(r, from) {
			e.give(r, from)
			given = true
			return true
		}
		return r.done
	})
	return given
}

// match offers to give a wildcard receive a sender, and reports whether it has.
func (e *Endpoint) match() bool {
	g := e.guided
	var open []*Request
	for _, r := range g.undecided {
		if g.unreported[r].Peer == choice.Any {
			open = append(open, r)
		}
	}
	step := choice.Step{Kind: choice.Match, Changes: true}
	err := e.core.Search().Step(&step, nil, func(s *choice.Step) bool {
		if !s.Choose(len(open)*e.size, func(i int) bool { return e.canTake(open[i/e.size], i%e.size) }) {
			return false
		}
		s.Span = choice.Matched(e.rank, int(s.Pick)%e.size, open[int(s.Pick)/e.size].parcel != nil)
		return true
	})
	if err != nil {
		return false
	}
	r := open[int(step.Pick)/e.size]
	g.undecided = slices.DeleteFunc(g.undecided, func(other *Request) bool { return other == r })
	e.give(r, int(step.Pick)%e.size)
	return true
}

// canTake reports whether a UE has a message for a receive, and for no older one.
func (e *Endpoint) canTake(r *Request, from int) bool {
	if p := r.parcel; p != nil {
		a := e.tags.arrived.first(pattern{p.context, from, p.pattern.tag})
		return a != nil && e.tags.claimant(a.pattern()) == p
	}
	return r == e.unmatched.first() && e.offers(from)
}

func (e *Endpoint) offers(from int) bool {
	l := e.messages.to(from)
	return e.unclaimed(l) && (l.sent.IsSet() || l.offer.IsSet())
}

func (e *Endpoint) give(r *Request, from int) {
	if p := r.parcel; p != nil {
		e.tags.posted.remove(p.pattern, &p.queued)
		e.tags.hand(e.tags.arrived.first(pattern{p.context, from, p.pattern.tag}), p)
		return
	}
	r.unlink()
	r.link = e.messages.to(from)
	e.enqueue(r)
}

// stepProbe waits for a sender that has a message which no open receive could take.
func (e *Endpoint) stepProbe(wanted choice.Envelope, wait *chip.Wait, has func(from int) bool) (from int, err error) {
	step := choice.Step{Kind: choice.Probe, Span: choice.Receives(e.rank, choice.Any), Envelope: wanted, Changes: true}
	err = e.core.Search().Step(&step, wait, func(s *choice.Step) bool {
		return s.Choose(e.size, func(from int) bool { return (wanted.Peer == choice.Any || int(wanted.Peer) == from) && has(from) })
	})
	return int(step.Pick), err
}

// probeGuided is Probe.
func (e *Endpoint) probeGuided(wait *chip.Wait, block bool) (from int, found bool, err error) {
	has := func(from int) bool { return e.unmatched.empty() && e.offers(from) }
	if !block {
		e.stepLook(wait.Peer, 0)
		for from := range e.size {
			found = found || (wait.Peer == chip.Anyone || wait.Peer == from) && has(from)
		}
		if !found {
			e.core.Yield()
			return NoRank, false, nil
		}
	}
	if from, err = e.stepProbe(choice.Envelope{Peer: int32(wait.Peer)}, wait, has); err != nil {
		return NoRank, false, err
	}
	return e.sender(from), true, nil
}

// probeGuided is the same for tagged messages.
func (m *mailbox) probeGuided(want pattern) (Envelope, error) {
	next := func(from int) *arrival { return m.arrived.first(pattern{want.context, from, want.tag}) }
	from, err := m.e.stepProbe(want.address(), &chip.Wait{Peer: want.peer, For: m.goal(want)}, func(from int) bool {
		return next(from) != nil && m.claimant(next(from).pattern()) == nil
	})
	if err != nil {
		return nothing(), err
	}
	return next(from).envelope(), nil
}

// waitAnyGuided is WaitAny.
func (e *Endpoint) waitAnyGuided(requests []*Request) (int, error) {
	open := func(i int) bool { return requests[i] != nil && !requests[i].reported }
	for i, r := range requests {
		if open(i) {
			e.step(choice.Step{Kind: choice.Candidate, Request: r.number, Pick: int32(i)}, nil)
		}
	}
	step := choice.Step{Kind: choice.WaitAny, Changes: true}
	if err := e.core.Search().Step(&step, &chip.Wait{Peer: chip.Anyone, For: event.Goal{Kind: event.ToComplete}}, func(s *choice.Step) bool {
		return s.Choose(len(requests), func(i int) bool { return open(i) && (requests[i].done || requests[i].hopeless()) })
	}); err != nil {
		return -1, err
	}
	return int(step.Pick), requests[step.Pick].wait()
}
