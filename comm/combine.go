package comm

import "math/bits"

// This file is the algorithms of a reduction. In each, any one element of the result
// is worked out once, or from the same operands in the same order, so all members
// get the same bits. The first two also keep RCCE's order, and so its digits.

// reduction is how to fold one member's elements into the result so far.
type reduction struct {
	first   int // the member that the order starts with; the rest follow by rank
	root    int // who collects the result, if one member does
	element int // bytes
	fold    func(acc, next []byte)
}

// foldInOrder combines a vector from each member into acc. part returns that of a
// rank, which it may receive into the room that it is given.
func (c *Comm) foldInOrder(acc []byte, r *reduction, room []byte, part func(rank int, room []byte) ([]byte, error)) error {
	next, err := part(r.first, acc)
	copy(acc, next)
	for rank := 0; rank < c.size && err == nil; rank++ {
		if rank == r.first {
			continue
		}
		if next, err = part(rank, room); err == nil {
			r.fold(acc, next)
		}
	}
	return err
}

// linearReduce is RCCE's: the root combines everything. It works a segment at a time,
// so all members can stage theirs at once and the root never waits for a second piece.
func (c *Comm) linearReduce(dst, src []byte, r *reduction) (err error) {
	segment := max((c.e.core.Spec().MPBSize-c.e.layout.Buffer)/2/r.element, 1) * r.element
	for from := 0; from < len(src) && err == nil; from += segment {
		own := src[from:min(from+segment, len(src))]
		if c.rank != r.root {
			err = c.send(own, r.root)
			continue
		}
		err = c.foldInOrder(dst[from:][:len(own)], r, c.e.borrow(forArrivals, len(own)), func(rank int, room []byte) ([]byte, error) {
			if rank == c.rank {
				return own, nil
			}
			return room, c.recv(room, rank)
		})
	}
	return err
}

// reduceByOwners shares the work out: each member is sent its own part of every vector,
// and combines those. It leaves that part in acc.
func (c *Comm) reduceByOwners(acc []byte, src shares, r *reduction) error {
	arrivals := shares{c.e.borrow(forArrivals, c.size*len(acc)), len(acc)}
	copy(arrivals.part(c.rank), src.part(c.rank))
	// The root is served first. That is how linearReduce starts too, so members that
	// give different lengths, and so choose different algorithms, are still told so.
	err := c.gatherParts(pick(c.rank == r.root, arrivals.part, func(int) []byte { return src.part(r.root) }), r.root)
	if err == nil {
		err = c.rotate(func(to, from int) error {
			return c.swap(pick(to == r.root, nil, src.part(to)), to, pick(c.rank == r.root, nil, arrivals.part(from)), from)
		})
	}
	if err != nil {
		return err
	}
	return c.foldInOrder(acc, r, nil, func(rank int, _ []byte) ([]byte, error) { return arrivals.part(rank), nil })
}

// binomialReduce halves the members that hold a partial result in every round.
// It starts with each member's vector in acc, and leaves the result in the root's.
func (c *Comm) binomialReduce(acc []byte, r *reduction) error {
	n, next := c.size, c.e.borrow(forArrivals, len(acc))
	me := (c.rank - r.root + n) % n
	for d := 1; d < n; d *= 2 {
		if me&d != 0 {
			return c.send(acc, (c.rank-d+n)%n)
		}
		if me+d < n {
			if err := c.recv(next, (c.rank+d)%n); err != nil {
				return err
			}
			r.fold(acc, next)
		}
	}
	return nil
}

// doublingReduce has partners swap partial results at distances 1, 2, 4 and so on,
// which leaves the result in every member's acc. As in the barrier of that name,
// those beyond the largest power of two, m, are represented by a member below it.
func (c *Comm) doublingReduce(acc []byte, r *reduction) error {
	me, m, next := c.rank, 1<<(bits.Len(uint(c.size))-1), c.e.borrow(forArrivals, len(acc))
	if me >= m {
		if err := c.send(acc, me-m); err != nil {
			return err
		}
		return c.recv(acc, me-m)
	}
	if me+m < c.size {
		if err := c.recv(next, me+m); err != nil {
			return err
		}
		r.fold(acc, next)
	}
	for bit := 1; bit < m; bit *= 2 {
		if err := c.swap(acc, me^bit, next, me^bit); err != nil {
			return err
		}
		if me&bit == 0 {
			r.fold(acc, next)
		} else { // the lower rank's first on both sides, or two NaNs could give different bits
			r.fold(next, acc)
			copy(acc, next)
		}
	}
	if me+m < c.size {
		return c.send(acc, me+m)
	}
	return nil
}

// ringReduce passes each part once round the ring, and every member adds its own.
// It starts with each member's vector in acc, and leaves the result in its own part.
func (c *Comm) ringReduce(acc shares, r *reduction) error {
	n := c.size
	for step := 1; step < n; step++ {
		out, in := acc.part((c.rank-step+n)%n), acc.part((c.rank-step-1+n)%n)
		next := c.e.borrow(forArrivals, len(in))
		if err := c.swap(out, (c.rank+1)%n, next, (c.rank+n-1)%n); err != nil {
			return err
		}
		r.fold(in, next)
	}
	return nil
}
