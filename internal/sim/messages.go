package sim

import (
	"maps"
	"slices"

	"github.com/gorcce/gorcce/chip"
	"github.com/gorcce/gorcce/internal/hw/choice"
	"github.com/gorcce/gorcce/internal/hw/event"
)

// This file says what the program's messages are in a guided run. To open, test or cancel
// a send or a receive is a step. The handshake is none: a message moves as soon as both its
// ends are open, unless its receive is Guided. And where the library would choose fairly among senders or
// requests, the schedule may make any choice that is possible.

// Request is a send or a receive, whether it blocks or not.
type Request struct {
	Number int64 // among the UE's; never 0
	Envelope
	Sends   bool
	InOrder bool // it is matched by MPI's rules
	Eager   bool // it is a send that is over without a receive
	Guided  bool // it is a receive that gets its message only by a Choice

	collective bool
	tested     bool
	foundOver  bool
	staged     bool  // see choice.Staged
	inspected  int64 // the guide's calls at the last Inspect
}

// Envelope says which message a send is, or which ones a receive takes. A negative Peer or Tag is a wildcard.
type Envelope = choice.Envelope

// Open comes before a request can move.
func (g *Guide) Open(r Request) {
	r.Tag = max(r.Tag, choice.Any)
	step := choice.Step{Kind: choice.Receive, Envelope: r.Envelope, Request: r.Number, InOrder: r.InOrder, Eager: r.Eager, Guided: r.Guided}
	switch {
	case r.Sends:
		step.Kind, step.Span = choice.Send, choice.Sends(int(r.Peer), g.rank)
	case r.Peer != choice.Any || g.Contests(choice.Any): // only a cancel can tell that a wildcard is open, until it is matched
		step.Span = choice.Receives(g.rank, int(r.Peer))
	}
	if r.Guided {
		g.guided++
	}
	g.step(step, nil)
	g.requests[r.Number] = &r
}

// Contests reports whether the link from a sender, or from any, is one of choice.Method's Contested.
func (g *Guide) Contests(sender int) bool {
	return slices.ContainsFunc(g.o.run.Spec.Schedule.Contested, func(l choice.Link) bool {
		return int(l.To) == g.rank && (sender == choice.Any || int(l.From) == sender)
	})
}

// Invites comes before a sender is asked to stage a message that has been probed, since it may cancel that first.
// It does nothing on a nil Guide.
func (g *Guide) Invites(sender int) {
	if g != nil {
		g.step(access(false, choice.Receives(g.rank, sender)), nil)
	}
}

// Arrive is Open for a collective, which is number serial on its stream.
func (g *Guide) Arrive(number int64, stream uint64, serial int) {
	which := Envelope{Stream: stream, Tag: int32(serial)}
	g.step(choice.Step{Kind: choice.Arrive, Span: choice.Arrivals(g.rank, which), Envelope: which, Request: number}, nil)
	g.requests[number] = &Request{Number: number, Envelope: which, collective: true}
}

// Part says that a collective opens a message, or that this is over. Those tell which members it has waited for.
func (g *Guide) Part(kind choice.Kind, of Request) {
	g.record(choice.Step{Kind: kind, Request: of.Number, Envelope: of.Envelope, Sends: of.Sends, Eager: of.Eager})
}

// MayBuffer says that the program uses MPI, and reports whether this run buffers all that it can, or else nothing.
func (g *Guide) MayBuffer() (buffers bool) {
	g.note(choice.MayBuffer, choice.Span{})
	return g.o.run.Spec.Schedule.Buffering != choice.Unbuffered
}

// Hides reports whether the program must not learn in passing what has become of a request.
// It learns that only by asking, since that is a step. A nil Guide hides nothing, and
// then Test, Cancel and Finish do nothing.
func (g *Guide) Hides(number int64) bool { return g != nil && g.requests[number] != nil }

// Test comes before the program is told whether a request is over. It looks at whatever could be the
// request's other end. A transfer takes time, so the schedule may want the answer to be "not yet" all the same.
func (g *Guide) Test(number int64) (notYet bool) {
	if !g.Hides(number) || g.requests[number].foundOver {
		return false
	}
	r := g.requests[number]
	step := choice.Step{Request: number, Retests: r.tested}
	switch r.tested = true; {
	case r.collective:
		step.Span = choice.Arrivals(choice.Any, r.Envelope)
	case r.Eager:
		step.Span = choice.Arrivals(g.rank, Envelope{}) // which no other UE changes
	case r.Sends:
		step.Span = choice.Receives(int(r.Peer), g.rank)
	case r.Guided:
		step.Span = choice.Receives(g.rank, choice.Any)
	default:
		step.Span = g.sendsOf(r.Peer)
	}
	return g.test(step)
}

