package comm

import (
	"math"
	"slices"

	"github.com/gorcce/gorcce/internal/base/fault"
	"github.com/gorcce/gorcce/internal/lib/collective"
)

// A collective that does not block takes the same steps as one that does, whenever its UE waits
// or polls. But several may be open at once, in any order. So their messages are tagged: in a
// context beside the communicator's own, with the collective's number as the tag.

// nonblocking is what such a schedule needs beside its steps.
type nonblocking struct {
	request Request
	kind    kind
	tag     int
	parts   []*tagged // the messages of the present step; those beyond its length are spare
	moving  bool      // that step has opened them
	relayed bool      // it has received, and now sends
	listed  bool      // in queue.running
}

// Nonblocking makes a request of the one collective that start calls on c, such as c.Barrier.
func (c *Comm) Nonblocking(start func() error) (*Request, error) {
	e, s := c.e, c.newSchedule()
	if err := e.openTags(); err != nil {
		return nil, err
	}
	s.Scratch, s.nonblocking = new(collective.Scratch), &nonblocking{tag: int(c.started % math.MaxInt32)}
	r := &s.request
	r.e, r.collective, r.message.origin = e, s, e.ctx.Origin()
	e.admit(r)
	if c.starting = s; e.guide != nil && e.eager < 0 {
		c.planBarrier(s)
	}
	err := start()
	if c.starting = nil; err != nil {
		r.end(err)
		return nil, r.report()
	}
	if c.started++; e.guide != nil {
		e.guide.Arrive(r.number, c.context, s.tag)
	}
	s.wake()
	e.ctx.Sched.Poll()
	return r, nil
}

// wake comes when the collective may be able to take a step: at its start, and when one of its messages has ended.
func (s *schedule) wake() {
	if e := s.c.e; !s.listed {
		s.listed, e.running = true, append(e.running, s)
	}
}

// moveCollectives takes those steps.
func (e *Endpoint) moveCollectives() {
	for i := 0; i < len(e.running); i++ { //nolint:intrange // the list may grow
		s := e.running[i]
		if !s.request.done { // or else it has been abandoned
			if over, err := s.advance(); over {
				s.request.end(err)
			}
		}
		s.listed, e.running[i] = false, nil
	}
	e.running = e.running[:0]
}

// moveTagged starts or resumes the messages of a step. A barrier's signal is an empty one, and always eager.
func (s *schedule) moveTagged(step *collective.Step) (over bool, err error) {
	if !s.moving {
		s.moving, s.relayed, s.parts = true, false, s.parts[:0]
		if len(step.In) > 0 || step.Action == collective.Await {
			s.openPart(false, step.In, int(step.From))
		}
	}
	if !s.relayed && (step.Action != collective.Relay || s.parts[0].request.done) {
		s.relayed = true
		for i := 0; i < int(step.Receivers) && (len(step.Out) > 0 || step.Action == collective.Signal); i++ {
			s.openPart(true, step.Out, (int(step.To)+i)%s.N)
		}
	}
	if !s.relayed || s.awaitedPart() != nil {
		return false, nil
	}
	s.moving = false
	for _, t := range s.parts {
		if t.envelope.Bytes != len(t.Data) {
			return true, s.c.e.ctx.Blame(s.request.message.origin, fault.Errorf(fault.MessageLength,
				"UE %d passes %d bytes where UE %d expects %d; all members must make the same calls, with the same lengths",
				t.pattern.peer, t.envelope.Bytes, s.c.e.rank, len(t.Data)))
		}
	}
	return true, nil
}

func (s *schedule) openPart(sends bool, data []byte, rank int) {
	n := len(s.parts)
	if s.parts = slices.Grow(s.parts, 1)[:n+1]; s.parts[n] == nil {
		s.parts[n] = &tagged{step: s}
	}
	args := Tagged{Sends: sends, Data: data, Rank: rank, Tag: s.tag, Eager: len(data) == 0 || s.c.e.Eager(len(data)), internal: true}
	s.parts[n].open(s.c, &args, s.request.message.origin, false)
}

// awaitedPart returns a message of the present step that is not over, or nil.
func (s *schedule) awaitedPart() *tagged {
	for _, t := range s.parts {
		if !t.request.done {
			return t
		}
	}
	return nil
}
