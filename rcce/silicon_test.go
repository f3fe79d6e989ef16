package rcce_test

import (
	"flag"
	"fmt"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/gorcce/gorcce/chip"
	"github.com/gorcce/gorcce/rcce"
)

// One-way times in µs between cores 0 and 1 of a real SCC at 533/800/800 MHz,
// measured at RWTH Aachen's Chair for Operating Systems and published with iRCCE
// (Apache-2.0) in iRCCE_PingPong_results.txt: "Improved Memcpy" and "pipelined".
var silicon = []struct {
	bytes               int
	blocking, pipelined float64
}{
	{32, 2.06, 2.06}, {64, 2.30, 2.30}, {128, 2.90, 2.95}, {256, 4.08, 4.06},
	{512, 6.33, 6.30}, {1 << 10, 10.77, 10.84}, {2 << 10, 19.80, 19.79}, {4 << 10, 38.45, 37.72},
	{8 << 10, 79.25, 60.63}, {16 << 10, 194.07, 128.45}, {32 << 10, 390.70, 231.16}, {64 << 10, 774.01, 438.05},
	{128 << 10, 1544.91, 853.90}, {256 << 10, 4941.98, 3340.16}, {512 << 10, 14657.43, 8531.21}, {1 << 20, 29258.40, 17365.64},
}

var redraw = flag.Bool("redraw", false, "write docs/timing.svg afresh")

func simulate(t testing.TB, config rcce.Config, app func(*rcce.UE) error) rcce.Result {
	t.Helper()
	config.Sim = true
	result, err := rcce.Run(t.Context(), config, app)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// oneWay returns half a ping-pong's round trip between core 0 and another, in µs.
func oneWay(t *testing.T, config rcce.Config, other chip.CoreID, bytes int, pipelined bool) (micros float64) {
	const rounds = 4
	send, recv := rcce.Send[byte], rcce.Recv[byte]
	if pipelined {
		send, recv = rcce.SendPipelined[byte], rcce.RecvPipelined[byte]
	}
	config.Cores = []chip.CoreID{0, other}
	simulate(t, config, func(ue *rcce.UE) error {
		buf, first, second, start := make([]byte, bytes), send, recv, 0.0
		if ue.Rank() == 1 {
			first, second = recv, send
		}
		for round := range 1 + rounds {
			if round == 1 {
				start = ue.Wtime()
			}
			if err := first(ue, buf, 1-ue.Rank()); err != nil {
				return err
			}
			if err := second(ue, buf, 1-ue.Rank()); err != nil {
				return err
			}
		}
		if ue.Rank() == 0 {
			micros = (ue.Wtime() - start) * 1e6 / (2 * rounds)
		}
		return nil
	})
	return micros
}

// The plot and the table in the docs are checked too, so they cannot go stale.
func TestPingPongMatchesSilicon(t *testing.T) {
	var table strings.Builder
	var curves [4][]float64
	for _, s := range silicon {
		blocking, pipelined := oneWay(t, rcce.Config{}, 1, s.bytes, false), oneWay(t, rcce.Config{}, 1, s.bytes, true)
		offBlocking, offPipelined := 100*(blocking/s.blocking-1), 100*(pipelined/s.pipelined-1)
		if math.Abs(offBlocking) > 7 || math.Abs(offPipelined) > 7 {
			t.Errorf("%d bytes: blocking is off by %.1f%% and pipelined by %.1f%%", s.bytes, offBlocking, offPipelined)
		}
		fmt.Fprintf(&table, "| %d | %.2f | %.2f | %+.1f%% | %.2f | %.2f | %+.1f%% |\n",
			s.bytes, s.blocking, blocking, offBlocking, s.pipelined, pipelined, offPipelined)
		for i, micros := range []float64{s.blocking, blocking, s.pipelined, pipelined} {
			curves[i] = append(curves[i], float64(s.bytes)/micros)
		}
	}
	if *redraw {
		if err := os.WriteFile("../docs/timing.svg", []byte(plot(curves)), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	for path, want := range map[string]string{"../docs/timing.md": table.String(), "../docs/timing.svg": plot(curves)} {
		if text, err := os.ReadFile(path); err != nil || !strings.Contains(string(text), want) {
			t.Errorf("%s is out of date (%v); run this test with -redraw, and copy in:\n%s", path, err, &table)
		}
	}
}

// plot draws MB/s by size: silicon and model for blocking calls, then for pipelined ones.
func plot(curves [4][]float64) string {
	var svg strings.Builder
	add := func(format string, args ...any) { fmt.Fprintf(&svg, format+"\n", args...) }
	x := func(i int) int { return 60 + 40*i }
	y := func(rate float64) int { return 370 - int(2*rate) }
	add(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 690 420" font-family="sans-serif" font-size="12">`)
	add(`<rect width="690" height="420" fill="white"/>`)
	add(`<text x="20" y="22" font-size="14">Ping-pong between cores 0 and 1, in bytes per µs: silicon (dots) and model (lines)</text>`)
	for rate := 0.0; rate <= 160; rate += 40 {
		add(`<path d="M60 %dH660" stroke="#ddd"/><text x="50" y="%d" text-anchor="end">%.0f</text>`, y(rate), y(rate)+4, rate)
	}
	for i, label := range []string{"32 B", "256 B", "2 KiB", "16 KiB", "128 KiB", "1 MiB"} {
		add(`<text x="%d" y="392" text-anchor="middle">%s</text>`, x(3*i), label)
	}
	for series, colour := range []string{"#0072b2", "#d55e00"} {
		var points []string
		for i, rate := range curves[2*series] {
			add(`<circle cx="%d" cy="%d" r="4" fill="%s"/>`, x(i), y(rate), colour)
			points = append(points, fmt.Sprintf("%d,%d", x(i), y(curves[2*series+1][i])))
		}
		add(`<polyline points="%s" fill="none" stroke="%s" stroke-width="2"/>`, strings.Join(points, " "), colour)
		add(`<text x="%d" y="%d" fill="%s">%s</text>`, x(10), y(curves[2*series+1][10])+22, colour, []string{"blocking", "pipelined"}[series])
	}
	add(`</svg>`)
	return svg.String()
}
