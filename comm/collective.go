package comm

import (
	"bytes"
	"cmp"
	"fmt"
	"reflect"

	"github.com/gorcce/gorcce/chip"
	"github.com/gorcce/gorcce/internal/base/fault"
	"github.com/gorcce/gorcce/internal/hw/event"
	"github.com/gorcce/gorcce/internal/hw/region"
	"github.com/gorcce/gorcce/internal/lib/plain"
)

// This file is what collectives share: how one starts, and how members exchange
// its messages.

// kind is which collective a call is.
type kind uint8

const (
	kindBarrier kind = iota
	kindBcast
	kindReduce
	kindAllreduce
	kindGather
	kindScatter
	kindAllgather
	kindAlltoall
	kindReduceScatter
	kindScan
	kindSplit
	kindWorldSplit
	kindAgree
)

func (k kind) String() string {
	return [...]string{
		"Barrier", "Bcast", "Reduce", "Allreduce", "Gather", "Scatter", "Allgather",
		"Alltoall", "ReduceScatter", "Scan", "Split", "Split", "Agree",
	}[k]
}

func (k kind) rooted() bool {
	return k == kindBcast || k == kindReduce || k == kindGather || k == kindScatter
}

const noRoot = -1

// call is what all members of a collective must agree on.
type call struct {
	kind    kind
	root    int
	bytes   int
	element reflect.Type // nil if no data moves
	op      Op           // 0 if nothing is combined
	text    string       // what an Agree is about
}

// beginOn enters a collective on elements of type T, of which each member gives
// or gets part. Unless it fails, the caller must Leave.
func beginOn[T any](c *Comm, k kind, part []T, root int, op Op) error {
	return c.begin(&call{kind: k, root: root, op: op, bytes: len(part) * region.SizeOf[T](), element: reflect.TypeFor[T]()})
}

// begin enters a collective. Unless it fails, the caller must Leave.
func (c *Comm) begin(k *call) error {
	if err := c.enter(k.kind.String()); err != nil {
		return err
	}
	if err := c.check(k); err != nil {
		c.e.core.Leave()
		return err
	}
	context := c.id + uint32(k.kind)<<27 + uint32(k.op)<<23 + uint32(k.root+1)<<6
	if k.op != 0 {
		context += uint32(k.element.Kind()) << 1
	}
	c.label = label{total: int64(k.bytes), context: context | 1}
	if c.e.core.Recording() {
		c.announce(k)
	}
	return nil
}

func (c *Comm) check(k *call) error {
	if c.e.broken != nil {
		return c.e.core.Errorf(fault.Of(c.e.broken), "no collective can follow one that was left unfinished (%v)", c.e.broken)
	}
	if k.kind.rooted() {
		if err := c.checkRank(k.root); err != nil {
			return err
		}
	}
	if k.element == nil {
		return nil
	}
	return plain.CheckType(c.e.core, k.element)
}

func (c *Comm) announce(k *call) {
	core, detail := c.e.core, k.text
	if k.op != 0 {
		detail = fmt.Sprintf("%v of %v", k.op, k.element)
	} else if k.element != nil {
		detail = k.element.String()
	}
	core.Emit(event.Event{
		Kind: event.Collective, Text: core.Intern(k.kind.String()), Detail: core.Intern(detail),
		Addr: int64(c.id), Count: int32(c.size), Peer: int32(k.root), Size: int64(k.bytes),
	})
}

// await waits on behalf of a collective, which any member's death ends.
func (c *Comm) await(w *chip.Wait, done func() bool) error {
	w.Members, w.Everyone = c.members, c.members == nil
	err := c.e.core.Await(w, done)
	if err != nil {
		c.e.broken = err
		c.e.release(&c.e.out)
	}
	return err
}

func (c *Comm) link(rank int) *Link { return c.e.collectives.to(c.ue(rank)) }

// send blocks until one member has received data.
func (c *Comm) send(data []byte, to int) error {
	c.e.peers = append(c.e.peers[:0], c.link(to))
	return c.multicast(data, false)
}

// multicast stages data once, for all of c.e.peers to get.
func (c *Comm) multicast(data []byte, pipelined bool) error {
	e := c.e
	e.begin(&e.out, e.peers, data, c.label, e.collectiveRoom(), pipelined)
	for try := 0; !e.push(&e.out); try++ {
		if !e.core.Linger(try) {
			err := c.await(&chip.Wait{Peer: e.out.blocker(), What: toReceive}, e.pushCollective)
			return cmp.Or(err, e.out.err)
		}
	}
	return e.out.err
}

