package comm

import (
	"github.com/gorcce/gorcce/internal/hw/choice"
	"github.com/gorcce/gorcce/internal/sim"
)

// MPI leaves open which members a collective waits for. A search tries both extremes, as requests: a
// barrier first, or else every part sent straight to where it is needed. The parts tell it who has waited for whom.

// direct reports whether the collective that is being started is to wait only for the data that it needs.
func (c *Comm) direct() bool { return c.starting != nil && c.e.BuffersAll() }

// exchangeDirectly sends all its parts before it receives one, which needs buffering.
func (s *schedule) exchangeDirectly(in, out Parts) {
	for rank := range s.Others {
		s.Send(out(rank), rank)
	}
	for rank := range s.Others {
		s.Recv(in(rank), rank)
	}
}

// reportPart tells a search that a collective's message is opened, or is over.
func (t *tagged) reportPart(kind choice.Kind) {
	if g := t.comm.e.guide; g != nil {
		g.Part(kind, sim.Request{Number: t.step.request.number, Envelope: t.pattern.envelope(), Sends: t.Sends, Eager: t.Sends && t.Eager})
	}
}
