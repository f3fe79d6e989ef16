package event

// The kinds that say which of the program's buffers an operation uses. They are for the checker alone.
const (
	// Borrow says that Size bytes at the host's address Addr are read, or written if Value
	// is 1: by request Count until it gives them back, or if that is 0 by the present call.
	Borrow Kind = iota + 112
	// GiveBack ends the use of its memory by request Count.
	GiveBack
	// Moving says that the Send or Receive with a type that follows is that of request Addr.
	Moving
)
