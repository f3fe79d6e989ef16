package check

import (
	"fmt"

	"github.com/gorcce/gorcce/internal/hw/event"
)

// This file has the rules for tagged messages. They are received in any order, so
// each is known by its sender's number for it.

func (c *Checker) sendTagged(u *ue, e *event.Event) {
	if u.tagged == nil {
		u.tagged = map[uint32]message{}
	}
	if len(u.tagged) < maxRequests {
		u.tagged[e.Serial] = message{label: labelOf(u, e), size: e.Size}
	}
}

func (c *Checker) receiveTagged(u *ue, e *event.Event) {
	sender := c.ues[e.Peer]
	m, known := sender.tagged[e.Serial]
	delete(sender.tagged, e.Serial)
	if known && e.Size > e.Value {
		c.report(Finding{
			Kind: lengthMismatch, Explanation: "The message is longer than the buffer that it is received into, so it is dropped.",
			Remedy: "Use a buffer as long as the longest message, ask Probe for the length, or let RecvNew allocate.",
		}, c.at(m.step, "sends", fmt.Sprintf("%d bytes with tag %d to UE %d", e.Size, e.Count, e.UE)),
			c.at(u.now, "receives", fmt.Sprintf("at most %d bytes from UE %d", e.Value, e.Peer)))
	} else if known {
		c.compareLabels(m.label, labelOf(u, e), e.Size)
	}
}

// withTag completes the description of a request.
func withTag(e *event.Event) string {
	switch {
	case e.Queue != event.Tagged:
		return ""
	case e.Count < 0:
		return " with any tag"
	}
	return fmt.Sprintf(" with tag %d", e.Count)
}
