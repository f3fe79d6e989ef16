package comm

import (
	"github.com/gorcce/gorcce/chip"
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
	c.e.core.Borrow(region.Bytes(buf), c.rank != root)
	return c.broadcast(region.Bytes(buf), root)
}

// SetBcast chooses this communicator's broadcast: auto, linear, binomial, pipelined,
// flat or scatter-allgather. All members must call it, with the same choice.
func (c *Comm) SetBcast(name string) error {
	if err := c.enter("SetBcast"); err != nil {
		return err
	}
	defer c.e.core.Leave()
	algorithm, err := c.e.core.Spec().ChooseBcast(name)
	if err != nil {
		return c.e.core.Errorf(fault.Argument, "%v", err)
	}
	if err := Agree(c, "chooses broadcast "+algorithm.String()); err != nil {
		return err
	}
	c.bcast, c.bcastName = algorithm, name
	return nil
}

// UseBcast is SetBcast for the layers above, which need no check that members agree.
func UseBcast(c *Comm, algorithm spec.Bcast) {
	if c.bcast = algorithm; algorithm == spec.BcastAuto {
		c.bcast, _ = c.e.core.Spec().ChooseBcast("") // which is a name
	}
}

func (c *Comm) broadcast(data []byte, root int) error {
	if len(data) == 0 || c.size == 1 {
		return nil
	}
	if core := c.e.core; core.Recording() {
		native, _ := core.Spec().ChooseBcast(spec.Natively(c.bcastName))
		c.usesAlgorithm("broadcast", c.bcast, native)
	}
	switch c.bcast {
	case spec.BcastLinear:
		return c.linearBcast(data, root)
	case spec.BcastBinomial:
		return c.binomialBcast(data, root)
	case spec.BcastFlat:
		return c.pipelinedBcast(data, root, c.size-1)
	case spec.BcastScatterAllgather:
		return c.scatterAllgatherBcast(data, root)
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
	return c.descend(root, func(_, _ int) []byte { return data })
}

// descend passes data down a binomial tree. Members are counted from the root, and
// part returns what the subtree of those from first up to end needs.
func (c *Comm) descend(root int, part func(first, end int) []byte) error {
	n := c.size
	me := (c.rank - root + n) % n
	d := 1
	for d < n && me&d == 0 {
		d *= 2
	}
	if me != 0 {
		if err := c.recv(part(me, min(me+d, n)), (me-d+root)%n); err != nil {
			return err
		}
	}
	for d /= 2; d > 0; d /= 2 {
		if me+d >= n {
			continue
		}
		if err := c.send(part(me+d, min(me+2*d, n)), (me+d+root)%n); err != nil {
			return err
		}
	}
	return nil
}

// scatterAllgatherBcast hands each member a share of the data, and then passes the
// shares round a ring. No member sends more than twice the data, however many there are.
func (c *Comm) scatterAllgatherBcast(data []byte, root int) error {
	s := c.shares(data, chip.LineSize)
	if err := c.descend(root, s.span); err != nil {
		return err
	}
	return c.circulate(s, (c.rank-root+c.size)%c.size)
}

// pipelinedBcast uses what the MPB is good at: a parent stages a piece once, and
// its k children all get it from there. A piece moves down the tree while the
// next is still arriving.
func (c *Comm) pipelinedBcast(data []byte, root, k int) error {
	e, n := c.e, c.size
	me := (c.rank - root + n) % n
	e.children = e.children[:0]
	for child := me*k + 1; child <= me*k+k && child < n; child++ {
		e.children = append(e.children, c.link((child+root)%n))
	}
	if me == 0 {
		return c.multicast(data, e.children, k == fanOut)
	}
	parent := ((me-1)/k + root) % n
	if len(e.children) == 0 {
		return c.recv(data, parent)
	}
	return c.relay(data, parent, e.children)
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
