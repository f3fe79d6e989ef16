package rcce_test

import (
	"cmp"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/gorcce/gorcce/rcce"
)

// broadcastTime returns the µs until the last of 48 UEs has a message, at the second time of sending it.
func broadcastTime(t *testing.T, algorithm string, bytes int) (micros float64) {
	const second = 533_333_333 // cycles
	var began float64
	simulate(t, rcce.Config{UEs: 48, Bcast: algorithm}, func(ue *rcce.UE) error {
		buf := make([]byte, bytes)
		err := rcce.Bcast(ue.World(), buf, 0)
		if ue.Rank() == 0 { // it starts when all the others wait
			ue.Compute(second)
			began = ue.Wtime()
		}
		err = cmp.Or(err, rcce.Bcast(ue.World(), buf, 0))
		micros = max(micros, (ue.Wtime()-began)*1e6)
		return err
	})
	return micros
}

// Petrović and others (SPAA 2012) measured at least 27% less latency for a pipelined tree, and
// almost three times the throughput. Their abstract does not say at which sizes, so the docs
// give the ratios, and the test holds only the bound.
func TestThePipelinedBroadcastWinsAsOnSilicon(t *testing.T) {
	var table strings.Builder
	sizes := []int{32, 4 << 10, 64 << 10, 1 << 20}
	if testing.Short() {
		sizes = sizes[:2]
	}
	for _, bytes := range sizes {
		pipelined, binomial, shares := broadcastTime(t, "pipelined", bytes), broadcastTime(t, "binomial", bytes), broadcastTime(t, "scatter-allgather", bytes)
		best := min(binomial, shares)
		if pipelined > best*(1-0.27) {
			t.Errorf("%d bytes take %.1f µs, and on send and recv %.1f", bytes, pipelined, best)
		}
		fmt.Fprintf(&table, "| %d | %.1f | %.1f | %.1f | %.2f |\n", bytes, pipelined, binomial, shares, best/pipelined)
	}
	if text, err := os.ReadFile("../docs/timing.md"); err != nil || !strings.Contains(string(text), table.String()) {
		t.Errorf("docs/timing.md is out of date (%v); copy in:\n%s", err, &table)
	}
}
