package pgas

import (
	"errors"
	"sync/atomic"

	"github.com/gorcce/gorcce/chip"
	"github.com/gorcce/gorcce/internal/base/fault"
	"github.com/gorcce/gorcce/internal/hw/event"
)

// A passive message waits in the sender's home, which has an outbox for each UE:
//
//	sender                                 receiver
//	fill outbox[receiver]
//	posted[sender] = size, over there  ->  find a posted word, and claim it
//	                                       copy the outbox
//	see it, and return                 <-  taken[receiver]++, over there

func (p *Process) takenAt(receiver int) int64 { return postedAt + int64(p.size+receiver)*wordSize }

func (p *Process) outboxAt(receiver int) int64 {
	return wholeLines(p.promisedAt(p.size)) + int64(receiver)*p.passiveSize
}

type postOffice struct {
	routes []atomic.Pointer[route] // by receiver
	turn   atomic.Int64            // the sender to look at first, so that none starves
}

// route is the state of the outbox for one UE. Whoever has set busy may use the rest.
type route struct {
	busy      atomic.Bool
	sent      uint64
	open      parcel          // what is in the outbox, unless its size is 0
	delivered map[parcel]bool // sends that timed out, and that a different send has seen arrive
}

// parcel is what a call must repeat to resume a send.
type parcel struct {
	from Address
	size int
}

func (c *Call) checkPassive(a Address, size int) (*chip.Window, error) {
	if size < 1 || size > c.config.PassiveSize {
		return nil, c.Errorf(ErrTransferSize, "%d bytes; a passive message has 1 to %d", size, c.config.PassiveSize)
	}
	return c.near(a, size)
}

// Send waits until rank has received size bytes. After a timeout the message stays
// on offer, and the same call goes on waiting for it.
func (c *Call) Send(rank int, from Address, size int) error {
	if err := c.CheckRank(rank); err != nil {
		return err
	}
	local, err := c.checkPassive(from, size)
	if err != nil {
		return err
	}
	if c.post.routes[rank].Load() == nil {
		c.post.routes[rank].CompareAndSwap(nil, &route{delivered: map[parcel]bool{}})
	}
	r := c.post.routes[rank].Load()
	wait := chip.Wait{Peer: rank, For: event.Goal{Kind: event.ToReceivePassive}}
	if err = c.await(&wait, func() bool { return r.busy.CompareAndSwap(false, true) }); err == nil {
		err = c.deliver(r, &wait, local, parcel{from, size})
		if r.busy.Store(false); c.threaded() {
			c.ring(c.rank)
		}
	}
	if errors.Is(err, fault.PeerDied) {
		c.corrupt[rank].Store(true)
	}
	return err
}

func (c *Call) deliver(r *route, wait *chip.Wait, local *chip.Window, m parcel) error {
	if r.delivered[m] {
		delete(r.delivered, m)
		return nil
	}
	if earlier := r.open; earlier.size != 0 && earlier != m {
		if err := c.awaitTaken(r, wait); err != nil {
			return err
		}
		r.delivered[earlier] = true
	}
	if r.open.size == 0 {
		home, there := c.home(c.rank), c.home(wait.Peer)
		c.core.NoteOffChip(event.OffChipRead, local, int64(m.from.Offset), int64(m.size), 0)
		c.core.WriteOffChip(&home, c.outboxAt(wait.Peer), local.Bytes[m.from.Offset:][:m.size], 0)
		c.core.SwapWord(&there, postedAt+int64(c.rank)*wordSize, 0, uint64(m.size))
		r.open = m
		r.sent++
	}
	return c.awaitTaken(r, wait)
}

func (c *Call) awaitTaken(r *route, wait *chip.Wait) error {
	home, at := c.home(c.rank), c.takenAt(wait.Peer)
	if err := c.awaitWords(wait, &home, at, 1, func() bool { return c.core.PeekWord(&home, at) == r.sent }); err != nil {
		return err
	}
	c.core.Search().Follow(&home, at, r.sent)
	c.core.SawWord(&home, at, r.sent)
	r.open = parcel{}
	return nil
}

// Receive waits for a message of at most room bytes from any UE, and returns its
// sender and size. A longer one is an error, and stays on offer.
func (c *Call) Receive(to Address, room int) (sender, size int, err error) {
	local, err := c.checkPassive(to, room)
	if err != nil {
		return 0, 0, err
	}
	home := c.home(c.rank)
	wait := chip.Wait{Peer: chip.Anyone, For: event.Goal{Kind: event.ToSendPassive}}
	for size == 0 { // another thread may claim it first
		if err := c.awaitSet(&wait, &home, postedAt, c.size, func() bool { sender = c.nextSender(&home); return sender != chip.Anyone }); err != nil {
			return 0, 0, err
		}
		size = int(c.core.UpdateWord(&home, postedAt+int64(sender)*wordSize, 0, func(size uint64) uint64 {
			if size > uint64(room) {
				return size
			}
			return 0
		}))
	}
	if size > room {
		return 0, 0, c.Errorf(ErrTransferSize, "UE %d sends %d bytes, and there is room for %d", sender, size, room)
	}
	c.core.SawWord(&home, postedAt+int64(sender)*wordSize, uint64(size))
	if !c.core.Guided() { // there the schedule gives each sender its turn
		c.post.turn.Store(int64(sender + 1))
	}
	there := c.home(sender)
	c.core.ReadOffChip(local.Bytes[to.Offset:][:size], &there, c.outboxAt(c.rank), 0)
	c.core.NoteOffChip(event.OffChipWrite, local, int64(to.Offset), int64(size), 0)
	c.core.UpdateWord(&there, c.takenAt(c.rank), 0, func(n uint64) uint64 { return n + 1 })
	return sender, size, nil
}

func (c *Call) nextSender(home *chip.Window) int {
	turn := int(c.post.turn.Load())
	if i, size := c.core.FirstSetWord(home, postedAt+int64(turn)*wordSize, c.size-turn); size != 0 {
		return turn + i
	}
	if i, size := c.core.FirstSetWord(home, postedAt, turn); size != 0 {
		return i
	}
	return chip.Anyone
}
