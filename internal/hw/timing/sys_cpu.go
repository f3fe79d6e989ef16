package timing

import "github.com/gorcce/gorcce/internal/host/clock"

// ThreadCPU returns the CPU time that the host has given the calling thread, in nanoseconds.
func ThreadCPU() int64 { return int64(clock.ThreadCPU()) }
