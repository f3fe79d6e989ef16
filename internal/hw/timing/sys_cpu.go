package timing

import "golang.org/x/sys/unix"

// ThreadCPU returns the CPU time that the host has given the calling thread, in nanoseconds.
func ThreadCPU() int64 {
	var used unix.Timespec
	if err := unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &used); err != nil {
		panic("the host has no CPU clock for threads: " + err.Error())
	}
	return used.Nano()
}
