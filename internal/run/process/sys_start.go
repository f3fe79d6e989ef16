package process

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/gorcce/gorcce/internal/hw/spec"
	"github.com/gorcce/gorcce/internal/run/launch"
)

// chipFD is the first of the launcher's descriptors in a child. Shell scripts
// are free to use the ten below it.
const chipFD = 10

// closedFD in a child's descriptor table leaves that descriptor closed.
const closedFD = ^uintptr(0)

// StartError means that the program could not be executed.
type StartError struct{ Errno syscall.Errno }

func (e *StartError) Error() string { return e.Errno.Error() }

// starter holds what all children of a run have in common.
type starter struct {
	*run
	env   []string
	files [chipFD + launch.InheritedFDs]uintptr
}

func (r *run) newStarter(null *os.File) *starter {
	s := &starter{run: r}
	// A launcher that a UE starts must not pass that UE's identity on.
	s.env = slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return name == spec.EnvNUE || name == spec.EnvRank || name == spec.EnvCore || name == spec.EnvChip || name == launch.EnvOriginals
	})
	s.env = append(s.env, fmt.Sprintf("%s=%d", spec.EnvNUE, r.spec.UEs), fmt.Sprintf("%s=%d", spec.EnvChip, chipFD))
	for fd := range s.files {
		s.files[fd] = closedFD
		// What the user opened for the program, as with 3<file, is passed on.
		if flags, err := unix.FcntlInt(uintptr(fd), unix.F_GETFD, 0); fd < chipFD && err == nil && flags&unix.FD_CLOEXEC == 0 {
			s.files[fd] = uintptr(fd)
		}
	}
	s.files[0] = null.Fd()
	s.files[chipFD+launch.ChipFD] = r.Chip.Region().File().Fd()
	s.files[chipFD+launch.LifelineFD] = r.group.guard.lifeline.Fd()
	return s
}

// start starts the process of a rank, or the one that hosts all ranks.
func (s *starter) start(rank int) (pid int, err error) {
	out, files, env, attr := s.output.sources[rank], s.files, slices.Clip(s.env), s.group.Attr()
	defer out.closeWriters()
	stdout, stderr := out.stdout(), out.stderr()
	files[1], files[2] = uintptr(stdout.writer), uintptr(stderr.writer)
	if s.spec.Processes {
		env = append(env, fmt.Sprintf("%s=%d", spec.EnvRank, rank), fmt.Sprintf("%s=%d", spec.EnvCore, s.spec.Cores[rank]))
	}
	if s.output.inTurns {
		files[chipFD+launch.StdoutFD], files[chipFD+launch.StderrFD] = uintptr(stdout.reader), uintptr(stderr.reader)
	}
	env = append(env, originals(files[chipFD:]))
	readsTerminal := false
	if rank == 0 && s.Stdin != nil {
		files[0] = s.Stdin.Fd()
		readsTerminal = isControllingTerminal(int(files[0]))
	}
	adapt(attr, readsTerminal)
	pid, err = syscall.ForkExec(s.Path, s.Args, &syscall.ProcAttr{Env: env, Files: files[:], Sys: attr})
	if errno, ok := errors.AsType[syscall.Errno](err); ok && errno != syscall.EAGAIN && errno != syscall.ENOMEM && errno != syscall.EMFILE {
		return 0, &StartError{errno}
	}
	if err != nil {
		return 0, fmt.Errorf("starting UE %d: %w; use fewer UEs, or -mode goroutine", rank, err)
	}
	return pid, nil
}

// originals returns the environment entry that says where the launcher keeps
// the descriptors that it passes on.
func originals(fds []uintptr) string {
	var paths []string
	for _, fd := range fds {
		if fd != closedFD {
			paths = append(paths, fmt.Sprintf("/proc/%d/fd/%d", os.Getpid(), fd))
		}
	}
	return launch.EnvOriginals + "=" + strings.Join(paths, ":")
}

func isControllingTerminal(fd int) bool {
	_, err := unix.IoctlGetInt(fd, unix.TIOCGPGRP)
	return err == nil
}

// openPipe returns a pipe that children do not inherit by accident, and whose
// reading end never blocks.
func openPipe() (reader, writer int, err error) {
	var ends [2]int
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	if err := unix.Pipe(ends[:]); err != nil {
		return -1, -1, fmt.Errorf("making a pipe for the UEs' output: %w; raise ulimit -n, or use -mode goroutine", err)
	}
	unix.CloseOnExec(ends[0])
	unix.CloseOnExec(ends[1])
	return ends[0], ends[1], unix.SetNonblock(ends[0], true)
}

func closeFD(fd *int) {
	if *fd >= 0 {
		_ = unix.Close(*fd) // a pipe has nothing to flush
		*fd = -1
	}
}

// await returns how a child ended.
func await(pid int) syscall.WaitStatus {
	for {
		var status syscall.WaitStatus
		if _, err := syscall.Wait4(pid, &status, 0, nil); !errors.Is(err, syscall.EINTR) {
			return status
		}
	}
}

// signalStray signals a child that has made a process group of its own.
func signalStray(pid int, sig syscall.Signal) {
	if group, err := unix.Getpgid(pid); err == nil && group == pid {
		_ = unix.Kill(-pid, sig) // it may have ended since
	}
}

// describe returns a shell's status for the end of a process, and words for it.
func describe(status syscall.WaitStatus) (int, string) {
	if sig := status.Signal(); status.Signaled() {
		return 128 + int(sig), fmt.Sprintf("was killed by signal %d (%s)", sig, sig)
	}
	return status.ExitStatus(), fmt.Sprintf("exited with status %d", status.ExitStatus())
}
