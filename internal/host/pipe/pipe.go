// Package pipe lets one goroutine read the output of many processes, and choose
// whose to read. What it leaves unread stays in the pipe, where the writer sees it.
package pipe

// End is one end of a pipe: a descriptor, or on Windows a handle.
type End uintptr

// None is an end that is closed, or was never open.
const None = ^End(0)

// Close closes the end, unless it is None.
func (e *End) Close() {
	if *e != None {
		e.close()
		*e = None
	}
}
