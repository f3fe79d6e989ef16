package child

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/gorcce/gorcce/internal/host/inherit"
)

const (
	// CanBeUEs is false, since Windows has no futex on which one process can wake another.
	CanBeUEs = false
	// Suffix ends the name of an executable.
	Suffix = ".exe"
)

// Group is a job object, whose members Windows kills when its last handle is closed.
type Group struct{ job windows.Handle }

// NewGroup returns a group that has no members yet.
func NewGroup() (*Group, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, fmt.Errorf("making a job object for the run: %w", err)
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	return &Group{job}, err
}

// AdoptOrphans puts this process in a group of its own making, so that all its
// descendants die with it, even one that has not yet joined its run's group. That
// leaves nothing for sweep to do.
func AdoptOrphans() (sweep func()) {
	if g, err := NewGroup(); err == nil {
		_ = windows.AssignProcessToJobObject(g.job, windows.CurrentProcess()) // the runs' own groups remain
	}
	return func() {}
}

// Signal kills the members for SIGTERM and SIGKILL. They share our console, which
// has given each of them a Ctrl-C already.
func (g *Group) Signal(sig syscall.Signal) {
	if sig == syscall.SIGTERM || sig == syscall.SIGKILL {
		_ = windows.TerminateJobObject(g.job, 128+uint32(sig)) // our own handle has the right
	}
}

// Close kills what is left of the group.
func (g *Group) Close() { _ = windows.CloseHandle(g.job) }

// Include leaves a command of exec.CommandContext as it is. Windows kills only the
// command when the context ends; what that has started ends with this process.
func (g *Group) Include(*exec.Cmd) {}

// Process is a child that has been started.
type Process struct{ handle windows.Handle }

// Start starts a member of the group.
func (g *Group) Start(c *Command) (Process, error) {
	// Only the handles that are listed reach the child, so other chips' do not.
	chip := windows.Handle(c.Chip.Fd())
	if err := windows.SetHandleInformation(chip, windows.HANDLE_FLAG_INHERIT, windows.HANDLE_FLAG_INHERIT); err != nil {
		return Process{}, err
	}
	_, handle, err := syscall.StartProcess(c.Path, c.Args, &syscall.ProcAttr{
		Env:   append(slices.Clip(c.Env), fmt.Sprintf("%s=%d", inherit.EnvChip, chip)),
		Files: []uintptr{c.Stdin.Fd(), uintptr(c.Stdout), uintptr(c.Stderr)},
		Sys:   &syscall.SysProcAttr{AdditionalInheritedHandles: []syscall.Handle{syscall.Handle(chip)}},
	})
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		if errno == windows.ERROR_BAD_EXE_FORMAT || errno == windows.ERROR_EXE_MACHINE_TYPE_MISMATCH {
			errno = syscall.ENOEXEC
		}
		return Process{}, &StartError{errno}
	} else if err != nil {
		return Process{}, err
	}
	_ = windows.AssignProcessToJobObject(g.job, windows.Handle(handle)) // it may have ended already
	return Process{windows.Handle(handle)}, nil
}

// Wait returns when the process has ended.
func (p Process) Wait() Exit {
	var status uint32
	_, err := windows.WaitForSingleObject(p.handle, windows.INFINITE)
	switch err = errors.Join(err, windows.GetExitCodeProcess(p.handle, &status), windows.CloseHandle(p.handle)); {
	case err != nil:
		return Exit{1, "was lost: " + err.Error()}
	case status == uint32(windows.STATUS_CONTROL_C_EXIT):
		return Exit{128 + int(syscall.SIGINT), "was ended by Ctrl-C"}
	case status > 0xffff: // an exception
		return Exit{int(status), fmt.Sprintf("exited with status %#x", status)}
	}
	return Exit{int(status), fmt.Sprintf("exited with status %d", status)}
}

// SignalStray does nothing: no process leaves its group.
func (Process) SignalStray(syscall.Signal) {}

// UserSignals returns none.
func UserSignals() []os.Signal { return nil }

// OnJobControl does nothing: Windows has no Ctrl-Z.
func OnJobControl(func(syscall.Signal, bool)) {}

// TempDir makes a folder that lasts until remove is called. It stays behind if this
// process is killed.
func TempDir() (dir string, remove func(), err error) {
	dir, err = os.MkdirTemp("", "rccerun")
	return dir, func() { _ = os.RemoveAll(dir) }, err // Windows refuses while a killed compiler has it open
}
