package comm

import (
	"fmt"

	"github.com/gorcce/gorcce/internal/base/fault"
	"github.com/gorcce/gorcce/internal/hw/region"
	"github.com/gorcce/gorcce/internal/hw/spec"
)

// fanOut is how many children read from one parent's MPB in the pipelined tree.
// More would make the tree shallower, and the queue at that MPB longer.
const fanOut = 7

// Bcast copies the root's buf to every member's.
func Bcast[T any](c *Comm, buf []T, root int) error {
	if err := beginOn(c, kindBcast, buf, root, 0); err != nil {
		return err
	}
	defer c.e.core.Leave()
	return c.broadcast(region.Bytes(buf), root)
}

// SetBcast chooses this communicator's broadcast: auto, linear, binomial or
// pipelined. All members must call it, with the same choice.
func (c *Comm) SetBcast(name string) error {
	if err := c.enter("SetBcast"); err != nil {
		return err
	}
	defer c.e.core.Leave()
	algorithm, err := spec.ParseBcast(name)
	if err != nil {
		return c.e.core.Errorf(fault.Argument, "%v", err)
	}
	if err := Agree(c, fmt.Sprintf("chooses broadcast %d", algorithm)); err != nil {
		return err
	}
	c.bcast = algorithm
	return nil
}

// UseBcast is SetBcast for the layers above, which need no check that members agree.
func UseBcast(c *Comm, algorithm spec.Bcast) { c.bcast = algorithm }

func (c *Comm) broadcast(data []byte, root int) error {
	switch {
	case len(data) == 0 || c.size == 1:
		return nil
	case c.bcast == spec.BcastLinear:
		return c.linearBcast(data, root)
	case c.bcast == spec.BcastBinomial:
		return c.binomialBcast(data, root)
	case c.bcast == spec.BcastAuto && c.e.crowded:
		// Every level of a tree would cost each UE a turn on the host's CPUs.
		return c.pipelinedBcast(data, root, c.size-1)
	}
	return c.pipelinedBcast(data, root, fanOut)
}

// linearBcast is RCCE's: the root sends to each member in turn.
func (c *Comm) linearBcast(data []byte, root int) error {
	if c.rank != root {
		return c.recv(data, root)
	}
	return c.eachOther(func(rank int) error { return c.send(data, rank) })
}

// binomialBcast doubles the members that have the data in every round.
func (c *Comm) binomialBcast(data []byte, root int) error {
	n := c.size
	me := (c.rank - root + n) % n
	d := 1
	for d < n && me&d == 0 {
		d *= 2
	}
	if me != 0 {
		if err := c.recv(data, (me-d+root)%n); err != nil {
			return err
		}
	}
	for d /= 2; d > 0; d /= 2 {
		if me+d >= n {
			continue
		}
		if err := c.send(data, (me+d+root)%n); err != nil {
			return err
		}
	}
	return nil
}

// pipelinedBcast uses what the MPB is good at: a parent stages a piece once, and
// its k children all get it from there. A piece moves down the tree while the
// next is still arriving.
func (c *Comm) pipelinedBcast(data []byte, root, k int) error {
	e, n := c.e, c.size
	me := (c.rank - root + n) % n
	e.peers = e.peers[:0]
	for child := me*k + 1; child <= me*k+k && child < n; child++ {
		e.peers = append(e.peers, c.link((child+root)%n))
	}
	if me == 0 {
		return c.multicast(data, k == fanOut)
	}
	parent := ((me-1)/k + root) % n
	if len(e.peers) == 0 {
		return c.recv(data, parent)
	}
	return c.exchange(data, data, parent, true)
}

// eachOther calls f with every rank but this member's, in order, until one fails.
func (c *Comm) eachOther(f func(rank int) error) error {
	for rank := range c.size {
		if rank == c.rank {
			continue
		}
		if err := f(rank); err != nil {
			return err
		}
	}
	return nil
}
