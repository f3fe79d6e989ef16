package clock

import "golang.org/x/sys/unix"

// macOS rounds CLOCK_MONOTONIC to microseconds, which is longer than a message takes.
const monotonic = unix.CLOCK_UPTIME_RAW
