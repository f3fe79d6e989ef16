package rcce

import (
	"reflect"

	"github.com/gorcce/gorcce/comm"
	"github.com/gorcce/gorcce/internal/hw/region"
	"github.com/gorcce/gorcce/internal/lib/plain"
)

// NoRank is the neighbour beyond the edge of a grid that does not wrap. Sending
// to it and receiving from it do nothing.
const NoRank = comm.NoRank

// Send blocks until dest has received buf. The two must give the same number of
// bytes. Messages from one UE to another arrive in order, and an empty one
// returns at once and needs no partner.
func Send[T any](ue *UE, buf []T, dest int) error { return send(ue, "Send", buf, dest, false) }

func send[T any](ue *UE, name string, buf []T, dest int, pipelined bool) error {
	ctx, o := ue.ctx(), comm.Options{Element: reflect.TypeFor[T](), Pipelined: pipelined}
	if err := ctx.Enter(name); err != nil {
		return err
	}
	defer ctx.Leave()
	err := plain.CheckType(o.Element)
	if err == nil {
		err = ue.endpoint().Send(region.Bytes(buf), dest, &o)
	}
	return ctx.Explain(err)
}

// Recv blocks until it has filled buf with the next message from source. If buf
// is empty it receives nothing, and returns at once.
func Recv[T any](ue *UE, buf []T, source int) error {
	_, err := recv(ue, "Recv", buf, source, false)
	return err
}

// RecvAny is Recv from whichever UE sends first, and returns its rank.
func RecvAny[T any](ue *UE, buf []T) (source int, err error) {
	return recv(ue, "RecvAny", buf, NoRank, true)
}

func recv[T any](ue *UE, name string, buf []T, source int, anySource bool) (int, error) {
	ctx, o := ue.ctx(), comm.Options{Element: reflect.TypeFor[T](), AnySource: anySource}
	if err := ctx.Enter(name); err != nil {
		return NoRank, err
	}
	defer ctx.Leave()
	from, err := NoRank, plain.CheckType(o.Element)
	if err == nil {
		from, _, err = ue.endpoint().Recv(region.Bytes(buf), source, &o)
	}
	return from, ctx.Explain(err)
}

// RecvTest is Recv if source has started to send, and otherwise returns false at once.
func RecvTest[T any](ue *UE, buf []T, source int) (received bool, err error) {
	err = typed[T](ue, "RecvTest", func() error {
		e, data, options := ue.endpoint(), region.Bytes(buf), &comm.Options{Element: reflect.TypeFor[T]()}
		if len(data) > 0 && source != NoRank {
			if from, err := e.ProbeStaged(source, options); from == NoRank {
				return err
			}
		}
		_, _, err := e.Recv(data, source, options)
		received = err == nil
		return err
	})
	return received, err
}

// SendPipelined is Send on two half buffers, so that the sender fills one while
// the receiver empties the other. That is faster on the chip for messages longer
// than the MPB. Any receive matches it.
func SendPipelined[T any](ue *UE, buf []T, dest int) error {
	return send(ue, "SendPipelined", buf, dest, true)
}

// RecvPipelined is the partner of SendPipelined. It matches any send, since a
// receiver follows whatever its sender has chosen.
func RecvPipelined[T any](ue *UE, buf []T, source int) error {
	_, err := recv(ue, "RecvPipelined", buf, source, false)
	return err
}

// SendRecv sends out to dest while it receives in from source, so a ring or a
// halo exchange needs no even and odd order. The buffers may be the same.
func SendRecv[T any](ue *UE, out []T, dest int, in []T, source int) error {
	return typed[T](ue, "SendRecv", func() error {
		return ue.endpoint().SendRecv(region.Bytes(out), dest, region.Bytes(in), source, &comm.Options{Element: reflect.TypeFor[T]()})
	})
}

// SendTo is Send to a rank of a communicator.
func SendTo[T any](c *Comm, buf []T, dest int) error {
	return between[T](c, "SendTo", dest, NoRank, func(e *comm.Endpoint, o comm.Options) error {
		return e.Send(region.Bytes(buf), c.WorldRank(dest), &o)
	})
}

// RecvFrom is Recv from a rank of a communicator.
func RecvFrom[T any](c *Comm, buf []T, source int) error {
	return between[T](c, "RecvFrom", NoRank, source, func(e *comm.Endpoint, o comm.Options) error {
		_, _, err := e.Recv(region.Bytes(buf), c.WorldRank(source), &o)
		return err
	})
}

// SendToRecvFrom is SendRecv between ranks of a communicator, such as those from a Cart's Shift.
func SendToRecvFrom[T any](c *Comm, out []T, dest int, in []T, source int) error {
	return between[T](c, "SendToRecvFrom", dest, source, func(e *comm.Endpoint, o comm.Options) error {
		return e.SendRecv(region.Bytes(out), c.WorldRank(dest), region.Bytes(in), c.WorldRank(source), &o)
	})
}

// between is do for a message whose ends are named by their rank in a communicator.
func between[T any](c *Comm, name string, dest, source int, body func(*comm.Endpoint, comm.Options) error) error {
	return c.do(name, func() error {
		err := plain.Check[T]()
		for _, rank := range [...]int{dest, source} {
			if err == nil && rank != NoRank {
				err = c.base().CheckRank(rank)
			}
		}
		if err != nil {
			return err
		}
		return body(c.base().Endpoint(), comm.Options{Element: reflect.TypeFor[T](), Comm: c.base().Number()})
	})
}

// Probe reports whether source has a message for which no receive is open. It
// does not wait.
func (ue *UE) Probe(source int) (bool, error) {
	from, err := ue.probe("Probe", source, false, false)
	return from != NoRank, err
}

// ProbeAny returns a UE that has a message for which no receive is open, or
// NoRank. It does not wait.
func (ue *UE) ProbeAny() (source int, err error) { return ue.probe("ProbeAny", NoRank, true, false) }

// WaitMessage is ProbeAny, but waits until there is a message.
func (ue *UE) WaitMessage() (source int, err error) {
	return ue.probe("WaitMessage", NoRank, true, true)
}

func (ue *UE) probe(name string, source int, anySource, block bool) (int, error) {
	from := NoRank
	err := ue.do(name, func() (err error) {
		from, err = ue.endpoint().Probe(source, &comm.Options{AnySource: anySource}, block)
		return err
	})
	return from, err
}
