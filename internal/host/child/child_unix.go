//go:build unix

package child

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/gorcce/gorcce/internal/host/inherit"
)

const (
	// Suffix ends the name of an executable.
	Suffix = ""
	// SharesInterrupts tells whether the children get a Ctrl-C without the launcher's help.
	// Here they do not, since the terminal signals only the launcher's process group.
	SharesInterrupts = false
)

// chipFD is the first of the launcher's descriptors in a child. Shell scripts
// are free to use the ten below it.
const chipFD = 10

// Process is a child that has been started.
type Process struct{ pid int }

// Start starts a member of the group. The calling thread must last as long as it; see adapt.
func (g *Group) Start(c *Command) (Process, error) {
	files := slices.Repeat([]uintptr{^uintptr(0)}, chipFD) // all closed
	for fd := range files {
		// What the user opened for the program, as with 3<file, is passed on.
		if flags, err := unix.FcntlInt(uintptr(fd), unix.F_GETFD, 0); err == nil && flags&unix.FD_CLOEXEC == 0 {
			files[fd] = uintptr(fd)
		} else if c.Filler != nil {
			files[fd] = c.Filler.Fd()
		}
	}
	files[0], files[1], files[2] = c.Stdin.Fd(), uintptr(c.Stdout), uintptr(c.Stderr)
	files = append(files, c.Chip.Fd(), g.guard.lifeline.Fd())
	for _, reader := range c.Readers {
		files = append(files, uintptr(reader))
	}
	env := append(slices.Clip(c.Env), fmt.Sprintf("%s=%d", inherit.EnvChip, chipFD), originals(files[chipFD:]))
	if c.Link != nil {
		env, files = append(env, fmt.Sprintf("%s=%d", inherit.EnvLink, len(files))), append(files, c.Link.Fd())
	}
	attr := g.attr()
	adapt(attr, isControllingTerminal(int(files[0])))
	pid, err := syscall.ForkExec(c.Path, c.Args, &syscall.ProcAttr{Env: env, Files: files, Sys: attr})
	if errno, ok := errors.AsType[syscall.Errno](err); ok && errno != syscall.EAGAIN && errno != syscall.ENOMEM && errno != syscall.EMFILE {
		err = &StartError{errno}
	}
	return Process{pid}, err
}

// originals returns the environment entry that says where the launcher keeps
// the descriptors that it passes on.
func originals(fds []uintptr) string {
	var paths []string
	for _, fd := range fds {
		paths = append(paths, fmt.Sprintf("/proc/%d/fd/%d", os.Getpid(), fd))
	}
	return inherit.EnvOriginals + "=" + strings.Join(paths, ":")
}

func isControllingTerminal(fd int) bool {
	_, err := unix.IoctlGetInt(fd, unix.TIOCGPGRP)
	return err == nil
}

// Wait returns when the process has ended.
func (p Process) Wait() Exit {
	var status syscall.WaitStatus
	for {
		if _, err := syscall.Wait4(p.pid, &status, 0, nil); !errors.Is(err, syscall.EINTR) {
			break
		}
	}
	if sig := status.Signal(); status.Signaled() {
		return Exit{Status: 128 + int(sig), Message: fmt.Sprintf("was killed by signal %d (%s)", sig, sig)}
	}
	return Exit{Status: status.ExitStatus(), Message: fmt.Sprintf("exited with status %d", status.ExitStatus())}
}

// Kill kills the process, which must not have been waited for.
func (p Process) Kill() { _ = unix.Kill(p.pid, unix.SIGKILL) } // it is our own child

// SignalStray signals the process if it has made a process group of its own.
func (p Process) SignalStray(sig syscall.Signal) {
	if group, err := unix.Getpgid(p.pid); err == nil && group == p.pid {
		_ = unix.Kill(-p.pid, sig) // it may have ended since
	}
}

// UserSignals returns the signals that mean nothing to the launcher, and may to its children.
func UserSignals() []os.Signal { return []os.Signal{syscall.SIGUSR1, syscall.SIGUSR2} }

// OnJobControl takes charge of Ctrl-Z and fg for the rest of this process's life.
// It calls relay with each signal, before it stops or after it is continued.
func OnJobControl(relay func(sig syscall.Signal, stopping bool)) {
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, syscall.SIGTSTP, syscall.SIGCONT)
	go func() {
		for sig := range signals {
			if relay(sig.(syscall.Signal), sig == syscall.SIGTSTP); sig == syscall.SIGTSTP {
				_ = syscall.Kill(os.Getpid(), syscall.SIGSTOP) // a process may always signal itself
			}
		}
	}()
}
