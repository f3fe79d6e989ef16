package memory

import (
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
)

// Each of two threads raises its own flag and then looks at the other's. At least
// one must see a flag, unless a load has passed a store.
func TestNoLoadPassesAStoreAcrossAFence(t *testing.T) {
	const rounds, tries, line = 200, 64, 128
	mem := mapped(t, newFile(t), 0, 2*rounds*tries*line) // which the race detector ignores
	clear(mem)
	var (
		saw     [2][rounds * tries]byte
		arrived atomic.Int32
		both    sync.WaitGroup
	)
	for me := range 2 {
		both.Go(func() {
			for round := range rounds {
				for arrived.Add(1); int(arrived.Load()) < 2*(round+1); {
					if runtime.GOMAXPROCS(0) == 1 {
						runtime.Gosched()
					}
				}
				for i := round * tries; i < (round+1)*tries; i++ {
					mem[(2*i+me)*line] = 1
					Fence()
					saw[me][i] = mem[(2*i+1-me)*line]
				}
			}
		})
	}
	both.Wait()
	for i := range saw[0] {
		if saw[0][i]|saw[1][i] == 0 {
			t.Fatalf("try %d: neither thread saw the other's flag", i)
		}
	}
}
