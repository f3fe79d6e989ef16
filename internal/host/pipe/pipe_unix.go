//go:build unix

package pipe

import (
	"errors"
	"syscall"

	"golang.org/x/sys/unix"
)

// Open returns a pipe that children do not inherit by accident.
func Open() (reader, writer End, err error) {
	var ends [2]int
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	if err := unix.Pipe(ends[:]); err != nil {
		return None, None, err
	}
	unix.CloseOnExec(ends[0])
	unix.CloseOnExec(ends[1])
	return End(ends[0]), End(ends[1]), unix.SetNonblock(ends[0], true)
}

func (e End) close() { _ = unix.Close(int(e)) } // a pipe has nothing to flush

// Take reads what the pipe holds, without waiting. It is dry if it is empty and
// all writers have closed it.
func (e End) Take(buffer []byte) (n int, dry bool) {
	for {
		if n, err := unix.Read(int(e), buffer); !errors.Is(err, unix.EINTR) {
			return max(n, 0), n <= 0 && !errors.Is(err, unix.EAGAIN)
		}
	}
}

// Holding reports whether either of two reading ends has something to take.
func Holding(a, b End) bool {
	polled := [2]unix.PollFd{{Fd: int32(a), Events: unix.POLLIN}, {Fd: int32(b), Events: unix.POLLIN}}
	for {
		if _, err := unix.Poll(polled[:], 0); !errors.Is(err, unix.EINTR) {
			return err == nil && (holds(polled[0]) || holds(polled[1]))
		}
	}
}

// holds does not trust POLLIN alone, which macOS also sets for a dry pipe.
func holds(polled unix.PollFd) bool {
	if polled.Revents&unix.POLLIN == 0 {
		return false
	}
	bytes, err := unix.IoctlGetInt(int(polled.Fd), fionread)
	return err == nil && bytes > 0
}

// Unread reports whether a write has failed because the reader has left.
func Unread(err error) bool { return errors.Is(err, unix.EPIPE) }

// Poller waits for pipes. One goroutine waits, and any may wake it.
type Poller struct {
	wakeups, waker End
	polled         []unix.PollFd
}

// NewPoller returns a poller, which must be closed.
func NewPoller() (p *Poller, err error) {
	p = new(Poller)
	if p.wakeups, p.waker, err = Open(); err != nil {
		return nil, err
	}
	return p, unix.SetNonblock(int(p.waker), true)
}

// Wake ends the present Wait, or else the next.
func (p *Poller) Wake() { _, _ = unix.Write(int(p.waker), []byte{0}) } // if full, it is awake

// Wait waits for some milliseconds, or without limit if they are negative, but
// only until it is woken or some of the reading ends hold something or are dry. It
// calls ready with the index of each of those.
func (p *Poller) Wait(ends []End, milliseconds int, ready func(i int)) {
	p.polled = append(p.polled[:0], unix.PollFd{Fd: int32(p.wakeups), Events: unix.POLLIN})
	for _, e := range ends {
		p.polled = append(p.polled, unix.PollFd{Fd: int32(e), Events: unix.POLLIN})
	}
	if _, err := unix.Poll(p.polled, milliseconds); err != nil {
		return // a signal came
	}
	if p.polled[0].Revents != 0 {
		var wakeups [256]byte
		p.wakeups.Take(wakeups[:])
	}
	for i := range ends {
		if p.polled[1+i].Revents != 0 {
			ready(i)
		}
	}
}

// Close frees the poller.
func (p *Poller) Close() {
	p.wakeups.Close()
	p.waker.Close()
}
