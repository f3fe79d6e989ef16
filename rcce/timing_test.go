package rcce_test

import (
	"errors"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gorcce/gorcce/internal/host/clock"
	"github.com/gorcce/gorcce/rcce"
)

func describe(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "chip.json")
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestAHopCostsEachRemoteAccessEightMeshCycles(t *testing.T) {
	fast := describe(t, `{"version": 1, "core_mhz": 800, "mesh_mhz": 1600, "dram_mhz": 1066}`)
	for file, meshMHz := range map[string]float64{"": 800, fast: 1600} {
		config := rcce.Config{TimingFile: file}
		perHop := (oneWay(t, config, 47, 4096, false) - oneWay(t, config, 2, 4096, false)) / 7
		// The lines, the header, and a flag each way.
		if want := (128 + 3) * 8 / meshMHz; math.Abs(perHop/want-1) > 0.01 {
			t.Errorf("mesh at %v MHz: %.4f µs a hop, want %.4f", meshMHz, perHop, want)
		}
	}
}

func TestBadDescriptionIsRefused(t *testing.T) {
	_, err := rcce.Run(t.Context(), rcce.Config{TimingFile: describe(t, `{"version": 1, "mesh_mhz": 0}`)}, func(*rcce.UE) error { return nil })
	if !errors.Is(err, rcce.ErrConfig) || !strings.Contains(err.Error(), "mesh_mhz") {
		t.Errorf("got %v", err)
	}
}

func TestHotSpotShows(t *testing.T) {
	read := func(ues int, source func(rank int) int) time.Duration {
		return simulate(t, rcce.Config{UEs: ues}, func(ue *rcce.UE) error {
			block, err := ue.Malloc(4096)
			for buf, i := make([]byte, 4096), 0; err == nil && i < 100; i++ {
				err = rcce.Get(ue, buf, block, 0, source(ue.Rank()))
			}
			return err
		}).Elapsed
	}
	first := func(int) int { return 0 }
	// Reading the opposite core is at least as far, but spreads the load.
	few, hot, spread := read(8, first), read(48, first), read(48, func(rank int) int { return 47 - rank })
	if hot < spread*3/2 || few > spread {
		t.Errorf("8 UEs at one MPB take %v, 48 take %v, and 48 at different ones %v", few, hot, spread)
	}
}

func TestHostTimeIsChargedOnlyOnRequest(t *testing.T) {
	for _, scale := range []float64{0, 1000} {
		simulate(t, rcce.Config{UEs: 1, ChargeHost: scale}, func(ue *rcce.UE) error {
			runtime.LockOSThread()
			defer runtime.UnlockOSThread()
			// What is charged between two calls lies between the thread's own readings inside and around them.
			before, first, start := clock.ThreadCPU(), ue.Wtime(), clock.ThreadCPU()
			end := start
			for end-start < time.Millisecond {
				end = clock.ThreadCPU()
			}
			second, after := ue.Wtime(), clock.ThreadCPU()
			const call = 1e-6 // Wtime itself takes less virtual time than this
			if took, least, most := second-first, scale*(end-start).Seconds(), scale*(after-before).Seconds()+call; took < least || took > most {
				t.Errorf("at scale %v, %v s were charged; want %v to %v", scale, took, least, most)
			}
			return nil
		})
	}
}

func TestWatchdogNamesTheUEThatKeepsItsTurn(t *testing.T) {
	t.Parallel()
	var (
		mutex sync.Mutex
		word  atomic.Bool
	)
	for name, c := range map[string]struct{ hold, wait, release func() }{
		"mutex": {mutex.Lock, func() { mutex.Lock(); defer mutex.Unlock() }, mutex.Unlock},
		"spin": {func() {}, func() {
			for !word.Load() { //nolint:revive // the bug under test
			}
		}, func() { word.Store(true) }},
	} {
		_, err := rcce.Run(t.Context(), rcce.Config{UEs: 2, Sim: true, Watchdog: 2 * time.Second}, func(ue *rcce.UE) error {
			if ue.Rank() == 1 {
				c.wait()
				return nil
			}
			c.hold()
			ue.Compute(1e6)
			c.release()
			return nil
		})
		if !errors.Is(err, rcce.ErrWatchdog) || !strings.Contains(err.Error(), "UE 1 has not called") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
