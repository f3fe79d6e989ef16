package comm

import (
	"cmp"
	"maps"
	"slices"

	"github.com/gorcce/gorcce/chip"
	"github.com/gorcce/gorcce/internal/hw/choice"
)

// This file and guided_pick.go say what the program's messages are in a guided run,
// where all of them are requests. To open, test or cancel one is a step. The handshake
// is none: a message moves as soon as both its ends are open.

// guided is what an endpoint keeps in such a run.
type guided struct {
	unreported map[*Request]choice.Envelope // the program's requests, until it knows them to be over
	wildcards  int                          // among those
	undecided  []*Request                   // receives that wait for the matcher, oldest first
}

func (e *Endpoint) guide() {
	if e.core.Guided() {
		e.guided = &guided{unreported: map[*Request]choice.Envelope{}}
		e.core.Subscribe(chip.Subscriber{Waiting: e.offerMatches, Closing: e.stepExit})
	}
}

// address returns the messages that a new request stands for.
func (r *Request) address() choice.Envelope {
	switch {
	case r.parcel != nil:
		return r.parcel.address()
	case r.link == nil:
		return choice.Envelope{Peer: choice.Any}
	case r.options.Link == nil:
		return choice.Envelope{Peer: int32(r.link.peer)}
	}
	return choice.Envelope{Stream: uint64(pick(r.sends, r.link.outKey, r.link.inKey)), Peer: int32(r.link.peer)}
}

func (p pattern) address() choice.Envelope {
	return choice.Envelope{Stream: p.context, Peer: int32(p.peer), Tag: int32(max(p.tag, choice.Any))}
}

// step takes a step that is always possible. If the run has ended, the next wait says so.
func (e *Endpoint) step(s choice.Step, changes func() bool) {
	_ = e.core.Search().Step(&s, nil, func(s *choice.Step) bool { s.Changes = changes != nil && changes(); return true })
}

// stepOpen comes before a request can move.
func (r *Request) stepOpen() {
	if r.done || r.link != nil && r.link.carries == tagged {
		return
	}
	e, to := r.e, r.address()
	step := choice.Step{Kind: choice.Receive, Envelope: to, Request: r.number, InOrder: r.parcel != nil}
	switch {
	case r.sends:
		step.Kind, step.Span = choice.Send, choice.Sends(int(to.Peer), e.rank)
	case to.Peer != choice.Any:
		step.Span = choice.Receives(e.rank, int(to.Peer))
	default: // nobody can tell that it is open, until it is matched
		e.guided.wildcards++
	}
	e.step(step, func() bool { return true })
	if e.guided.unreported[r] = to; !r.sends && (step.InOrder || to.Peer == choice.Any) {
		e.guided.undecided = append(e.guided.undecided, r)
	}
}

// Look comes before the program is told whether a request is over. In a guided run
// it is a step, which looks at whatever could be the request's other end.
func Look(r *Request) {
	e := r.e
	if e.guided == nil {
		return
	}
	switch to, open := e.guided.unreported[r]; {
	case !open:
	case r.sends:
		e.step(choice.Step{Kind: choice.Read, Span: choice.Receives(int(to.Peer), e.rank), Request: r.number}, nil)
	case to.Peer == choice.Any:
		e.step(choice.Step{Kind: choice.Read, Span: choice.Receives(e.rank, choice.Any), Request: r.number}, nil)
	default:
		e.stepLook(int(to.Peer), r.number)
	}
}

// stepLook looks whether a UE, or any, has a message for this one. An open wildcard
// receive may take it, so then the answer depends on the whole mailbox.
func (e *Endpoint) stepLook(peer int, request int64) {
	at := choice.Mailbox(e.rank)
	if peer != choice.Any && e.guided.wildcards == 0 {
		at = choice.Sends(e.rank, peer)
	}
	e.step(choice.Step{Kind: choice.Read, Span: at, Request: request}, nil)
}

// stepCancel comes before a request is given up, which succeeds if can says so.
func (r *Request) stepCancel(can func() bool) {
	if to, open := r.e.guided.unreported[r]; open {
		r.e.step(choice.Step{Kind: choice.Cancel, Span: choice.Mailbox(pick(r.sends, int(to.Peer), r.e.rank)), Request: r.number}, can)
	}
}

// stepExit is for the requests that the UE leaves open, which move only until it ends.
func (e *Endpoint) stepExit() {
	for _, r := range slices.SortedFunc(maps.Keys(e.guided.unreported), func(a, b *Request) int { return cmp.Compare(a.number, b.number) }) {
		r.stepCancel(nil)
	}
}

// noteFinish comes when the program learns that a request is over.
func (r *Request) noteFinish() {
	g := r.e.guided
	if to, open := g.unreported[r]; open {
		if delete(g.unreported, r); to.Peer == choice.Any {
			g.wildcards--
		}
		r.e.step(choice.Step{Kind: choice.Finish, Request: r.number}, nil)
		if r.options.OnDone != nil {
			r.options.OnDone(r)
		}
	}
}

// Known reports whether a request is over, and the program may be told so without a Look.
func Known(r *Request) bool { return r.done && !r.untold() }

// untold reports whether the program must not learn by the way that a request is over.
// In a guided run it learns so only by asking, since that is a step.
func (r *Request) untold() bool {
	if r.e.guided == nil {
		return false
	}
	_, open := r.e.guided.unreported[r]
	return open
}
