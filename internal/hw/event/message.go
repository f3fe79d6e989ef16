package event

// This file has the events of messages, requests and collectives.

// Label is what one end says of a message of the program's. Any field may be 0, for unknown.
type Label struct {
	Element   Text   // the name of the element type
	Signature Text   // that type's plain.Signature, under the checker
	Comm      uint32 // the communicator that was named
}

// Send starts a message to Peer. Messages of one pair and one Library setting
// are received in order.
type Send struct {
	Size    int64
	Request int64 // the number of the request that it belongs to, or 0
	Peer    int32
	Label   Label
	Library bool // it is a collective's message, or with Size 0 a barrier's signal
}

// Receive completes a message from Peer. Its other fields are those of Send.
type Receive struct {
	Size    int64
	Wanted  int64 // the length that the receiver asked for, or 0
	Request int64
	Peer    int32
	Label   Label
	Library bool
}

// TaggedSend starts a tagged message to Peer, when its call is made. Such
// messages may be received out of order, so both ends give the same Serial.
type TaggedSend struct {
	Size    int64
	Request int64 // its own, or that of the nonblocking collective that it is a part of
	Peer    int32
	Label   Label
	Tag     int32
	Serial  uint32 // the sender's number for it
}

// TaggedReceive completes a tagged message from Peer.
type TaggedReceive struct {
	Size    int64
	Room    int64 // in the receiver's buffer
	Request int64
	Peer    int32
	Label   Label
	Tag     int32
	Serial  uint32
}

// RequestOpen starts a nonblocking send or receive.
type RequestOpen struct {
	Request int64 // its number, which is never 0
	Size    int64
	Peer    int32 // or -1 for anyone
	Tag     int32 // if Tagged; negative for any tag
	Sends   bool
	Tagged  bool

	Collective bool // it is neither a send nor a receive
}

// RequestClose says that the program has learnt that a request is over.
type RequestClose struct {
	Request   int64
	Changed   bool // under the checker: the program has written to the buffer meanwhile
	Cancelled bool
}

// Borrow tells the checker that an operation uses one of the program's buffers.
type Borrow struct {
	Address, Size int64 // in the host's memory
	Request       int64 // which uses it until its GiveBack, or 0 for the present call
	Writes        bool
}

// BufferAccess is a load of the program's own from the buffer of an open receive, or a store to that of any open request.
type BufferAccess struct {
	Address, Size int64
	Writes        bool
}

// GiveBack ends a request's use of its buffers.
type GiveBack struct{ Request int64 }

// Collective starts the UE's part in a collective call.
type Collective struct {
	Comm    int64 // the communicator's identity
	Size    int64 // the bytes that all must agree on
	Name    Text
	Detail  Text // the element type and the operation
	Members int32
	Root    int32 // or -1
	Label   Label // of its data, where members may give different types
}

// Algorithm says how a communicator runs a collective.
type Algorithm struct {
	Collective Text // such as "barrier"
	Name       Text
	Members    int32
	NativeOnly bool // it does not run this one, but would on the native clock
}

// Communicator says which one the present call of an MPI program is on.
type Communicator struct {
	Number uint32 // as in a Label
	Name   Text
}
