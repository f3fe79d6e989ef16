package rcce

import "github.com/gorcce/gorcce/comm"

// The wildcards of a tagged receive.
const (
	AnySource = comm.AnySource
	AnyTag    = comm.AnyTag
)

// Envelope describes a tagged message: its Source, which is a rank in the
// communicator, its Tag, and its length in Bytes.
type Envelope = comm.Envelope

// SendTag blocks until dest, a rank in c, has received buf. An empty buf is a message
// too. Tags run from 0 to 2147483647.
//
// Only a tagged receive on the same communicator takes it. Tagged and plain messages
// never match each other, and either may overtake the other.
func SendTag[T any](c *Comm, buf []T, dest, tag int) error { return comm.SendTag(c, buf, dest, tag) }

// RecvTag blocks until it has received a message from source with a tag, either of
// which may be a wildcard. Of one sender's messages that match, it takes the first.
//
// buf may be longer than the message. If it is shorter, the message is dropped, and
// the error is ErrLength.
func RecvTag[T any](c *Comm, buf []T, source, tag int) (Envelope, error) {
	return comm.RecvTag(c, buf, source, tag)
}

// RecvNew is RecvTag into a new slice, which is as long as the message.
func RecvNew[T any](c *Comm, source, tag int) ([]T, Envelope, error) {
	return comm.RecvNew[T](c, source, tag)
}

// IsendTag starts a SendTag and returns at once. buf must not change until the request is over.
func IsendTag[T any](c *Comm, buf []T, dest, tag int) (*Request, error) {
	return comm.IsendTag(c, buf, dest, tag)
}

// IrecvTag starts a RecvTag and returns at once. A message goes to the oldest open
// receive that it matches, whose Envelope then describes it.
func IrecvTag[T any](c *Comm, buf []T, source, tag int) (*Request, error) {
	return comm.IrecvTag(c, buf, source, tag)
}
