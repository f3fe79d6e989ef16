package comm

import (
	"github.com/gorcce/gorcce/chip"
	"github.com/gorcce/gorcce/internal/base/barrier"
	"github.com/gorcce/gorcce/internal/base/fault"
	"github.com/gorcce/gorcce/internal/hw/event"
)

// Barrier blocks until all members have called it. What a member did before it,
// every member sees after it.
func (c *Comm) Barrier() error {
	if err := c.begin(&call{kind: kindBarrier, root: noRoot}); err != nil {
		return err
	}
	defer c.e.core.Leave()
	if core := c.e.core; core.Debugging(chip.DebugSynch) {
		core.Debugf("enters a barrier of %d", c.size)
		defer core.Debugf("leaves the barrier")
	}
	return c.barrier()
}

// SetBarrier chooses this communicator's barrier, by name or by Open MPI's
// number. All members must call it, with the same choice.
func (c *Comm) SetBarrier(name string) error {
	if err := c.enter("SetBarrier"); err != nil {
		return err
	}
	defer c.e.core.Leave()
	algorithm, err := barrier.Parse(name)
	if err != nil {
		return c.e.core.Errorf(fault.Argument, "%v", err)
	}
	if err := Agree(c, "chooses "+algorithm.String()); err != nil {
		return err
	}
	c.useBarrier(algorithm)
	return nil
}

// BarrierName returns the algorithm in use, which is never "auto".
func (c *Comm) BarrierName() string { return c.algorithm.String() }

func (c *Comm) useBarrier(a barrier.Algorithm) {
	c.algorithm = barrier.Choose(a, c.size, c.e.crowded)
	c.plan = barrier.Plan(c.algorithm, c.rank, c.size)
}

// barrier takes this member's steps. The algorithms are in internal/base/barrier.
func (c *Comm) barrier() error {
	e := c.e
	for _, step := range c.plan {
		l := c.link(step.Peer)
		switch step.Action {
		case barrier.Signal:
			e.noteSignal(event.Send, l)
			l.tell(signal.plusOne(l.told))
			continue
		case barrier.Announce:
			e.noteSignal(event.Send, l)
			e.announce(l.peer())
			continue
		}
		remote := step.Action == barrier.Inspect
		arrived := func() bool { return remote && e.inspect(l) || !remote && l.hear(signal) }
		for try := 0; !arrived(); try++ {
			if e.core.Linger(try) {
				continue
			}
			if err := c.await(&chip.Wait{Peer: l.peer(), What: "to arrive", Remote: remote, Owner: l.peer()}, arrived); err != nil {
				return err
			}
			break
		}
		e.noteSignal(event.Receive, l)
	}
	return nil
}

func (e *Endpoint) noteSignal(k event.Kind, l *Link) {
	if e.core.Recording() {
		e.core.Emit(event.Event{Kind: k, Peer: int32(l.peer()), Library: true})
	}
}

// announce is RCCE's way to arrive: flip a flag in one's own MPB. There is one
// for each UE that might be collecting, so communicators need none of their own.
func (e *Endpoint) announce(collector int) {
	at, mask := e.arrivalFlag(e.rank, collector)
	old := at.Peek()
	e.core.ChangeFlag(at, old, old^mask)
}

// inspect reports whether a member has flipped its flag for this UE since last time.
func (e *Endpoint) inspect(l *Link) bool {
	at, mask := e.arrivalFlag(l.peer(), e.rank)
	flags := at.Peek()
	if flags&mask == l.arrival {
		return false
	}
	l.arrival = flags & mask
	e.core.SawFlag(at, mask, flags, true)
	return true
}

func (e *Endpoint) arrivalFlag(member, collector int) (chip.FlagByte, byte) {
	return e.core.FlagByte(chip.Address{UE: member, Offset: e.layout.ArrivalFlags + collector/8}), 1 << (collector % 8)
}
