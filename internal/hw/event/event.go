// Package event is what the layers tell the checker, the trace and the report.
//
// UEs append events to one Log in the region, and whoever supervises the run
// reads them. A write is logged before it can be seen and a read after it is
// made, so the log's order never puts an effect before its cause.
package event

// Kind says what happened, and so what an Event's fields mean.
type Kind uint8

// The kinds. Fields that a line does not name are zero.
const (
	// Enter starts a call that the program made: Text is its name.
	Enter Kind = iota + 1
	// Leave ends that call. Value is 1 if it was a poll that found nothing.
	Leave
	// Exit says that the UE's function has returned or finalized.
	Exit
	// WaitBegin says that the UE can go no further for now. Peer is whom it waits for, or -1.
	// Mask, Addr and Value are the Kind, Place and Value of its Goal.
	WaitBegin
	// WaitEnd ends that wait. If Value is not 0, a plain store of Peer's at that time has ended it.
	WaitEnd
	// Compute ends Value declared cycles, which took Size picoseconds.
	Compute

	// Put writes Size bytes at Addr in Peer's MPB. Value is 1 for a piece that is kept
	// apart from the program's bytes.
	Put
	// Get reads Size bytes at Addr in Peer's MPB.
	Get
	// FlagWrite sets the bits in Mask of the byte at Addr in Peer's MPB to Value.
	FlagWrite
	// FlagSeen says that the UE acts on those bits, which read as Value.
	FlagSeen
	// Alloc takes Size bytes at Addr of the UE's MPB for the program.
	Alloc
	// Free gives back Size bytes at Addr.
	Free
	// FlagAlloc takes the bits in Mask of the byte at Addr as a flag.
	FlagAlloc
	// FlagFree gives back that flag.
	FlagFree
	// Buffer says that the transfer buffer is now Size bytes at Addr.
	Buffer
	// Lock takes Peer's test-and-set register.
	Lock
	// Unlock frees Peer's register. Value is the rank that held it, or -1.
	Unlock

	// Send starts a message of Size bytes to Peer. Messages of one pair and one
	// Library setting are received in order. Library marks a collective's
	// message, or with Size 0 a barrier's signal. Of the program's, Text is the element
	// type if that is known, Detail its plain.Signature under the checker, and Addr the
	// communicator that was named, or 0.
	Send
	// Receive completes a message of Size bytes from Peer. Value, unless 0, is the
	// length that the receiver asked for.
	Receive
	// Collective starts the collective named Text, on the communicator whose
	// identity is Addr and which has Count members. Peer is the root or -1, Size
	// the bytes that all must agree on, Detail the element type and operation.
	Collective
	// RequestOpen starts request number Addr, for Size bytes to or from Peer.
	// Text is "send" or "receive". Under the checker Value is a checksum of the buffer.
	RequestOpen
	// RequestClose says that the program has learnt that request Addr is over.
	// Under the checker Value is 1 if the program changed the buffer meanwhile.
	RequestClose

	// OffChipWrite writes Size bytes of Peer's off-chip memory, at the address
	// Addr that all UEs share. A Queue other than 0 makes the access asynchronous:
	// ordered before later Releases on that queue, and before the UE's own later
	// steps only by a Drain. Value is 1 if the access is only noted, and moves nothing.
	OffChipWrite
	// OffChipRead is the same for a read.
	OffChipRead
	// Release changes the synchronising word at Addr of Peer's off-chip memory to Value.
	Release
	// Acquire says that the UE acts on that word, which read as Value.
	Acquire
	// Drain completes the UE's accesses on Queue.
	Drain
	// Flush writes back and invalidates the UE's cached shared memory.
	Flush

	// Frequency sets voltage domain Addr to Value MHz at Size millivolts.
	Frequency
	// Misuse is a bug that a layer noticed itself, for the checker to report:
	// Text is its kind, and Detail the explanation. Value is 1 for a mere warning.
	// With Count 1 it is suspicion number Addr, which one with Count -1 withdraws.
	Misuse

	// Discard says that Size bytes of off-chip memory at Addr are gone for good.
	Discard
	// Fetch caches Size bytes at offset Addr of non-coherent shared memory.
	Fetch
	// WriteBack is the part of a flush that stores Size changed bytes at offset Addr,
	// in whole lines. Value is 1 if another UE has changed them since they were cached.
	WriteBack
	// Unflushed is the same for lines that a UE leaves changed at its end.
	Unflushed

	// Start says that the host has got a UE going. On the virtual clock all start
	// at 0, and there is no such event.
	Start
	// Algorithm says that a communicator of Count members runs its Text, such as
	// "barrier", as Detail. With Value 1 it does not, but would on the native clock.
	Algorithm
	// TimerStart begins a part of the program that is to be timed.
	TimerStart
	// TimerStop ends it.
	TimerStop
)

// Tagged is the Queue of a Send, Receive or RequestOpen of a tagged message, whose tag
// is Count. It is sent when its call is made, and may be received out of order, so
// both ends give the sender's Serial for it. Value is the room in the receiver's buffer.
const Tagged = 1

// Event is one thing that one UE did.
type Event struct {
	Time              int64 // picoseconds since the run began, virtual or native
	Addr, Size, Value int64
	UE, Peer, Count   int32
	Site              Text // "file:line" of the program's call
	Text, Detail      Text
	Serial            uint32
	Kind              Kind
	Mask, Queue       uint8
	Thread            uint8 // 0, unless the call overlaps those of other threads of the UE
	Library           bool  // made by the library for its own protocols
}

// Consumer is given every event of a run, in order, on one goroutine.
type Consumer interface {
	// Consume must not keep e. It may look texts up until the chip is closed.
	Consume(e *Event, texts *Texts)
}
