package check

import (
	"fmt"

	"github.com/gorcce/gorcce/internal/hw/event"
	"github.com/gorcce/gorcce/internal/lib/plain"
)

// This file compares what the two ends of a message say of it, apart from its length.

// label is what one end says.
type label struct {
	step
	name, signature event.Text // of the element type
	comm            int64      // 0 if it names none
}

// labelOf reads one. A request moves during later calls, and is known by the one that opened it.
func labelOf(u *ue, e *event.Event) label {
	l := label{u.now, e.Text, e.Detail, e.Addr}
	if r, open := u.requests[u.moving]; open {
		l.step = r.step
	}
	return l
}

// sendLabel keeps the label of an untagged message. Only those with a type have one,
// so the program cannot have played either end by hand.
func (u *ue) sendLabel(e *event.Event) {
	if e.Text == 0 {
		return
	}
	if u.labels == nil {
		u.labels = map[int32][]label{}
	}
	u.labels[e.Peer] = append(u.labels[e.Peer], labelOf(u, e))
}

func (c *Checker) receiveLabel(u *ue, e *event.Event) {
	labels := c.ues[e.Peer].labels
	if e.Text == 0 || len(labels[e.UE]) == 0 {
		return
	}
	sent := labels[e.UE][0]
	if labels[e.UE] = labels[e.UE][1:]; e.Value == e.Size {
		c.compareLabels(sent, labelOf(u, e), e.Size)
	}
}

func (c *Checker) compareLabels(sent, received label, size int64) {
	report := func(f Finding, sends, receives string) {
		c.report(f, c.at(sent.step, "sends", fmt.Sprintf("%s to UE %d", sends, received.ue)),
			c.at(received.step, "receives", fmt.Sprintf("%s from UE %d", receives, sent.ue)))
	}
	if sent.comm != 0 && received.comm != 0 && sent.comm != received.comm {
		report(Finding{Kind: communicatorMismatch, Severity: Warning, Explanation: "The message is sent on one communicator and received on " +
			"another. That works, since only tagged messages belong to a communicator, but the receive may have been meant for another message.",
		}, "on one communicator", "on another")
	}
	if sent.signature == received.signature {
		return
	}
	f := Finding{Kind: typeMismatch, Severity: clash(c.texts.String(sent.signature), c.texts.String(received.signature), size)}
	f.Explanation = "The two ends of a message give different element types. Nothing converts them, so the receiver reads the same bits as other numbers."
	if f.Severity == Warning {
		f.Explanation = "One end of a message has signed integers, and the other unsigned. That is right only for values that both can hold."
	}
	if f.Severity != "" {
		report(f, c.texts.String(sent.name), c.texts.String(received.name))
	}
}

// clash says how badly two signatures disagree over size bytes, or "" if they do not.
func clash(a, b string, size int64) (worst Severity) {
	for i := 0; i < int(min(size, plain.SignatureBytes)) && a != "" && b != ""; i++ {
		const lowerCase = 'a' - 'A'
		switch x, y := a[i%len(a)], b[i%len(b)]; {
		case x == y || x == '.' || y == '.':
		case x|lowerCase == y|lowerCase:
			worst = Warning
		default:
			return Error
		}
	}
	return worst
}
