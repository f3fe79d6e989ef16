package rcce

import (
	"reflect"

	"github.com/gorcce/gorcce/comm"
	"github.com/gorcce/gorcce/internal/hw/region"
	"github.com/gorcce/gorcce/internal/lib/plain"
)

// Request is a send or a receive that is under way: see [Isend]. Its buffer belongs
// to the library until Wait or Test has said that it is over. Its methods are:
//
//	Wait() error                    blocks until it is over, and returns its error
//	Test() (done bool, err error)   the same without blocking
//	Cancel() bool                   withdraws it if nothing has moved yet, and reports whether it could
//	Restart() error                 opens it once more, with the same buffer and peer
//	Peer() int                      the rank at the other end, or NoRank while a wildcard has none
//	Len() int                       the message's length in bytes
//	Envelope() Envelope             the source, tag and length of a tagged message
type Request = comm.Request

// NoRank is the neighbour beyond the edge of a grid that does not wrap. Sending
// to it and receiving from it do nothing.
const NoRank = comm.NoRank

// enter starts a call on elements of type T. Unless it fails, the caller must Leave.
func enter[T any](ue *UE, call string) error {
	if err := ue.core().Enter(call); err != nil {
		return err
	}
	err := plain.Check[T](ue.core())
	if err != nil {
		ue.core().Leave()
	}
	return err
}

func send[T any](ue *UE, call string, buf []T, dest int, pipelined bool) error {
	if err := enter[T](ue, call); err != nil {
		return err
	}
	defer ue.core().Leave()
	return ue.endpoint().SendWith(region.Bytes(buf), dest, &comm.Options{Element: reflect.TypeFor[T](), Pipelined: pipelined})
}

func recv[T any](ue *UE, call string, buf []T, source int, anySource bool) (int, error) {
	if err := enter[T](ue, call); err != nil {
		return NoRank, err
	}
	defer ue.core().Leave()
	from, _, err := ue.endpoint().RecvWith(region.Bytes(buf), source, &comm.Options{Element: reflect.TypeFor[T](), AnySource: anySource})
	return from, err
}

// Send blocks until dest has received buf. The two must give the same number of
// bytes. Messages from one UE to another arrive in order, and an empty one
// returns at once and needs no partner.
func Send[T any](ue *UE, buf []T, dest int) error { return send(ue, "Send", buf, dest, false) }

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

// RecvTest is Recv if source has started to send, and otherwise returns false at once.
func RecvTest[T any](ue *UE, buf []T, source int) (bool, error) {
	if err := enter[T](ue, "RecvTest"); err != nil {
		return false, err
	}
	defer ue.core().Leave()
	return ue.endpoint().RecvTest(region.Bytes(buf), source, comm.Options{Element: reflect.TypeFor[T]()})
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
	if err := enter[T](ue, "SendRecv"); err != nil {
		return err
	}
	defer ue.core().Leave()
	return ue.endpoint().Exchange(region.Bytes(out), dest, region.Bytes(in), source, comm.Options{Element: reflect.TypeFor[T]()})
}

// SendTo is Send to a rank of a communicator.
func SendTo[T any](c *Comm, buf []T, dest int) error { return comm.SendTo(c, buf, dest) }

// RecvFrom is Recv from a rank of a communicator.
func RecvFrom[T any](c *Comm, buf []T, source int) error { return comm.RecvFrom(c, buf, source) }

// SendToRecvFrom is SendRecv between ranks of a communicator, such as those from a Cart's Shift.
func SendToRecvFrom[T any](c *Comm, out []T, dest int, in []T, source int) error {
	return comm.SendToRecvFrom(c, out, dest, in, source)
}

// Isend starts a send and returns at once. buf must not change until the request
// is over. It matches Recv and Irecv alike, and dest may be the UE itself.
func Isend[T any](ue *UE, buf []T, dest int) (*Request, error) {
	if err := enter[T](ue, "Isend"); err != nil {
		return nil, err
	}
	defer ue.core().Leave()
	return ue.endpoint().Isend(region.Bytes(buf), dest, comm.Options{Element: reflect.TypeFor[T]()})
}

// Irecv starts a receive and returns at once. buf must not be used until the
// request is over.
func Irecv[T any](ue *UE, buf []T, source int) (*Request, error) {
	return irecv(ue, "Irecv", buf, source, comm.Options{})
}

// IrecvAny is Irecv from whichever UE sends first. A receive that names the
// sender is served before it.
func IrecvAny[T any](ue *UE, buf []T) (*Request, error) {
	return irecv(ue, "IrecvAny", buf, NoRank, comm.Options{AnySource: true})
}

func irecv[T any](ue *UE, call string, buf []T, source int, options comm.Options) (*Request, error) {
	if err := enter[T](ue, call); err != nil {
		return nil, err
	}
	defer ue.core().Leave()
	options.Element = reflect.TypeFor[T]()
	return ue.endpoint().Irecv(region.Bytes(buf), source, options)
}

// WaitAll waits for every request that is not nil, and returns the first error.
func WaitAll(requests ...*Request) error { return comm.WaitAll(requests...) }

// WaitAny waits until one of the requests is over, and returns its index and
// error. Of several, it takes the one that ended first. It passes over those that are
// nil or already known to be over, and returns -1 if that leaves none.
func WaitAny(requests ...*Request) (int, error) { return comm.WaitAny(requests...) }

// Probe reports whether source has a message for which no receive is open. It
// does not wait.
func (ue *UE) Probe(source int) (bool, error) {
	from, err := ue.probe("Probe", source, comm.Options{}, false)
	return from != NoRank, err
}

// ProbeAny returns a UE that has a message for which no receive is open, or
// NoRank. It does not wait.
func (ue *UE) ProbeAny() (source int, err error) {
	return ue.probe("ProbeAny", NoRank, comm.Options{AnySource: true}, false)
}

// WaitMessage is ProbeAny, but waits until there is a message.
func (ue *UE) WaitMessage() (source int, err error) {
	return ue.probe("WaitMessage", NoRank, comm.Options{AnySource: true}, true)
}

func (ue *UE) probe(call string, source int, options comm.Options, block bool) (int, error) {
	from := NoRank
	err := ue.do(call, func() (err error) {
		from, _, err = ue.endpoint().Probe(source, options, block)
		return err
	})
	return from, err
}
