package inherit

import (
	"errors"
	"io"
	"os"
	"strconv"

	"golang.org/x/sys/unix"

	"github.com/gorcce/gorcce/internal/host/pipe"
)

// NewLink returns rccerun's end of a link, and the end for a child to inherit.
func NewLink() (near *Link, far *os.File, err error) {
	ends, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_SEQPACKET|unix.SOCK_CLOEXEC|unix.SOCK_NONBLOCK, 0)
	if err != nil {
		return nil, nil, err
	}
	return &Link{os.NewFile(uintptr(ends[0]), "link")}, os.NewFile(uintptr(ends[1]), "link"), nil
}

// Begin gives the child the files of its next run. It fails if the child is gone.
func (l *Link) Begin(chip *os.File, stdout, stderr pipe.End) error {
	rights := unix.UnixRights(int(chip.Fd()), int(stdout), int(stderr))
	return unix.Sendmsg(int(l.socket.Fd()), []byte{0}, rights, nil, unix.MSG_NOSIGNAL)
}

// TakeLink returns the child's end, or nil if rccerun has no further run for this process.
func TakeLink() *Link {
	fd, err := strconv.Atoi(os.Getenv(EnvLink))
	if err != nil || os.Unsetenv(EnvLink) != nil {
		return nil
	}
	return &Link{os.NewFile(uintptr(fd), "link")}
}

// End ends the child's output, and tells rccerun that its run is over. It returns io.EOF if rccerun is gone.
func (l *Link) End() error {
	if err := errors.Join(unix.Dup3(0, 1, 0), unix.Dup3(0, 2, 0)); err != nil { // stdin is /dev/null
		return err
	}
	if _, err := l.socket.Write([]byte{0}); err != nil {
		return io.EOF
	}
	return nil
}

// Next waits for another run. It returns that run's chip, with its stdout and stderr in place, or io.EOF.
func (l *Link) Next() (chip *os.File, err error) {
	fds := l.receive()
	if len(fds) != 3 {
		return nil, io.EOF
	}
	return os.NewFile(uintptr(fds[0]), "chip"), errors.Join(unix.Dup3(fds[1], 1, 0), unix.Dup3(fds[2], 2, 0), unix.Close(fds[1]), unix.Close(fds[2]))
}

// receive waits for what Begin sends. It returns nothing if rccerun has closed its end.
func (l *Link) receive() (fds []int) {
	conn, _ := l.socket.SyscallConn() // the file is open
	_ = conn.Read(func(socket uintptr) (done bool) {
		rights := make([]byte, unix.CmsgSpace(3*4))
		_, size, _, _, err := unix.Recvmsg(int(socket), make([]byte, 1), rights, unix.MSG_CMSG_CLOEXEC)
		if messages, _ := unix.ParseSocketControlMessage(rights[:size]); len(messages) == 1 {
			fds, _ = unix.ParseUnixRights(&messages[0])
		}
		return !errors.Is(err, unix.EAGAIN)
	})
	return fds
}
