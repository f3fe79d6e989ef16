package comm

import (
	"fmt"
	"math/rand/v2"

	"github.com/gorcce/gorcce/internal/base/barrier"
	"github.com/gorcce/gorcce/internal/base/fault"
	"github.com/gorcce/gorcce/internal/hw/spec"
)

// Comm is a communicator: an ordered set of UEs that run collectives together.
// Its members must call its collectives in the same order, with the same root
// and length. It takes no space in the MPB, so there is no limit on their number.
type Comm struct {
	group
	e      *Endpoint
	rank   int
	id     uint32 // the same for all who list the same members
	freed  bool
	needed []int // the UEs whose death ends a collective, if that is not any

	// context sets its tagged messages apart, even from those of a twin with the same members.
	context  uint64
	children uint64 // the communicators that have been made from it

	plan      []barrierStep // this member's part in a barrier, from the first on
	algorithm barrier.Algorithm
	bcast     spec.Bcast
	reduce    spec.ReduceChoice
	label     label // of the collective that is running

	barrierName, bcastName string   // as they were asked for
	shown                  []string // the algorithms that events have named
}

// NewComm returns the communicator of the given world ranks, in that order. They
// must be distinct UEs, and include this one.
func (e *Endpoint) NewComm(members []int) *Comm {
	c := e.newComm(groupOf(members))
	c.context = derive(c.context, uint64(c.id)<<32)
	return c
}

func (e *Endpoint) newComm(g group) *Comm {
	c := &Comm{group: g, e: e, rank: g.rankOf(e.rank), id: g.checksum(e.size), context: 1}
	s := e.core.Spec() // whoever made the chip has checked its names
	if s.KeepGoing && g.size < e.size {
		c.needed = g.members()
	}
	c.useBarrier(s.Barrier)
	c.reduce, _ = s.ParseReduce(s.Reduce)
	c.bcastName = s.Bcast
	c.bcast, _ = s.ChooseBcast(s.Bcast)
	return c
}

// derive makes a context from a parent's and a number. Members work it out alike,
// with no message, and two are the same only by a chance of one in 2^63.
func derive(parent, n uint64) uint64 { return rand.NewPCG(parent, n).Uint64() | 1 }

// nextContext returns the context of the next communicator that the members make from c.
func (c *Comm) nextContext() uint64 {
	c.children++
	return derive(c.context, c.children)
}

// number names the communicator in events. It is never 0.
func (c *Comm) number() uint32 { return uint32(c.context) }

// Rank returns this UE's rank in the communicator, or NoRank if that is nil.
func (c *Comm) Rank() int {
	if c == nil {
		return NoRank
	}
	return c.rank
}

// Size returns the number of members, of which a nil communicator has none.
func (c *Comm) Size() int {
	if c == nil {
		return 0
	}
	return c.size
}

// WorldRank returns the world rank of a member, or NoRank if there is no such member.
func (c *Comm) WorldRank(rank int) int {
	if rank < 0 || rank >= c.Size() {
		return NoRank
	}
	return c.ue(rank)
}

// Free ends the use of the communicator by this UE. It waits for nobody.
func (c *Comm) Free() error {
	if err := c.enter("Free"); err != nil {
		return err
	}
	defer c.e.core.Leave()
	if c == c.e.world {
		return c.e.core.Errorf(fault.Argument, "the world cannot be freed; free only what Split returns")
	}
	c.freed = true
	return nil
}

// enter starts a call on a live communicator. Unless it fails, the caller must Leave.
func (c *Comm) enter(call string) error {
	if c == nil || c.e == nil {
		return fmt.Errorf("%s: %w: get one from World or Split", call, fault.CommUndefined)
	}
	if err := c.e.core.Enter(call); err != nil {
		return err
	}
	if c.freed {
		defer c.e.core.Leave()
		return c.e.core.Errorf(fault.CommUndefined, "it has been freed; Split again for a new one")
	}
	return nil
}

func (c *Comm) checkRank(rank int) error {
	if rank < 0 || rank >= c.size {
		return c.e.core.Errorf(fault.ID, "the communicator has no rank %d; its ranks run from 0 to %d", rank, c.size-1)
	}
	return nil
}
