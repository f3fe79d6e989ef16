package comm

import (
	"reflect"

	"github.com/gorcce/gorcce/internal/hw/region"
	"github.com/gorcce/gorcce/internal/lib/plain"
)

// This file is the plain messages whose ends are named by their rank in a communicator.

// SendTo is Send to a rank of a communicator.
func SendTo[T any](c *Comm, buf []T, dest int) error {
	options, err := enterBetween[T](c, "SendTo", dest)
	if err != nil {
		return err
	}
	defer c.e.core.Leave()
	return c.e.Send(region.Bytes(buf), c.WorldRank(dest), options)
}

// RecvFrom is Recv from a rank of a communicator.
func RecvFrom[T any](c *Comm, buf []T, source int) error {
	options, err := enterBetween[T](c, "RecvFrom", source)
	if err != nil {
		return err
	}
	defer c.e.core.Leave()
	_, _, err = c.e.Recv(region.Bytes(buf), c.WorldRank(source), options)
	return err
}

// SendToRecvFrom is SendRecv between ranks of a communicator.
func SendToRecvFrom[T any](c *Comm, out []T, dest int, in []T, source int) error {
	options, err := enterBetween[T](c, "SendToRecvFrom", dest, source)
	if err != nil {
		return err
	}
	defer c.e.core.Leave()
	return c.e.Exchange(region.Bytes(out), c.WorldRank(dest), region.Bytes(in), c.WorldRank(source), options)
}

// enterBetween starts a call with some peers. Unless it fails, the caller must Leave.
func enterBetween[T any](c *Comm, call string, peers ...int) (Options, error) {
	if err := c.enter(call); err != nil {
		return Options{}, err
	}
	err := plain.Check[T](c.e.core)
	for _, rank := range peers {
		if err == nil && rank != NoRank {
			err = c.checkRank(rank)
		}
	}
	if err != nil {
		c.e.core.Leave()
	}
	return Options{Element: reflect.TypeFor[T](), comm: c.number()}, err
}
