package guard

import (
	"bytes"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/gorcce/gorcce/internal/host/memory"
)

// idleCalls is the system calls that only let time pass, or look after the process's own memory and threads.
// The library's sleep in C makes the last few, to learn whether the UE has threads or children.
var idleCalls = []uintptr{
	unix.SYS_SCHED_YIELD, unix.SYS_NANOSLEEP, unix.SYS_CLOCK_NANOSLEEP, unix.SYS_FUTEX, unix.SYS_GETPID, unix.SYS_GETTID,
	unix.SYS_MMAP, unix.SYS_MUNMAP, unix.SYS_MPROTECT, unix.SYS_MADVISE, unix.SYS_BRK,
	unix.SYS_RT_SIGACTION, unix.SYS_RT_SIGPROCMASK, unix.SYS_SIGALTSTACK,
	unix.SYS_SELECT, unix.SYS_PSELECT6, unix.SYS_POLL, unix.SYS_PPOLL, unix.SYS_EPOLL_PWAIT,
	unix.SYS_STAT, unix.SYS_NEWFSTATAT, unix.SYS_WAITID,
}

// OutsideOf says what some instructions have had to do with besides memory. It leaves out Go's runtime.
func OutsideOf(log []Instruction) (o Outside) {
	latest := "" // of Go's functions
	for i := range log {
		in := &log[i]
		f := runtime.FuncForPC(in.PC)
		if f != nil {
			latest = f.Name()
		}
		inVDSO := latest == "runtime.nanotime1" || latest == "time.now" // the kernel's code, in which they read the time
		if inVDSO || f != nil && strings.HasPrefix(latest, "runtime.") {
			continue
		}
		switch code := memory.Peek(in.PC, 3); {
		case bytes.HasPrefix(code, []byte{0x0f, 0x31}), bytes.Equal(code, []byte{0x0f, 0x01, 0xf9}): // RDTSC and RDTSCP
			o.Clock = true
		case bytes.HasPrefix(code, []byte{0x0f, 0x05}): // SYSCALL
			number, first := in.Registers[0], in.Registers[7]
			if !slices.Contains(idleCalls, number) && !prints(number, int(first)) {
				o.System = true
			}
		}
	}
	return o
}

// prints reports whether a system call writes to the standard output or error, or to a pipe that stands for one.
func prints(number uintptr, file int) bool {
	var s unix.Stat_t
	return (number == unix.SYS_WRITE || number == unix.SYS_WRITEV) &&
		(file == unix.Stdout || file == unix.Stderr || unix.Fstat(file, &s) == nil && s.Mode&unix.S_IFMT == unix.S_IFIFO)
}