// FoundOver says that a test has found a request over. If the program is not told, as when
// MPI_Testall finds another one open, later tests are no steps. It does nothing on a nil Guide.
func (g *Guide) FoundOver(number int64) {
	if g.Hides(number) && !g.requests[number].foundOver && !g.unit.Stopped() {
		g.requests[number].foundOver = true
		g.run.ClearReads(g.rank)
	}
}

// Inspect is Test for an accessor, which moves nothing. So it is no step, and says "not yet", unless the
// program has made another call since the last. alone says that the present call is only the accessor.
func (g *Guide) Inspect(number int64, alone bool) (notYet bool) {
	r := g.requests[number]
	if alone {
		g.calls--
	}
	if r.inspected == g.calls {
		return true
	}
	r.inspected = g.calls
	return g.Test(number)
}

func (g *Guide) test(step choice.Step) (notYet bool) {
	step.Kind = choice.Test
	retests := step.Retests
	return choice.NotYet == g.step(step, func(s *choice.Step) {
		if s.Retests = retests && g.waited && s.Loop != 0; s.Pick != choice.Any {
			return
		}
		if s.Pick = 0; slices.Contains(g.late, poll{at: s.Span, request: s.Request}) {
			s.Pick = choice.NotYet
		}
	})
}

// sendsOf returns what decides whether a UE, or any, has a message for this one. An open Guided
// receive may take it, so then the answer depends on the whole mailbox.
func (g *Guide) sendsOf(peer int32) choice.Span {
	if peer != choice.Any && g.guided == 0 {
		return choice.Sends(g.rank, int(peer))
	}
	return choice.Mailbox(g.rank)
}

// Expose follows the opening of a request whose end the program could see without asking, as in
// C. The method says when the schedule lets it, and when the library is to pretend so.
// usesResult says that the program may read what the call returns.
func (g *Guide) Expose(peer int, usesResult bool) *choice.Method {
	s := g.o.run.Spec.Schedule
	g.record(choice.Step{Kind: choice.Exposes, Envelope: Envelope{Peer: int32(max(peer, choice.Any))}, Traces: s.Pretend == choice.WhenOpened && usesResult})
	return &s.Method
}

// OtherAlgorithm says that a collective would have run in another way on the host's clock. It does nothing on a nil Guide.
func (g *Guide) OtherAlgorithm() {
	if g != nil {
		g.note(choice.OtherAlgorithm, choice.Span{})
	}
}

// Reuses says that the program has changed the buffer of a send whose request it has freed, on a "file:line".
func (g *Guide) Reuses(number int64, line event.Text) {
	g.record(choice.Step{Kind: choice.Reuses, Request: number}).Site = line
}

// Ended says that the library has a request over. It does nothing on a nil Guide.
func (g *Guide) Ended(number int64) {
	if !g.Hides(number) {
		return
	}
	if g.movedUnasked = g.movedUnasked || g.o.name == ""; g.requests[number].collective {
		g.record(choice.Step{Kind: choice.EndsCollective, Request: number})
	}
}

// Cancel comes before a request is given up. That succeeds if can says so, unless the schedule has it staged already.
func (g *Guide) Cancel(number int64, can func() bool) (staged bool) {
	if !g.Hides(number) {
		return false
	}
	r := g.requests[number]
	if g.withdraw(choice.Cancel, r, can) == choice.Staged {
		r.staged = true
	}
	return r.staged
}

// abandonRequests is for those that the UE leaves open, which move only until it ends.
func (g *Guide) abandonRequests() {
	for _, number := range slices.Sorted(maps.Keys(g.requests)) {
		g.withdraw(choice.Abandon, g.requests[number], func() bool { return false })
	}
}

func (g *Guide) withdraw(kind choice.Kind, r *Request, can func() bool) (pick int32) {
	receiver := g.rank
	if r.Sends {
		receiver = int(r.Peer)
	}
	return g.step(choice.Step{Kind: kind, Span: choice.Mailbox(receiver), Request: r.Number}, func(s *choice.Step) {
		s.Changes = can() && !r.staged && s.Pick != choice.Staged
	})
}

