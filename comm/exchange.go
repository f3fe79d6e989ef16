package comm

import (
	"cmp"

	"github.com/gorcce/gorcce/chip"
	"github.com/gorcce/gorcce/internal/hw/event"
	"github.com/gorcce/gorcce/internal/hw/spec"
)

// This file is how the members of a collective pass its messages. Members are named
// by their rank in the communicator, and an empty message is left out by both ends.

// together is what an endpoint keeps for the collective that is running.
type together struct {
	collectives channel
	signals     table[signals]
	awaitSignal chip.Wait
	awaitRemote chip.Wait
	running     *Comm
	broken      error // a collective was left half done, so its flags are out of step

	// Kept for reuse, so that collectives allocate nothing.
	children []*Link
	scratch  [scratchUses][]uint64
}

func (e *Endpoint) newTogether() together {
	arrival := event.Goal{Kind: event.ToArrive}
	return together{
		collectives: e.newChannel(collectives, spec.CollectiveSent, spec.CollectiveReady, 0, 0),
		awaitSignal: chip.Wait{For: arrival}, awaitRemote: chip.Wait{For: arrival, Remote: true},
	}
}

// needMembers makes the death of any member of c end the waits of a collective.
func (t *together) needMembers(c *Comm) {
	t.running = c
	for _, w := range [...]*chip.Wait{&t.collectives.awaitSent, &t.collectives.awaitReady, &t.awaitSignal, &t.awaitRemote} {
		w.Members, w.Everyone = c.needed, c.needed == nil
	}
}

// check notes a wait that has failed.
func (t *together) check(err error) error {
	if err != nil {
		t.broken = err
	}
	return err
}

func (c *Comm) link(rank int) *Link { return c.e.collectives.to(c.ue(rank)) }

// send blocks until one member has received data.
func (c *Comm) send(data []byte, to int) error {
	if len(data) == 0 {
		return nil
	}
	e, l, m := c.e, c.link(to), message{}
	m.data, m.label = data, c.label
	if e.begin(&m, e.collectiveRoom(), false, l); m.halved {
		return e.finish(l, &m, e.check(e.multicast(&m, l)))
	}
	return e.finish(l, &m, e.check(e.send(l, &m)))
}

// recv blocks until it has received data from one member.
func (c *Comm) recv(data []byte, from int) error {
	if len(data) == 0 {
		return nil
	}
	e, l, m := c.e, c.link(from), message{}
	m.data, m.label = data, c.label
	return e.received(l, &m, e.check(e.recv(l, &m)))
}

// swap sends to one member while it receives from another, or the same.
func (c *Comm) swap(out []byte, to int, in []byte, from int) error {
	if len(out) == 0 || len(in) == 0 {
		return cmp.Or(c.send(out, to), c.recv(in, from))
	}
	e, dest, source := c.e, c.link(to), c.link(from)
	leaving, arriving := message{data: out, label: c.label}, message{data: in, label: c.label}
	e.begin(&leaving, e.collectiveRoom(), false, dest)
	err := e.check(e.swap(dest, &leaving, source, &arriving))
	return cmp.Or(e.received(source, &arriving, err), e.finish(dest, &leaving, err))
}

// multicast stages data once, for all of children to get.
func (c *Comm) multicast(data []byte, children []*Link, pipelined bool) error {
	e, m := c.e, message{data: data, label: c.label}
	e.begin(&m, e.collectiveRoom(), pipelined, children...)
	return e.finish(children[0], &m, e.check(e.multicast(&m, children...)))
}

// relay receives data from a member, and meanwhile passes it on to children.
func (c *Comm) relay(data []byte, from int, children []*Link) error {
	e, parent := c.e, c.link(from)
	in, out := message{data: data, label: c.label}, message{data: data, label: c.label}
	err := e.recvPiece(parent, &in)
	if err != nil || in.refusal != nil {
		return e.received(parent, &in, e.check(cmp.Or(err, e.recv(parent, &in))))
	}
	e.begin(&out, e.collectiveRoom(), true, children...)
	if err = e.received(parent, &in, e.relay(parent, &in, &out, children)); err == nil {
		err = e.multicast(&out, children...)
	}
	return e.finish(children[0], &out, e.check(err))
}
