package rcce_test

import (
	"runtime"
	"sync/atomic"
	"testing"

	"github.com/gorcce/gorcce/rcce"
)

func TestRunLeavesTheCPUsToAProgramThatDoesMore(t *testing.T) {
	all := runtime.GOMAXPROCS(0)
	var narrowed atomic.Bool
	barriers := func(ue *rcce.UE) (err error) {
		for i := 0; i < 500 && err == nil; i++ {
			if err = ue.World().Barrier(); ue.Rank() == 0 && runtime.GOMAXPROCS(0) != all {
				narrowed.Store(true)
			}
		}
		return err
	}
	for _, others := range []int{0, 10} {
		for range others {
			go func() { <-t.Context().Done() }()
		}
		narrowed.Store(false)
		if _, err := rcce.Run(t.Context(), rcce.Config{UEs: 48}, barriers); err != nil {
			t.Fatal(err)
		}
		if after := runtime.GOMAXPROCS(0); after != all || others > 0 && narrowed.Load() {
			t.Errorf("beside %d goroutines: narrowed is %v, and %d of %d CPUs are left", others, narrowed.Load(), after, all)
		}
	}
}
