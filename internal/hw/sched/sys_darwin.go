package sched

import (
	"sync/atomic"
	"time"
)

// futexWait polls, less and less often: macOS has no futex that Go can reach
// without cgo.
func futexWait(word *atomic.Uint32, value uint32, limit time.Duration) {
	began := time.Now()
	for nap := 20 * time.Microsecond; word.Load() == value; nap = min(2*nap, 10*time.Millisecond) {
		if limit > 0 && time.Since(began) >= limit {
			return
		}
		time.Sleep(nap)
	}
}

func futexNap(*atomic.Uint32, uint32) bool { return false }

func futexWake(*atomic.Uint32) {}

func yieldProcess() { time.Sleep(time.Microsecond) }
