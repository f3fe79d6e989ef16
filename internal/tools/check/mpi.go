package check

import (
	"maps"
	"slices"

	"github.com/gorcce/gorcce/internal/hw/event"
	"github.com/gorcce/gorcce/internal/run/launch"
	"github.com/gorcce/gorcce/internal/tools/check/safety"
)

// MPI's messages, requests and collectives go by the same rules as all others. This
// file adds what its calls say of themselves, and joins package safety to the checker.

// neededForProof is the kinds that a search reports without -check: each can hang a program, or make it go wrong, with some library.
var neededForProof = []string{safety.UnsafeSend, safety.UnsafeCollective, safety.EarlySend, messageLeak, collectiveMismatch}

func (c *Checker) consumeMPI(u *ue, payload event.Payload) {
	switch e := payload.(type) {
	case *event.Posted:
		if u.posted == nil {
			u.posted = map[int64]posted{}
		}
		u.posted[e.Request] = posted{label{u.now, e.Label}, *e}
	case *event.Completed:
		if e.How == event.Cancelled {
			delete(u.posted, e.Request)
		}
	case *event.Part:
		c.comparePart(u, e)
		return
	case *event.Collective:
		if e.Label.Comm == 0 { // it is not MPI's
			return
		}
	default:
		if c.safety == nil {
			return
		}
	}
	if c.safety == nil {
		c.safety = safety.New(len(c.ues), c.reportProblem)
	}
	c.safety.Consume(safety.Place{UE: u.now.ue, Time: u.now.time, Site: u.now.site, Call: u.now.call}, payload)
}

// explainDeadlock looks for the mistake that has led an MPI program to a deadlock.
func (c *Checker) explainDeadlock(stuck *launch.StuckError) {
	var waiting []*call // in collectives
	for rank, d := range stuck.UEs {
		u := c.ues[rank]
		if d.For.Kind == event.ToSendTag || d.For.Kind == event.ToSendHere {
			c.reportStrayMessages(u)
			c.safety.Starves(rank)
		} else if k := u.current; d.Waits() && k != nil && u.first.made < u.first.members {
			waiting = append(waiting, k)
		}
	}
	for _, k := range waiting {
		if i := slices.IndexFunc(waiting, func(other *call) bool { return other.name == k.name && other.comm != k.comm }); i >= 0 {
			c.mismatch(k, waiting[i], "make the same call on different communicators, and each waits for the other")
		}
	}
}

// reportStrayMessages compares the receives of a UE that waits for ever with the messages that it has not received.
func (c *Checker) reportStrayMessages(u *ue) {
	const most = 16 // of each UE's
	requests := slices.Sorted(maps.Keys(u.posted))
	for _, sender := range c.ues {
		strays := slices.DeleteFunc(sender.unreceived(), func(m message) bool { return int(m.peer) != u.now.ue })
		for _, m := range strays[:min(len(strays), most)] {
			for _, request := range requests[:min(len(requests), most)] {
				r, f := u.posted[request], Finding{Kind: tagMismatch, Explanation: "The receive waits for one tag, and the message that nobody receives has another."}
				switch fits, sameComm := r.Tag < 0 || r.Tag == m.tag, r.Posted.Label.Comm == m.Comm; {
				case !sameComm && fits:
					f = Finding{
						Kind: communicatorMismatch, Explanation: "The receive waits on one communicator, and the message that nobody receives was sent on another.",
						Remedy: "Name the same communicator at both ends.",
					}
				case !sameComm || fits || r.Peer >= 0 && int(r.Peer) != m.ue:
					continue
				}
				c.report(f, c.onTagged(m), c.at(r.step, "receives", "a message"+withTag(r.Tag)))
			}
		}
	}
}

func (c *Checker) reportProblem(p safety.Problem) {
	if c.mismatched || p.Guess && c.Searched {
		return
	}
	f := Finding{Kind: p.Kind, Explanation: p.Explanation, Remedy: p.Remedy}
	if p.Warning && (!c.Searched || p.Kind != safety.UnsafeSend) { // a proof covers every library
		f.Severity = Warning
	}
	var accesses []Access
	for _, s := range p.Steps {
		accesses = append(accesses, c.at(step{s.UE, s.Time, s.Site, s.Call}, s.Action, ""))
	}
	c.report(f, accesses...)
}
