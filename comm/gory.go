package comm

import (
	"github.com/gorcce/gorcce/flags"
	"github.com/gorcce/gorcce/internal/base/fault"
	"github.com/gorcce/gorcce/mpb"
)

// Gory is the handshake on a buffer and two flags that the program owns, so either
// end may be written by hand. Its methods are to be called between the core's Enter
// and Leave.
type Gory struct {
	Endpoint    *Endpoint
	Flags       *flags.Pool
	Buffer      *mpb.Block
	Ready, Sent *flags.Flag
}

// Send blocks until dest has received all of data.
func (g *Gory) Send(data []byte, dest int) error {
	if err := g.check(dest); err != nil || len(data) == 0 {
		return err
	}
	e := g.Endpoint
	e.core.Borrow(data, false)
	l, m := g.connect(dest, data)
	e.announce(&m, []*Link{&l})
	err := e.finish(&l, &m, e.send(&l, &m))
	e.ownNotes[goryNote].key = 0 // the program may send the next message by hand
	return err
}

// Recv blocks until it has received all of data from source.
func (g *Gory) Recv(data []byte, source int) error {
	if err := g.check(source); err != nil || len(data) == 0 {
		return err
	}
	e := g.Endpoint
	e.core.Borrow(data, true)
	l, m := g.connect(source, data)
	return e.received(&l, &m, e.recv(&l, &m))
}

// connect makes a link of the program's flags, and a message in its buffer.
func (g *Gory) connect(peer int, data []byte) (Link, message) {
	core := g.Endpoint.core
	l := Link{peer: peer, inKey: keyOf(core.Rank(), *g.Sent), outKey: keyOf(peer, *g.Sent)}
	l.sent, l.ready = flags.NewSignal(core, peer, *g.Sent, *g.Sent, nil), flags.NewSignal(core, peer, *g.Ready, *g.Ready, nil)
	return l, message{
		data: data, label: label{total: len(data)}, room: room{lane: goryNote},
		shape: shape{length: len(data), offset: int32(g.Buffer.Offset()), size: int32(g.Buffer.Size()), gory: true},
	}
}

// RecvTest receives a message if its first piece is there, and otherwise returns
// false at once.
func (g *Gory) RecvTest(data []byte, source int) (bool, error) {
	if err := g.check(source); err != nil {
		return false, err
	}
	if len(data) > 0 {
		if there, err := g.Flags.Read(g.Sent, g.Endpoint.rank); !there {
			return false, err
		}
	}
	err := g.Recv(data, source)
	return err == nil, err
}

func (g *Gory) check(peer int) error {
	e := g.Endpoint
	if peer == e.rank {
		return e.core.Errorf(fault.ID, "a UE cannot send to itself or receive from itself")
	}
	if err := g.Flags.Check(g.Ready, peer); err != nil {
		return err
	}
	if err := g.Flags.Check(g.Sent, peer); err != nil {
		return err
	}
	return e.heap.Get(nil, mpb.Place{UE: peer, Block: g.Buffer})
}
