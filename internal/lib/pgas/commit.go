package pgas

import (
	"cmp"
	"errors"
	"hash/fnv"
	"slices"

	"github.com/gorcce/gorcce/chip"
	"github.com/gorcce/gorcce/internal/base/fault"
	"github.com/gorcce/gorcce/internal/hw/event"
	"github.com/gorcce/gorcce/internal/hw/region"
)

// To commit a group, its leader reserves a hall and offers it in its home, under a
// hash of the members. They find it there, so their ids for the group need not
// agree, and UEs outside the group, living or dead, take no part.

// An offer is three words.
const (
	keyAt     = wordSize // after the hall's address
	ticketAt  = 2 * wordSize
	offerSize = 3 * wordSize
)

// verdict is how an offer ends. The first member to decide it wins.
type verdict uint64

const (
	undecided verdict = iota
	agreed            // the leader has heard from all
	calledOff         // a member has joined, and then deleted its group
)

// decide proposes a verdict on g's hall, and returns the one that holds.
func (c *Call) decide(g *group, v verdict) verdict {
	lead := g.desk(0)
	before := c.core.UpdateWord(&lead, verdictAt, 0, func(old uint64) uint64 { return cmp.Or(old, uint64(v)) })
	return cmp.Or(verdict(before), v)
}

func (g *group) key() uint64 {
	h := fnv.New64a()
	h.Write(region.Bytes(g.members))
	return h.Sum64()
}

// Commit waits until all members have called it. After a timeout, it resumes.
func (c *Call) Commit(id int) error {
	g, err := c.seize(id)
	if err != nil {
		return err
	}
	defer c.vacate(g)
	if g.committed {
		return nil
	}
	if err := c.findSelf(g, id); err != nil {
		return err
	}
	if !g.declared {
		c.declare(g, id)
	}
	return c.join(g, id)
}

func (c *Call) findSelf(g *group, id int) error {
	var member bool
	if g.me, member = slices.BinarySearch(g.members, c.rank); !member {
		return c.Errorf(ErrGroup, "this UE is not in group %d; only members commit it", id)
	}
	return nil
}

// join waits until all members are in the hall.
func (c *Call) join(g *group, id int) (err error) {
	if g.me == 0 {
		err = c.lead(g, id)
	} else {
		err = c.follow(g)
	}
	if err == nil {
		c.settle(g)
	} else if errors.Is(err, fault.PeerDied) {
		c.markDead(g.members)
	}
	return err
}

func (c *Call) markDead(ranks []int) {
	for _, rank := range ranks {
		if c.dead(rank) {
			c.corrupt[rank].Store(true)
		}
	}
}

func (c *Call) lead(g *group, id int) error {
	if g.hall == nil {
		hall, err := c.core.NewWindow(c.hallSize(g), false)
		if err != nil {
			return noWindow{err}
		}
		hall.Owner = chip.Anyone
		c.moveIn(g, hall)
		home := c.home(c.rank)
		g.offer = offersAt + int64(id)*offerSize
		c.core.SwapWord(&home, g.offer+keyAt, 0, g.key())
		c.core.SwapWord(&home, g.offer+ticketAt, 0, uint64(g.ticket))
		c.core.SwapWord(&home, g.offer, 0, uint64(hall.Extent.Offset))
		c.ringOthers(g)
	}
	for ; g.step+1 < len(g.members); g.step++ {
		if err := c.hear(g, g.step+1, event.ToCommit); err != nil {
			return err
		}
	}
	outcome := c.decide(g, agreed)
	if c.withdraw(g); outcome == agreed {
		return nil
	}
	g.hall.Owner = c.rank // closing it then frees the memory
	if err := c.moveOut(g); err != nil {
		return err
	}
	return c.lead(g, id)
}

func (c *Call) moveOut(g *group) error {
	hall := g.hall
	g.hall = nil
	return c.core.CloseWindow(hall)
}

// withdraw ends the leader's offer, because all have joined or it has given up.
func (c *Call) withdraw(g *group) {
	home := c.home(c.rank)
	c.core.SwapWord(&home, g.offer, 0, 0)
	c.ringOthers(g)
}

func (c *Call) ringOthers(g *group) {
	for _, rank := range g.members[1:] {
		c.ring(rank)
	}
}

func (c *Call) follow(g *group) error {
	home := c.home(g.members[0])
	wait := chip.Wait{Peer: g.members[0], For: event.Goal{Kind: event.ToCommit}, Members: g.members}
	for {
		if g.hall == nil {
			if err := c.awaitWords(&wait, &home, offersAt, maxIDs*offerSize/wordSize, func() bool { return c.claimOffer(g, &home) }); err != nil {
				return err
			}
			hall, err := c.core.OpenWindow(chip.Anyone, region.Extent{Offset: g.address.Load(), Size: c.hallSize(g)}, false)
			if err != nil {
				g.address.Store(0)
				return noWindow{err}
			}
			c.core.Search().Follow(&home, g.offer, uint64(hall.Extent.Offset))
			c.core.SawWord(&home, g.offer, uint64(hall.Extent.Offset))
			c.moveIn(g, hall)
			c.signal(g, 0)
		}
		if err := c.awaitWords(&wait, &home, g.offer, 1, func() bool { return int64(c.core.PeekWord(&home, g.offer)) != g.hall.Extent.Offset }); err != nil {
			return err
		}
		if lead := g.desk(0); verdict(c.core.PeekWord(&lead, verdictAt)) == agreed {
			c.core.Search().Follow(&lead, verdictAt, uint64(agreed))
			c.core.SawWord(&lead, verdictAt, uint64(agreed))
			return nil
		}
		// Some member has deleted its group, and may make it again.
		if err := c.moveOut(g); err != nil {
			return err
		}
	}
}

// claimOffer takes for g the oldest hall that its leader offers to these members,
// and that no other group of this UE has taken.
func (c *Call) claimOffer(g *group, home *chip.Window) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	key, oldest := g.key(), int64(0)
	for at := int64(offersAt); at < declaredAt; at += offerSize {
		hall := c.core.PeekWord(home, at)
		// The second look shows that the other words belong to this offer, not a later one.
		if hall == 0 || c.core.PeekWord(home, at+keyAt) != key || !c.fits(g, ticket(c.core.PeekWord(home, at+ticketAt))) ||
			c.core.PeekWord(home, at) != hall {
			continue
		}
		if address := int64(hall); (oldest == 0 || address < oldest) && !c.taken(address) {
			oldest, g.offer = address, at
		}
	}
	g.address.Store(oldest)
	return oldest != 0
}

func (p *Process) taken(hall int64) bool {
	for id := range p.groups {
		if g := p.groups[id].Load(); g != nil && g.address.Load() == hall {
			return true
		}
	}
	return false
}
