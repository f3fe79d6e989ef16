package sched

import (
	"time"

	"golang.org/x/sys/unix"
)

// monotonic reads a clock that all processes of the host share.
func monotonic() time.Duration {
	var now unix.Timespec
	if err := unix.ClockGettime(unix.CLOCK_MONOTONIC, &now); err != nil {
		panic("the host has no monotonic clock: " + err.Error())
	}
	return time.Duration(now.Nano())
}
