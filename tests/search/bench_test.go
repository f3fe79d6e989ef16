package search

import (
	"strconv"
	"testing"

	"github.com/gorcce/gorcce/rcce"
)

// BenchmarkSearch is five senders and one wildcard receiver.
func BenchmarkSearch(b *testing.B) {
	const ues, schedules = 6, 120
	measure := func(name string, search func(*testing.B)) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				search(b)
			}
			b.ReportMetric(float64(schedules*b.N)/b.Elapsed().Seconds(), "schedules/s")
		})
	}
	for _, check := range []bool{false, true} {
		measure("Config/check="+strconv.FormatBool(check), func(b *testing.B) {
			if result, err := exhaust(b, rcce.Config{UEs: ues, Check: check}, func(ue *rcce.UE) { fanIn(ue) }); result.Schedules != schedules {
				b.Fatal(result.Schedules, err)
			}
		})
	}
	for _, p := range plainPrograms(b) {
		measure(p.name, func(b *testing.B) { p.run(b, ues, "-exhaustive", "fanin").Expect(b, 0, " 120 schedules\n") })
	}
}
