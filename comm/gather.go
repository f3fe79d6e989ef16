package comm

import "github.com/gorcce/gorcce/internal/hw/region"

// Gather puts every member's src in the root's dst, in rank order. Only the root uses dst.
func Gather[T any](c *Comm, dst, src []T, root int) error {
	if err := beginOn(c, kindGather, src, root, 0); err != nil {
		return err
	}
	defer c.e.core.Leave()
	if c.rank == root {
		if err := c.checkLength("dst", len(dst), c.size*len(src)); err != nil {
			return err
		}
	}
	borrow(c, pick(c.rank == root, dst, nil), src)
	return c.gather(region.Bytes(dst), region.Bytes(src), root)
}

// Scatter gives every member its part of the root's src. Only the root uses src.
func Scatter[T any](c *Comm, dst, src []T, root int) error {
	if err := beginOn(c, kindScatter, dst, root, 0); err != nil {
		return err
	}
	defer c.e.core.Leave()
	if c.rank == root {
		if err := c.checkLength("src", len(src), c.size*len(dst)); err != nil {
			return err
		}
	}
	borrow(c, dst, pick(c.rank == root, src, nil))
	return c.scatter(region.Bytes(dst), region.Bytes(src), root)
}

// Allgather puts every member's src in every member's dst, in rank order.
func Allgather[T any](c *Comm, dst, src []T) error {
	if err := beginOn(c, kindAllgather, src, noRoot, 0); err != nil {
		return err
	}
	defer c.e.core.Leave()
	if err := c.checkLength("dst", len(dst), c.size*len(src)); err != nil {
		return err
	}
	borrow(c, dst, src)
	return c.allgather(region.Bytes(dst), region.Bytes(src))
}

// Alltoall sends part j of member i's src to part i of member j's dst.
func Alltoall[T any](c *Comm, dst, src []T) error {
	if err := beginOn(c, kindAlltoall, src, noRoot, 0); err != nil {
		return err
	}
	defer c.e.core.Leave()
	if err := c.checkLength("src, a part for each member,", len(src), (len(src)+c.size-1)/c.size*c.size); err != nil {
		return err
	}
	if err := c.checkLength("dst", len(dst), len(src)); err != nil {
		return err
	}
	borrow(c, dst, src)
	return c.alltoall(region.Bytes(dst), region.Bytes(src))
}

// part returns a member's equal share of whole.
func (c *Comm) part(whole []byte, rank int) []byte {
	size := len(whole) / c.size
	return whole[rank*size:][:size]
}

func (c *Comm) gather(dst, src []byte, root int) error {
	if c.rank != root {
		return c.send(src, root)
	}
	copy(c.part(dst, root), src) // first, in case src lies in dst
	return c.gatherParts(func(rank int) []byte { return c.part(dst, rank) }, root)
}

// gatherParts has each member send its own part to the root, which receives it in the same place.
func (c *Comm) gatherParts(part func(rank int) []byte, root int) error {
	if c.rank != root {
		return c.send(part(c.rank), root)
	}
	return c.eachOther(func(rank int) error { return c.recv(part(rank), rank) })
}

func (c *Comm) scatter(dst, src []byte, root int) error {
	if len(dst) == 0 {
		return nil
	}
	if c.rank != root {
		return c.recv(dst, root)
	}
	if err := c.eachOther(func(rank int) error { return c.send(c.part(src, rank), rank) }); err != nil {
		return err
	}
	copy(dst, c.part(src, root)) // last, in case dst lies in src
	return nil
}

func (c *Comm) allgather(dst, src []byte) error {
	if err := c.gather(dst, src, 0); err != nil {
		return err
	}
	return c.broadcast(dst, 0)
}

func (c *Comm) alltoall(dst, src []byte) error {
	src = c.e.detach(src, dst)
	copy(c.part(dst, c.rank), c.part(src, c.rank))
	return c.rotate(func(to, from int) error { return c.swap(c.part(src, to), to, c.part(dst, from), from) })
}

// rotate pairs every member with every other. In round d each has the member d ahead
// to send to, and the one d behind to receive from, so no MPB has two readers.
func (c *Comm) rotate(round func(to, from int) error) (err error) {
	for d := 1; d < c.size && err == nil; d++ {
		err = round((c.rank+d)%c.size, (c.rank-d+c.size)%c.size)
	}
	return err
}
