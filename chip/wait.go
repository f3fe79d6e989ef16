package chip

import (
	"fmt"
	"strings"

	"github.com/gorcce/gorcce/internal/base/fault"
	"github.com/gorcce/gorcce/internal/hw/event"
	"github.com/gorcce/gorcce/internal/hw/sched"
	"github.com/gorcce/gorcce/internal/hw/timing"
)

// Anyone stands for the peer of a wait that any UE could end.
const Anyone = sched.Nobody

// Wait describes a wait, for the scheduler and for the deadlock report.
type Wait struct {
	Peer   int    // who is expected to end it, or Anyone
	What   string // completes "waits for UE 3 ...". A %d in it stands for Number
	Number int

	// Remote says that the condition lies with Owner, not with the waiting UE.
	Remote bool
	Owner  int
	// Members, like Peer, are UEs whose death ends the wait with fault.PeerDied.
	Members  []int
	Everyone bool // all UEs are members
	// Deadline, if not 0, is the value of Now that ends the wait with fault.Timeout.
	Deadline timing.Time

	reported bool // a WaitBegin is open
}

// SetProgress names a function that every wait and poll calls, so that open
// requests move whatever the UE waits for. It must not wait.
func (c *Core) SetProgress(f func()) { c.progress = f }

// Linger is the quick start of a wait, for the calls whose speed matters most:
//
//	for try := 0; !done(); try++ {
//		if !core.Linger(try) {
//			return core.Await(description, done)
//		}
//	}
//
// It lets a moment pass, and reports false once that is no longer enough. Await
// alone does the same, but after a switch of goroutines the host mispredicts
// every return, so a yield from deep in its calls costs twice as much.
func (c *Core) Linger(try int) bool { return !c.observed && c.progress == nil && c.unit.Linger(try) }

// Await returns nil once done reports true. done is asked again after every
// write to this UE's MPB or off-chip windows, or to those of a remote owner.
func (c *Core) Await(w *Wait, done func() bool) error {
	c.wait = *w
	defer c.endWait()
	if c.moved(done) {
		return nil
	}
	also, deadline, dead := sched.Nobody, timing.Never, sched.Nobody
	if w.Remote {
		also = w.Owner
	}
	if w.Deadline != 0 {
		deadline = w.Deadline
	}
	err := c.unit.Wait(also, deadline, func() bool {
		for {
			// A peer's last write comes before its death, so look in the other order.
			peer, anyDead := c.wait.Peer, c.unit.AnyDead()
			if anyDead {
				dead = c.deadPeer()
			}
			if c.moved(done) {
				dead = sched.Nobody
				return true
			}
			// If done has named another peer, as when a lock changes hands, ask about that one.
			if !anyDead || c.wait.Peer == peer {
				return dead != sched.Nobody && !c.unit.Stopped()
			}
		}
	})
	switch {
	case err != nil:
		return c.Errorf(fault.Of(err), "it was waiting for %s %s", peerName(c.wait.Peer), c.wait.what())
	case dead != sched.Nobody:
		return c.Errorf(fault.PeerDied, "it needs UE %d, which has failed", dead)
	}
	return nil
}

// moved makes what progress it can, and reports whether the wait is over.
func (c *Core) moved(done func() bool) bool {
	if c.progress != nil {
		c.progress()
	}
	if done() {
		return true
	}
	if c.log != nil && !c.wait.reported {
		c.wait.reported = true
		c.emit(&event.Event{Kind: event.WaitBegin, Peer: int32(c.wait.Peer)})
	}
	return false
}

func (c *Core) endWait() {
	c.wait.What = ""
	c.endWaitEvent()
}

// endWaitEvent marks the moment at which a waiting UE has work again.
func (c *Core) endWaitEvent() {
	if c.wait.reported {
		c.wait.reported = false
		c.emit(&event.Event{Kind: event.WaitEnd})
	}
}

// WaitingFor corrects the present wait's description, from within its condition.
func (c *Core) WaitingFor(peer int, what string) { c.wait.Peer, c.wait.What = peer, what }

// Poll starts a test that does not wait: open requests move, and under the
// virtual clock all that happens earlier has happened.
func (c *Core) Poll() {
	c.Sync()
	if c.progress != nil {
		c.progress()
	}
}

// Yield ends a test that found nothing. It lets others run, and takes virtual
// time, so that a polling loop cannot starve the UE that it waits for.
func (c *Core) Yield() {
	if c.sim {
		c.unit.Advance(c.chip.model.Poll(c.rank, c.unit.Now()))
	}
	c.unit.Yield()
}

// Dead reports whether a UE has failed.
func (c *Core) Dead(rank int) bool { return c.chip.board.State(rank) == sched.Failed }

func (c *Core) deadPeer() int {
	if c.wait.Peer != Anyone && c.Dead(c.wait.Peer) {
		return c.wait.Peer
	}
	for rank := 0; c.wait.Everyone && rank < c.Size(); rank++ {
		if c.Dead(rank) {
			return rank
		}
	}
	for _, rank := range c.wait.Members {
		if c.Dead(rank) {
			return rank
		}
	}
	return sched.Nobody
}

// describe answers the supervisor. It runs on the UE's own stack.
func (c *Core) describe() sched.Activity {
	a := sched.Activity{Site: c.locate(), What: c.Intern(c.wait.what()), Peer: int32(c.wait.Peer)}
	if c.depth > 0 {
		a.Call = c.Intern(c.call)
	}
	return a
}

func (w *Wait) what() string {
	if strings.Contains(w.What, "%d") {
		return fmt.Sprintf(w.What, w.Number)
	}
	return w.What
}

func peerName(rank int) string {
	if rank == Anyone {
		return "any UE"
	}
	return fmt.Sprintf("UE %d", rank)
}
