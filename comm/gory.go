package comm

import (
	"github.com/gorcce/gorcce/chip"
	"github.com/gorcce/gorcce/flags"
	"github.com/gorcce/gorcce/internal/base/fault"
	"github.com/gorcce/gorcce/internal/hw/event"
	"github.com/gorcce/gorcce/mpb"
)

// Gory is RCCE's original protocol, on a buffer and two flags that the program
// owns. A flag is set by one end and cleared by the other. Its methods are to be
// called between the core's Enter and Leave.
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
	at := chip.Address{UE: e.rank, Offset: e.layout.GoryHeader}
	head := header{total: int64(len(data)), length: int64(len(data)), context: uint32(dest + 1), piece: int32(g.Buffer.Size()), depth: 1}
	e.core.Emit(event.Event{Kind: event.Send, Peer: int32(dest), Size: head.length})
	e.putHeader(at, &head)
	for i := 0; !head.covers(i); i++ {
		_, from, to := head.span(i)
		e.core.Put(chip.Address{UE: e.rank, Offset: g.Buffer.Offset()}, data[from:to], chip.Use{Footprint: len(data)})
		if err := g.Flags.Write(g.Sent, true, dest); err != nil {
			return err
		}
		if err := g.consume(g.Ready, dest); err != nil {
			return err
		}
	}
	e.getHeader(&head, at)
	e.putHeader(at, &header{})
	if head.refused {
		return e.disagreement(e.rank, dest, label{total: head.length}, label{total: head.total})
	}
	return nil
}

// Recv blocks until it has received all of data from source.
func (g *Gory) Recv(data []byte, source int) error {
	if err := g.check(source); err != nil || len(data) == 0 {
		return err
	}
	e := g.Endpoint
	var mismatch error
	head := header{length: int64(len(data)), piece: int32(g.Buffer.Size()), depth: 1}
	for i := 0; !head.covers(i); i++ {
		if err := g.consume(g.Sent, source); err != nil {
			return err
		}
		if i == 0 {
			mismatch = g.accept(&head, source)
		}
		if _, from, to := head.span(i); mismatch == nil {
			e.core.Get(data[from:to], chip.Address{UE: source, Offset: g.Buffer.Offset()}, chip.Use{Footprint: len(data)})
		}
		if err := g.Flags.Write(g.Ready, true, source); err != nil {
			return err
		}
	}
	e.core.Emit(event.Event{Kind: event.Receive, Peer: int32(source), Size: head.length, Value: int64(len(data))})
	return mismatch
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

// accept compares the sender's header with what the receiver expects. A program
// may play the sender's part with its own puts and flags, and then there is none.
func (g *Gory) accept(expected *header, source int) error {
	e := g.Endpoint
	at := chip.Address{UE: source, Offset: e.layout.GoryHeader}
	var head header
	if e.getHeader(&head, at); head.context != uint32(e.rank+1) {
		return nil
	}
	want := label{total: expected.length}
	expected.length, expected.piece = head.length, head.piece
	if head.length == want.total {
		return nil
	}
	e.refuse(at, head, want)
	return e.disagreement(source, e.rank, label{total: head.length}, want)
}

// consume waits until this UE's copy of a flag is set, and clears it.
func (g *Gory) consume(f *flags.Flag, peer int) error {
	if err := g.Flags.Wait(f, true, peer); err != nil {
		return err
	}
	return g.Flags.Write(f, false, g.Endpoint.rank)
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
