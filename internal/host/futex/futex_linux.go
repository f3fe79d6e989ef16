package futex

import (
	"math"
	"sync/atomic"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Without FUTEX_PRIVATE_FLAG, so that they work between processes.
const (
	opWait = 0
	opWake = 1
)

// Wait sleeps while *word is value, for at most limit if that is positive.
// Every error means "look again", which callers do anyway.
func Wait(word *atomic.Uint32, value uint32, limit time.Duration) {
	var timeout *unix.Timespec
	if limit > 0 {
		timeout = new(unix.NsecToTimespec(int64(limit)))
	}
	_, _, _ = unix.Syscall6(unix.SYS_FUTEX, uintptr(unsafe.Pointer(word)), opWait, uintptr(value), uintptr(unsafe.Pointer(timeout)), 0, 0)
}

// Nap is a short Wait that Go's runtime is not told of, and reports
// whether *word has changed. Telling it wakes its monitor thread, which then polls
// some 50 times. If all UEs pay that in each round of a program, the rounds stay
// slow, so a nap must outlast even such a round. The process's other goroutines
// do not wait so long: the signal that preempts this one ends the system call.
func Nap(word *atomic.Uint32, value uint32) bool {
	const signals = 20 // they come every 10 ms or so
	timeout := unix.NsecToTimespec(int64(200 * time.Millisecond))
	for range signals {
		_, _, errno := unix.RawSyscall6(unix.SYS_FUTEX, uintptr(unsafe.Pointer(word)), opWait, uintptr(value), uintptr(unsafe.Pointer(&timeout)), 0, 0)
		if errno != unix.EINTR {
			break
		}
	}
	return word.Load() != value
}

// Wake ends every Wait on a word.
func Wake(word *atomic.Uint32) {
	_, _, _ = unix.RawSyscall(unix.SYS_FUTEX, uintptr(unsafe.Pointer(word)), opWake, math.MaxInt32)
}

// Yield lets another process have this CPU.
func Yield() { _, _ = unix.RawSyscallNoError(unix.SYS_SCHED_YIELD, 0, 0, 0) }
