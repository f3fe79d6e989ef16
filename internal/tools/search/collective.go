package search

import (
	"slices"

	"github.com/gorcce/gorcce/internal/hw/choice"
)

// A collective that does not block moves while its members do other things, so it has a clock of its own. That starts
// at the member's arrival. Each of its messages, or parts, adds what the other end had behind it when that was opened.

// partID names one end of the parts that a collective sends from one member to another.
type partID struct {
	choice.Envelope
	rank  int32
	sends bool
}

func (id partID) otherEnd() partID {
	id.rank, id.Peer, id.sends = id.Peer, id.rank, !id.sends
	return id
}

// followCollective takes a note of a collective's.
func (m *mail) followCollective(note *choice.Step) {
	r := m.requests[requestID{note.Actor.Rank(), note.Request}]
	switch id := (partID{note.Envelope, int32(note.Actor.Rank()), note.Sends}); {
	case note.Kind == choice.OpensPart:
		m.parts[id] = append(m.parts[id], slices.Clone(r.heard))
	case note.Kind == choice.EndsCollective:
		r.paired = r.heard
	case !note.Eager:
		r.heard.join(m.parts[id.otherEnd()][len(m.parts[id])-1])
	}
}
