package timing

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gorcce/gorcce/internal/hw/cpu"
	"github.com/gorcce/gorcce/internal/hw/mesh"
	"github.com/gorcce/gorcce/internal/hw/region"
)

// newModel returns an SCC with a UE on every core.
func newModel(t testing.TB, p Params, clockGHz float64) *Model {
	r, err := region.Create(nil, 1<<16, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = r.Close() })
	return New(r, p, mesh.SCC(), 48, clockGHz)
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	t.Logf("%s: %.4g against %.4g, %+.1f%%", what, got, want, 100*(got/want-1))
	if !(math.Abs(got/want-1) <= tolerance) {
		t.Errorf("%s: got %.6g, want %.6g within %g%%", what, got, want, 100*tolerance)
	}
}

// Core cycles measured from core 0 of a real SCC by ETH Zurich, and published in
// Barrelfish's technical note 005 (MIT licence). Nothing was fitted to them.
// The note gives whole cycles, and so the growth with distance to within one at each end;
// its rows at equal distance differ by one more. It does not say what else its loop
// does, so each series may lie above the bare access by a constant that we do not know.
func TestDistanceMatchesBarrelfish(t *testing.T) {
	const accuracy = 3 // cycles
	m, now := newModel(t, Default(), 0), Time(0)
	cycles := func(took Time) float64 { now += Second; return float64(took) / float64(m.Cycles(0, 1)) }
	for name, series := range map[string]struct {
		cores   []mesh.CoreID
		silicon []float64
		price   func(core mesh.CoreID) Time
	}{
		"reading an MPB word": {
			[]mesh.CoreID{2, 4, 6, 8, 10, 22, 34, 46}, []float64{63, 69, 72, 78, 84, 90, 96, 102},
			func(core mesh.CoreID) Time { return m.FlagRead(0, now, core) },
		},
		"writing a line of DRAM": {
			[]mesh.CoreID{0, 10, 24, 34}, []float64{122, 146, 134, 158},
			func(core mesh.CoreID) Time { return m.OffChip(0, now, core, Write, 32, cpu.Traffic{}) },
		},
		"writing an MPB line": {
			[]mesh.CoreID{2, 4, 6, 8, 10, 22, 34, 46}, []float64{84, 89, 90, 95, 101, 108, 113, 119},
			func(core mesh.CoreID) Time { return m.Copy(0, now, core, Write, 32, cpu.Traffic{}) },
		},
	} {
		var above []float64
		for i, core := range series.cores {
			above = append(above, cycles(series.price(core))-series.silicon[i])
		}
		// One constant must explain them all, within the accuracy either way.
		if spread := slices.Max(above) - slices.Min(above); spread > 2*accuracy {
			t.Errorf("%s: from hop to hop, the model lies %.1f cycles above the silicon", name, above)
		}
		t.Logf("%s: %.1f cycles above the silicon", name, above)
	}
}

func TestEachClockScalesItsOwnPart(t *testing.T) {
	p := Default()
	p.MeshMHz, p.DRAMMHz = 1600, 1066
	m := newModel(t, p, 0.8)
	near(t, "an MPB line over 9 routers", m.Lock(0, 0, 47, Read).Seconds(), 45/800e6+8*9/1600e6, 1e-4)
	near(t, "a line of DRAM", m.OffChip(0, Second, 0, Write, 32, cpu.Traffic{}).Seconds(), float64(p.CopySetupCycles+p.CopyLineCycles+40+p.MemoryExtraCycles)/800e6+8/1600e6+46/1066e6, 1e-4)
	near(t, "cycles", m.Cycles(0, 8e9).Seconds(), 10, 1e-9)
	if got, want := newModel(t, p, 0.533).Start(), (Power{3, 1600.0 / 3, 4, 1.1}); got != want {
		t.Errorf("0.533 GHz starts at %v, not %v", got, want)
	}
	if got, want := newModel(t, p, 1).Start(), (Power{2, 1000, 5, 1.2}); got != want {
		t.Errorf("1 GHz starts at %v, not %v", got, want)
	}
}

// lineByLine is the slow way to queue: each core asks for its next line when its
// last has come back. It returns when the last core has finished.
func lineByLine(cores, lines int, line, busy Time) Time {
	clocks, free := make([]Time, cores), Time(0)
	for range cores * lines {
		next := slices.Index(clocks, slices.Min(clocks))
		served := max(clocks[next], free)
		free, clocks[next] = served+busy, served+line
	}
	return slices.Max(clocks)
}