// Finish comes when the program learns that a request is over.
func (g *Guide) Finish(number int64) {
	if !g.Hides(number) {
		return
	}
	if g.requests[number].Guided {
		g.guided--
	}
	if delete(g.requests, number); !g.unit.Stopped() {
		g.run.ClearReads(g.rank)
	}
	g.record(choice.Step{Kind: choice.Finish, Request: number})
}

// Choice is a moment at which the library has several candidates. One of its first three fields is set.
type Choice struct {
	Receives []int64   // the open Guided receives, oldest first: one may be given a sender
	Probe    *Envelope // what a probe looks for: it reports a sender
	WaitAny  []int64   // the requests of a WaitAny, with 0 for those that do not count: it reports one

	// EndedFirst returns the index of the request that a WaitAny has seen end first. If it is given,
	// the schedule may pick only a request that could have been the one.
	EndedFirst func() int

	// Wait describes the wait for a candidate. Without it, the UE does not wait.
	Wait *chip.Wait
}

// Over stands in a WaitAny for a request that the program knows to be over.
const Over = -1

// Candidate is an index in a Choice's list, and a sender. What a Choice has not is 0.
type Candidate struct{ Index, Sender int }

// Choose returns the candidate that the schedule picks among those that are possible. It reports
// false if the UE is not to wait, and there is none or its turn has not come.
func (g *Guide) Choose(c Choice, possible func(Candidate) bool) (_ Candidate, chosen bool, err error) {
	if c.Probe == nil && c.WaitAny == nil && len(c.Receives) == 0 { // as at nearly every poll
		g.run.Withdraw(choice.Matcher(g.rank))
		return Candidate{}, false, nil
	}
	ues := g.o.run.Spec.UEs
	step, indices, senders := choice.Step{Changes: true}, 1, ues
	switch {
	case c.Probe != nil:
		step.Kind, step.Span, step.Envelope = choice.Probe, choice.Receives(g.rank, choice.Any), *c.Probe
		step.Tag = max(step.Tag, choice.Any)
	case c.WaitAny != nil:
		step.Kind, step.InOrder, indices, senders = choice.WaitAny, c.EndedFirst != nil, len(c.WaitAny), 1
		for i, number := range c.WaitAny {
			if number != 0 {
				g.record(choice.Step{Kind: choice.Candidate, Request: number, Pick: int32(i)})
			}
		}
	default:
		step.Kind, indices = choice.Match, len(c.Receives)
	}
	candidate := func(pick int) Candidate { return Candidate{pick / senders, pick % senders} }
	can := func(s *choice.Step) bool {
		if s.Pick == choice.Any && c.EndedFirst != nil {
			s.Pick = int32(c.EndedFirst())
		}
		some := s.Choose(indices*senders, func(pick int) bool { return possible(candidate(pick)) })
		if some && s.Kind == choice.Match {
			picked := candidate(int(s.Pick))
			s.Span = choice.Matched(g.rank, picked.Sender, g.requests[c.Receives[picked.Index]].InOrder)
		}
		return some
	}
	if c.Probe != nil && c.Wait == nil {
		return g.probeOnce(&step, can)
	}
	if err = g.take(&step, c.Wait, can); c.Wait == nil {
		return candidate(int(step.Pick)), err == nil, nil
	}
	return candidate(int(step.Pick)), err == nil, err
}

// probeOnce is Choose for a probe that does not wait. Whether there is a message is a step of its own, and
// the message may be gone before the next, which picks its sender: then that picks the number of UEs.
func (g *Guide) probeOnce(step *choice.Step, can func(*choice.Step) bool) (_ Candidate, chosen bool, err error) {
	some := func() bool { return can(&choice.Step{Pick: choice.Any}) }
	if g.test(choice.Step{Span: g.sendsOf(step.Peer), Envelope: step.Envelope, Retests: true}) || !some() {
		return Candidate{}, false, nil
	}
	none := int32(g.o.run.Spec.UEs)
	err = g.take(step, &chip.Wait{Peer: int(step.Peer), For: event.Goal{Kind: event.ToSend}}, func(s *choice.Step) bool {
		if s.Pick == choice.Any && !some() {
			s.Pick = none
		}
		return can(s) || s.Pick == none && !some()
	})
	return Candidate{Sender: int(step.Pick)}, err == nil && step.Pick != none, err
}