// recv blocks until it has received data from one member.
func (c *Comm) recv(data []byte, from int) error {
	e := c.e
	e.in.expect(c.link(from), data, c.label)
	for try := 0; !e.pull(&e.in); try++ {
		if !e.core.Linger(try) {
			err := c.await(&chip.Wait{Peer: c.ue(from), What: toSend}, func() bool { return e.pull(&e.in) })
			return cmp.Or(err, e.in.err)
		}
	}
	return e.in.err
}

// exchange sends to c.e.peers while it receives from one member. With relay, out
// is in, and each piece goes on as soon as it has come.
func (c *Comm) exchange(out, in []byte, from int, relay bool) error {
	e := c.e
	e.in.expect(c.link(from), in, c.label)
	e.begin(&e.out, e.peers, out, c.label, e.collectiveRoom(), relay)
	var sent, received bool
	err := c.await(&chip.Wait{Peer: c.ue(from), What: toSend}, func() bool {
		if !relay {
			sent = sent || e.pushCollective()
		}
		received = received || e.pull(&e.in)
		if relay && e.in.err == nil {
			e.out.available = e.in.arrived()
			sent = sent || e.pushCollective()
		}
		if !received {
			e.core.WaitingFor(c.ue(from), toSend)
		}
		return received && (sent || relay && e.in.err != nil)
	})
	switch {
	case err != nil:
		return err
	case e.in.err != nil:
		e.release(&e.out)
		return e.in.err
	}
	return e.out.err
}

func (e *Endpoint) pushCollective() bool {
	if e.push(&e.out) {
		return true
	}
	e.core.WaitingFor(e.out.blocker(), toReceive)
	return false
}

// The uses of an endpoint's scratch memory, which may all be needed at once.
const (
	forInput = iota
	forArrivals
	forResult
)

// borrow returns size bytes that are aligned for any type, until the next borrow
// for the same use.
func (e *Endpoint) borrow(use, size int) []byte {
	if words := (size + 7) / 8; words > len(e.scratch[use]) {
		e.scratch[use] = make([]uint64, words)
	}
	return region.Bytes(e.scratch[use])[:size]
}

// detach returns src, or a copy if writing to dst would change it. That is all
// it takes for any call to work in place.
func (e *Endpoint) detach(src, dst []byte) []byte {
	if !plain.Overlap(src, dst) {
		return src
	}
	detached := e.borrow(forInput, len(src))
	copy(detached, src)
	return detached
}

// checkLength refuses a slice that is not as long as the call needs.
func (c *Comm) checkLength(name string, has, needs int) error {
	if has != needs {
		return c.e.core.Errorf(fault.MessageLength, "%s has %d elements, and needs %d", name, has, needs)
	}
	return nil
}

// Agree is a barrier that also checks that all members give the same text, which
// says what each is doing. Only its first 64 bytes count.
func Agree(c *Comm, text string) error {
	if err := c.begin(&call{kind: kindAgree, root: noRoot, text: text}); err != nil {
		return err
	}
	defer c.e.core.Leave()
	var verdict struct {
		first, other [64]byte
		dissenter    int
	}
	copy(verdict.first[:], text)
	c.label.total = int64(len(verdict.first))
	if c.rank != 0 {
		if err := c.send(verdict.first[:], 0); err != nil {
			return err
		}
	}
	for rank := 1; c.rank == 0 && rank < c.size; rank++ {
		var theirs [64]byte
		if err := c.recv(theirs[:], rank); err != nil {
			return err
		}
		if theirs != verdict.first && verdict.dissenter == 0 {
			verdict.other, verdict.dissenter = theirs, rank
		}
	}
	if err := c.broadcast(region.BytesOf(&verdict), 0); err != nil || verdict.dissenter == 0 {
		return err
	}
	return c.e.core.Errorf(fault.Mismatch, "UE %d %s but UE %d %s; all must make the same calls in the same order",
		c.ue(0), bytes.TrimRight(verdict.first[:], "\x00"), c.ue(verdict.dissenter), bytes.TrimRight(verdict.other[:], "\x00"))
}
