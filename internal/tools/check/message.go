package check

import (
	"fmt"
	"maps"
	"slices"

	"github.com/gorcce/gorcce/internal/hw/event"
)

// maxRequests limits the open requests that are followed for one UE.
const maxRequests = 1 << 14

// traffic is one UE's messages.
type traffic struct {
	requests map[int64]request  // open, by number
	sent     map[stream]message // the latest on each stream
	labels   map[int32][]label  // of those not yet received, by peer
	tagged   map[uint32]message // not yet received, by number
	current  *call              // the collective that it entered last
	first    *call              // the same call, of the member that has made it first
	posted   map[int64]posted   // MPI's sends and receives that have not begun to move, by request
}

// stream is the messages to one peer, of the program or of the library.
type stream struct {
	peer    int32
	library bool
}

type message struct {
	label
	size      int64
	within    *call // the collective that it is part of, or nil
	peer, tag int32 // if it is tagged
	underway  int   // messages on the stream that have been started and not received
}

type posted struct {
	label
	event.Posted
}

type request struct {
	step
	peer  int32
	size  int64
	sends bool
	tag   string // empty unless it is tagged

	collective bool
	stored     *step // the first store to its buffer that a probe has seen
}

func (c *Checker) onRequest(r request) Access {
	what := fmt.Sprintf("a receive of %d bytes from UE %d", r.size, r.peer)
	switch {
	case r.collective:
		what = "a collective"
	case r.sends && r.peer < 0:
		what = "a send"
	case r.sends:
		what = fmt.Sprintf("a send of %d bytes to UE %d", r.size, r.peer)
	case r.peer < 0:
		what = fmt.Sprintf("a receive of %d bytes from any UE", r.size)
	}
	return c.at(r.step, "opens", what+r.tag)
}

func (c *Checker) send(u *ue, e *event.Send) {
	if u.sent == nil {
		u.sent = map[stream]message{}
	}
	u.sendLabel(e)
	to := stream{e.Peer, e.Library}
	u.sent[to] = message{label: label{step: u.now}, size: e.Size, within: u.current, underway: u.sent[to].underway + 1}
}

func (c *Checker) receive(u *ue, e *event.Receive) {
	c.receiveLabel(u, e)
	sender, to := c.ues[e.Peer], stream{int32(u.now.ue), e.Library}
	m := sender.sent[to]
	if m.underway == 0 {
		return // the program has played the sender's part itself
	}
	m.underway--
	sender.sent[to] = m
	switch {
	case e.Library && m.underway == 0:
		c.compareCommunicators(m.within, u.current)
	case !e.Library && e.Wanted != 0 && e.Wanted != e.Size:
		c.report(Finding{Kind: lengthMismatch, Explanation: "The two ends of a message give different lengths. It is refused here; on the chip it would hang, or deliver the wrong bytes."},
			c.at(m.step, "sends", fmt.Sprintf("%d bytes to UE %d", e.Size, u.now.ue)),
			c.at(u.now, "receives", fmt.Sprintf("%d bytes from UE %d", e.Wanted, e.Peer)))
	}
}

func (c *Checker) openRequest(u *ue, e *event.RequestOpen) {
	if u.requests == nil {
		u.requests = map[int64]request{}
	}
	if len(u.requests) < maxRequests {
		r := request{step: u.now, peer: e.Peer, size: e.Size, sends: e.Sends, collective: e.Collective}
		if e.Tagged {
			r.tag = withTag(e.Tag)
		}
		u.requests[e.Request] = r
	}
}

func (c *Checker) closeRequest(u *ue, e *event.RequestClose) {
	r, known := u.requests[e.Request]
	if delete(u.requests, e.Request); e.Cancelled {
		delete(u.tagged, uint32(e.Request))
	}
	if !known || !e.Changed && r.stored == nil {
		return
	}
	outcome := "The message may overwrite that change, or the change the message."
	if r.sends {
		outcome = "The library copies it piece by piece during later calls, so the receiver may get the old data, the new, or a mixture."
	}
	accesses := []Access{c.onRequest(r), c.at(u.now, "completes", "the request")}
	if r.stored != nil {
		accesses = slices.Insert(accesses, 1, c.at(*r.stored, "writes", "to its buffer"))
	}
	c.report(Finding{Kind: bufferChanged, Explanation: "The buffer was written between these lines, while it belonged to the request. " + outcome}, accesses...)
}

func (c *Checker) reportOpenRequests() {
	for _, u := range c.ues {
		for _, number := range slices.Sorted(maps.Keys(u.requests)) {
			r := u.requests[number]
			f := Finding{Kind: requestLeak, Explanation: "The UE ends without having learnt that this request is complete. A request makes progress only during its UE's calls, so its data may never have moved."}
			_, lost := u.tagged[uint32(number)]
			delete(u.tagged, uint32(number))
			if m := u.sent[stream{peer: r.peer}]; lost || r.tag == "" && r.sends && !r.collective && r.size > 0 && (m.underway > 0 || m.time < r.time) {
				f = Finding{Kind: messageLeak, Explanation: fmt.Sprintf("The run ends, and UE %d has not received this message, so it is lost.", r.peer)}
			}
			c.report(f, c.onRequest(r))
		}
	}
}
