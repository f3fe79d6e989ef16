package comm

import (
	"github.com/gorcce/gorcce/internal/base/fault"
	"github.com/gorcce/gorcce/internal/hw/region"
)

// Every reduction is combined by one member, in a fixed order, and then copied.
// So all members get the same bits, on any host and with any barrier or broadcast.

// Reduce combines all members' src into the root's dst, element by element: the
// root's first, as in RCCE, and then the others by rank. Only the root uses dst.
func Reduce[T Number](c *Comm, dst, src []T, op Op, root int) error {
	return reduce(c, kindReduce, dst, src, root, op, op.builtIn(), func(acc, next []T) { Combine(op, acc, next) })
}

// Allreduce is Reduce to rank 0, with the result in every member's dst.
func Allreduce[T Number](c *Comm, dst, src []T, op Op) error {
	return reduce(c, kindAllreduce, dst, src, noRoot, op, op.builtIn(), func(acc, next []T) { Combine(op, acc, next) })
}

// ReduceScatter combines all members' src, and gives each its part of the result.
func ReduceScatter[T Number](c *Comm, dst, src []T, op Op) error {
	return reduce(c, kindReduceScatter, dst, src, noRoot, op, op.builtIn(), func(acc, next []T) { Combine(op, acc, next) })
}

// Scan gives member i the combination of the src of members 0 to i.
func Scan[T Number](c *Comm, dst, src []T, op Op) error {
	return reduce(c, kindScan, dst, src, noRoot, op, op.builtIn(), func(acc, next []T) { Combine(op, acc, next) })
}

// ReduceFunc is Reduce with a function, applied from left to right in rank order.
func ReduceFunc[T any](c *Comm, dst, src []T, f func(a, b T) T, root int) error {
	return reduce(c, kindReduce, dst, src, root, userOp, f != nil, func(acc, next []T) { apply(f, acc, next) })
}

// AllreduceFunc is Allreduce with a function, applied from left to right in rank order.
func AllreduceFunc[T any](c *Comm, dst, src []T, f func(a, b T) T) error {
	return reduce(c, kindAllreduce, dst, src, noRoot, userOp, f != nil, func(acc, next []T) { apply(f, acc, next) })
}

func apply[T any](f func(a, b T) T, acc, next []T) {
	for i, v := range next {
		acc[i] = f(acc[i], v)
	}
}

// reduction is how to fold one member's elements into the result so far.
type reduction struct {
	rootFirst bool
	element   int // bytes
	fold      func(acc, next []byte)
}

// reduce checks a call of any of the kinds above, and makes it.
func reduce[T any](c *Comm, k kind, dst, src []T, root int, op Op, valid bool, fold func(acc, next []T)) error {
	if err := beginOn(c, k, src, root, op); err != nil {
		return err
	}
	defer c.e.core.Leave()
	var err error
	switch {
	case !valid:
		err = c.e.core.Errorf(fault.IllegalOp, "use Sum, Prod, Min or Max, or a function that is not nil")
	case k == kindReduceScatter:
		err = c.checkLength("src", len(src), c.size*len(dst))
	case k != kindReduce || c.rank == root:
		err = c.checkLength("dst", len(dst), len(src))
	}
	out, in := region.Bytes(dst), region.Bytes(src)
	if err != nil || len(in) == 0 {
		return err
	}
	r := reduction{op != userOp, region.SizeOf[T](), func(acc, next []byte) { fold(region.View[T](acc), region.View[T](next)) }}
	switch k {
	case kindReduce:
		return c.reduce(out, in, &r, root)
	case kindScan:
		return c.scan(out, in, &r)
	case kindReduceScatter:
		return c.reduceScatter(out, in, &r)
	}
	if err := c.reduce(out, in, &r, 0); err != nil {
		return err
	}
	return c.broadcast(out, 0)
}

func (c *Comm) reduceScatter(dst, src []byte, r *reduction) error {
	var whole []byte
	if c.rank == 0 {
		whole = c.e.borrow(forResult, len(src))
	}
	if err := c.reduce(whole, src, r, 0); err != nil {
		return err
	}
	return c.scatter(dst, whole, 0)
}

// reduce works a segment at a time. A segment fits the transfer buffer, so all
// members can stage theirs at once and the root never waits for a second piece.
func (c *Comm) reduce(dst, src []byte, r *reduction, root int) error {
	e := c.e
	segment := (e.core.Spec().MPBSize - e.layout.Buffer) / 2
	if len(src) > segment {
		segment = max(segment/r.element, 1) * r.element
	}
	if c.rank == root {
		src = e.detach(src, dst)
	}
	for from := 0; from < len(src); from += segment {
		to := min(from+segment, len(src))
		var err error
		if c.rank == root {
			err = c.combine(dst[from:to], src[from:to], r)
		} else {
			err = c.send(src[from:to], root)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// combine is the root's part in reducing one segment.
func (c *Comm) combine(acc, own []byte, r *reduction) error {
	first := c.rank
	if !r.rootFirst {
		first = 0
	}
	if first == c.rank {
		copy(acc, own)
	} else if err := c.recv(acc, first); err != nil {
		return err
	}
	next := c.e.borrow(forArrivals, len(acc))
	for rank := range c.size {
		switch rank {
		case first:
		case c.rank:
			r.fold(acc, own)
		default:
			if err := c.recv(next, rank); err != nil {
				return err
			}
			r.fold(acc, next)
		}
	}
	return nil
}

// scan passes the running result along the ranks.
func (c *Comm) scan(dst, src []byte, r *reduction) error {
	if c.rank == 0 {
		copy(dst, src)
	} else {
		src = c.e.detach(src, dst)
		if err := c.recv(dst, c.rank-1); err != nil {
			return err
		}
		r.fold(dst, src)
	}
	if c.rank == c.size-1 {
		return nil
	}
	return c.send(dst, c.rank+1)
}
