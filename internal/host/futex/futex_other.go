//go:build !linux

package futex

import (
	"sync/atomic"
	"time"
)

// Wait polls, less and less often: macOS and Windows have no futex between
// processes that Go can reach without cgo.
func Wait(word *atomic.Uint32, value uint32, limit time.Duration) {
	began := time.Now()
	for nap := 20 * time.Microsecond; word.Load() == value; nap = min(2*nap, 10*time.Millisecond) {
		if limit > 0 && time.Since(began) >= limit {
			return
		}
		time.Sleep(nap)
	}
}

// Nap does not sleep: only Linux has a cheaper way than Wait.
func Nap(*atomic.Uint32, uint32) bool { return false }

// Wake has nothing to do, since sleepers poll.
func Wake(*atomic.Uint32) {}

// Yield lets another process have this CPU.
func Yield() { time.Sleep(time.Microsecond) }
