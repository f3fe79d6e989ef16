package inherit

import "os"

// EnvLink gives the descriptor of a child's end of its Link.
const EnvLink = "RCCE_LINK_FD"

// Link lets one child make several runs, one after another. Only Linux has links.
//
//	rccerun                            child
//	  starts it with the first run
//	  AwaitEnd             <------       End: the run is over
//	  Begin                ------>       Next: the next run's chip, stdout and stderr
//
// After any run the child may exit instead, as one without a link does.
type Link struct{ socket *os.File }

// AwaitEnd returns when the child's run is over, and reports whether it waits for another.
func (l *Link) AwaitEnd() bool {
	_, err := l.socket.Read(make([]byte, 1))
	return err == nil
}

// Close closes this end.
func (l *Link) Close() { _ = l.socket.Close() } // a socket has nothing to flush
