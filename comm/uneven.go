package comm

import (
	"reflect"
	"slices"

	"github.com/gorcce/gorcce/internal/hw/region"
)

// In these collectives the parts may have any lengths. Whoever gets one is first
// sent its length, and what a call returns is new memory.

// Gatherv returns every member's part, by rank, to the root, and nil to the others.
func Gatherv[T any](c *Comm, mine []T, root int) ([][]T, error) {
	if err := beginUneven[T](c, kindGatherv, root); err != nil {
		return nil, err
	}
	defer c.e.core.Leave()
	if borrow(c, nil, mine); c.rank != root {
		return nil, sendPart(c, mine, root)
	}
	parts := make([][]T, c.size)
	parts[root] = clone(mine)
	err := c.eachOther(func(rank int) (err error) {
		parts[rank], err = recvPart[T](c, rank)
		return err
	})
	return pick(err == nil, parts, nil), err
}

// Scatterv returns part i of the root's parts to member i. Only the root uses parts.
func Scatterv[T any](c *Comm, parts [][]T, root int) ([]T, error) {
	if err := beginUneven[T](c, kindScatterv, root); err != nil {
		return nil, err
	}
	defer c.e.core.Leave()
	if c.rank != root {
		return recvPart[T](c, root)
	}
	if err := c.checkLength("parts, one for each member,", len(parts), c.size); err != nil {
		return nil, err
	}
	borrow(c, nil, parts...)
	if err := c.eachOther(func(rank int) error { return sendPart(c, parts[rank], rank) }); err != nil {
		return nil, err
	}
	return clone(parts[root]), nil
}

// Allgatherv returns every member's part, by rank, to every member.
func Allgatherv[T any](c *Comm, mine []T) ([][]T, error) {
	if err := beginUneven[T](c, kindAllgatherv, noRoot); err != nil {
		return nil, err
	}
	defer c.e.core.Leave()
	borrow(c, nil, mine)
	lengths, total := make([]int, c.size), 0
	if err := c.allgather(region.Bytes(lengths), region.BytesOf(new(len(mine)))); err != nil {
		return nil, err
	}
	for _, n := range lengths {
		total += n
	}
	whole, parts := make([]T, total), make([][]T, c.size)
	for rank, rest := 0, whole; rank < c.size; rank++ {
		parts[rank], rest = slices.Clip(rest[:lengths[rank]]), rest[lengths[rank]:]
	}
	copy(parts[c.rank], mine)
	err := c.gatherParts(func(rank int) []byte { return region.Bytes(parts[rank]) }, 0)
	if err == nil {
		err = c.broadcast(region.Bytes(whole), 0)
	}
	return pick(err == nil, parts, nil), err
}

// Alltoallv sends part j of member i's parts to member j, which gets it as part i.
func Alltoallv[T any](c *Comm, parts [][]T) ([][]T, error) {
	if err := beginUneven[T](c, kindAlltoallv, noRoot); err != nil {
		return nil, err
	}
	defer c.e.core.Leave()
	if err := c.checkLength("parts, one for each member,", len(parts), c.size); err != nil {
		return nil, err
	}
	borrow(c, nil, parts...)
	got := make([][]T, c.size)
	got[c.rank] = clone(parts[c.rank])
	var lengths struct{ out, in int }
	err := c.rotate(func(to, from int) error {
		lengths.out = len(parts[to])
		if err := c.swap(region.BytesOf(&lengths.out), to, region.BytesOf(&lengths.in), from); err != nil {
			return err
		}
		got[from] = make([]T, lengths.in)
		return c.swap(region.Bytes(parts[to]), to, region.Bytes(got[from]), from)
	})
	return pick(err == nil, got, nil), err
}

func beginUneven[T any](c *Comm, k kind, root int) error {
	return c.begin(&call{kind: k, root: root, element: reflect.TypeFor[T]()})
}

func sendPart[T any](c *Comm, part []T, to int) error {
	if err := c.send(region.BytesOf(new(len(part))), to); err != nil {
		return err
	}
	return c.send(region.Bytes(part), to)
}

func recvPart[T any](c *Comm, from int) ([]T, error) {
	var length int
	if err := c.recv(region.BytesOf(&length), from); err != nil {
		return nil, err
	}
	part := make([]T, length)
	return part, c.recv(region.Bytes(part), from)
}

// clone returns a copy that, like a part that has been received, is never nil.
func clone[T any](part []T) []T { return append([]T{}, part...) }
