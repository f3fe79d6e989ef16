package pipe

import (
	"errors"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

var peekPipe = windows.NewLazySystemDLL("kernel32.dll").NewProc("PeekNamedPipe")

// Open returns a pipe that children do not inherit by accident.
func Open() (reader, writer End, err error) {
	var r, w windows.Handle
	if err := windows.CreatePipe(&r, &w, nil, 1<<20); err != nil {
		return None, None, err
	}
	return End(r), End(w), nil
}

func (e End) close() { _ = windows.CloseHandle(windows.Handle(e)) } // a pipe has nothing to flush

func (e End) peek() (holding, dry bool) {
	var bytes uint32
	ok, _, _ := syscall.SyscallN(peekPipe.Addr(), uintptr(e), 0, 0, 0, uintptr(unsafe.Pointer(&bytes)), 0)
	return bytes > 0, ok == 0
}

// Take reads what the pipe holds, without waiting. It is dry if it is empty and
// all writers have closed it.
func (e End) Take(buffer []byte) (n int, dry bool) {
	if holding, dry := e.peek(); !holding {
		return 0, dry
	}
	n, err := windows.Read(windows.Handle(e), buffer)
	return n, err != nil
}

// Holding reports whether either of two reading ends has something to take.
func Holding(a, b End) bool {
	first, _ := a.peek()
	second, _ := b.peek()
	return first || second
}

// Unread reports whether a write has failed because the reader has left.
func Unread(err error) bool {
	return errors.Is(err, windows.ERROR_NO_DATA) || errors.Is(err, windows.ERROR_BROKEN_PIPE) || errors.Is(err, windows.ERROR_PIPE_NOT_CONNECTED)
}

// Poller waits for pipes. One goroutine waits, and any may wake it. Windows cannot
// wait for a pipe without reading it, so this looks again and again, less and less often.
type Poller struct {
	wakeups chan struct{}
	pause   time.Duration
}

// NewPoller returns a poller, which must be closed.
func NewPoller() (*Poller, error) { return &Poller{wakeups: make(chan struct{}, 1)}, nil }

// Wake ends the present Wait, or else the next.
func (p *Poller) Wake() {
	select {
	case p.wakeups <- struct{}{}:
	default:
	}
}

// Wait calls ready with the index of each reading end that holds something or is
// dry. If none does, it pauses for at most 25 ms, which is sooner than any caller asks.
func (p *Poller) Wait(ends []End, _ int, ready func(i int)) {
	p.pause = min(2*p.pause+100*time.Microsecond, 25*time.Millisecond)
	for i, e := range ends {
		if holding, dry := e.peek(); holding || dry {
			p.pause = 0
			ready(i)
		}
	}
	select {
	case <-p.wakeups:
	case <-time.After(p.pause):
	}
}

// Close frees the poller.
func (p *Poller) Close() {}