func TestQueueAgreesWithLineByLine(t *testing.T) {
	const line, busy, rounds = 150 * Nanosecond, 10 * Nanosecond, 20
	for _, cores := range []int{1, 2, 8, 16, 24, 48} {
		for _, lines := range []int{1, 8, 128} {
			for _, ahead := range []Time{0, Slack} {
				var q queue
				clocks, rank, repeats := make([]Time, cores), 0, rounds*128/lines
				for range cores * repeats {
					if first := slices.Min(clocks); clocks[rank] > first+ahead {
						rank = slices.Index(clocks, first)
					}
					wait := q.join(rank, 47, clocks[rank], lines, busy)
					clocks[rank] += max(Time(lines)*line, wait+Time(lines-1)*busy+line)
				}
				got, want := slices.Max(clocks), lineByLine(cores, rounds*128, line, busy)
				if off := float64(got)/float64(want) - 1; math.Abs(off) > 0.1 {
					t.Errorf("%d cores copying %d lines, %d ps ahead: off by %.0f%%", cores, lines, ahead, 100*off)
				}
			}
		}
	}
}

func TestFlagDoesNotWaitForAWholeCopy(t *testing.T) {
	m := newModel(t, Default(), 0)
	alone := m.FlagWrite(2, 0, 0)
	m.Copy(1, Second, 0, Write, 8192, cpu.Traffic{})
	if extra := m.FlagWrite(2, Second, 0) - alone; extra != m.mpbBusy(0) {
		t.Errorf("the flag waited %d ps, not for one line", extra)
	}
}

func TestControllersAreSharedByQuadrant(t *testing.T) {
	slowest := func(cores ...int) (took Time) {
		m := newModel(t, Default(), 0)
		for _, core := range cores {
			took = max(took, m.OffChip(mesh.CoreID(core), 0, 0, Write, 1<<20, cpu.Traffic{}))
		}
		return took
	}
	all := rand.New(rand.NewPCG(1, 1)).Perm(48)
	if crowd, far := slowest(all...), slowest(47); crowd < far*3/2 {
		t.Errorf("48 cores at one controller take %d ps, and the farthest alone %d", crowd, far)
	}
}

func TestEnergyFollowsItsFormula(t *testing.T) {
	watts := func(volts, mhz float64) float64 { return 4 * (1.23*volts + 2.93e-9*volts*volts*mhz*1e6) }
	m := newModel(t, Default(), 0)
	m.SetDivider(1, Second, 4)
	m.SetLevel(1, 2*Second, 4*Second, 0)
	joules := m.Energy(8 * Second)
	near(t, "an untouched domain", joules[0], 8*watts(1.1, 1600.0/3), 1e-9)
	near(t, "a domain that slowed", joules[1], watts(1.1, 1600.0/3)+3*watts(1.1, 400)+4*watts(0.7, 400), 1e-9)
}

func BenchmarkMessage(b *testing.B) {
	m, now := newModel(b, Default(), 0), Time(0)
	for b.Loop() {
		now += m.Copy(0, now, 0, Write, 32, cpu.Traffic{})
		now += m.FlagWrite(0, now, 5)
		now += m.FlagRead(5, now, 5)
		now += m.Copy(5, now, 0, Write, 32, cpu.Traffic{})
	}
}

// Each poll is played out here, with the random times that the analysis supposes.
func TestPollsAgreeWithASimulation(t *testing.T) {
	const busy, away, steps = 5000, 120_000, 200_000
	random := rand.New(rand.NewPCG(1, 2))
	for _, pollers := range []int{4, 16, 24, 47} {
		var queued int
		var time, area float64
		for range steps {
			arrivals, service := float64(pollers-queued)/away, float64(min(queued, 1))/busy
			time, area = time+1/(arrivals+service), area+float64(queued)/(arrivals+service)
			if random.Float64()*(arrivals+service) < arrivals {
				queued++
			} else {
				queued--
			}
		}
		near(t, "polls in the queue", float64(pollsMet(pollers, busy, away)[pollers])/1000, area/time, 0.05)
	}
}
