package comm

import (
	"github.com/gorcce/gorcce/internal/base/fault"
	"github.com/gorcce/gorcce/internal/hw/region"
	"github.com/gorcce/gorcce/internal/hw/spec"
)

// This file is the calls that reduce. combine.go has their algorithms.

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

// SetReduce chooses this communicator's reduction: auto, linear, reduce-scatter,
// binomial, recursive-doubling or ring. All members must call it, with the same choice.
func (c *Comm) SetReduce(name string) error {
	if err := c.enter("SetReduce"); err != nil {
		return err
	}
	defer c.e.core.Leave()
	choice, err := c.e.core.Spec().ParseReduce(name)
	if err != nil {
		return c.e.core.Errorf(fault.Argument, "%v", err)
	}
	if err := Agree(c, "chooses reduction "+choice.String()); err != nil {
		return err
	}
	c.reduce = choice
	return nil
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
	borrow(c, pick(k != kindReduce || c.rank == root, dst, nil), src)
	r := reduction{root: max(root, 0), element: region.SizeOf[T](), fold: func(acc, next []byte) { fold(region.View[T](acc), region.View[T](next)) }}
	if op != userOp {
		r.first = r.root
	}
	if k == kindScan {
		return c.scan(out, in, &r)
	}
	return c.reduceBy(c.chooseReduction(len(in), op == userOp), k, out, in, &r)
}

func (c *Comm) chooseReduction(bytes int, inOrder bool) spec.Reduce {
	algorithm := c.reduce.For(c.size, bytes, inOrder)
	if c.e.core.Recording() {
		c.usesAlgorithm("reduction", algorithm, c.reduce.Natively().For(c.size, bytes, inOrder))
	}
	return algorithm
}

// reduceBy runs an algorithm, and then takes the result from where that leaves it
// to where the call wants it.
func (c *Comm) reduceBy(algorithm spec.Reduce, k kind, dst, src []byte, r *reduction) error {
	whole := dst
	if k == kindReduceScatter || k == kindReduce && c.rank != r.root {
		whole = nil
		if c.rank == r.root || algorithm != spec.ReduceLinear {
			whole = c.e.borrow(forResult, len(src))
		}
	}
	var err error
	parts := func() shares { return c.shares(whole, r.element) }
	switch algorithm {
	case spec.ReduceLinear:
		err = c.linearReduce(whole, c.e.detach(src, pick(c.rank == r.root, whole, nil)), r)
	case spec.ReduceBinomial:
		copy(whole, src)
		err = c.binomialReduce(whole, r)
	case spec.ReduceRecursiveDoubling:
		copy(whole, src)
		if err = c.doublingReduce(whole, r); err == nil && k == kindReduceScatter {
			copy(dst, parts().part(c.rank))
		}
		return err
	case spec.ReduceRing:
		copy(whole, src)
		return c.fromOwners(c.ringReduce(parts(), r), k, dst, parts(), r.root)
	default:
		return c.fromOwners(c.reduceByOwners(parts().part(c.rank), c.shares(c.e.detach(src, whole), r.element), r), k, dst, parts(), r.root)
	}
	switch {
	case err != nil || k == kindReduce:
		return err
	case k == kindReduceScatter:
		return c.scatter(dst, whole, r.root)
	}
	return c.broadcast(whole, r.root)
}

// fromOwners delivers a result of which each member has its own part, unless err says that it has not.
func (c *Comm) fromOwners(err error, k kind, dst []byte, parts shares, root int) error {
	switch {
	case err != nil:
		return err
	case k == kindReduce:
		return c.gatherParts(parts.part, root)
	case k == kindReduceScatter:
		copy(dst, parts.part(c.rank))
		return nil
	}
	return c.circulate(parts, c.rank)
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
