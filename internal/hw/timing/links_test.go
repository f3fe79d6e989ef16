package timing

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gorcce/gorcce/internal/hw/cpu"
	"github.com/gorcce/gorcce/internal/hw/mesh"
	"github.com/gorcce/gorcce/internal/hw/region"
)

// traffic is some copies by each core, one after the other.
type traffic struct {
	grid      mesh.Mesh
	linkBytes int
	direction Direction
	lines     int             // of each copy
	peers     [][]mesh.CoreID // by core: whose MPB each of its copies uses
}

// In these tests a cycle of either clock is a nanosecond, and only the links can be crowded.
const hopCycles, lineCycles = 4, 45

func (w *traffic) model(t *testing.T) *Model {
	p := Default()
	p.CoreMHz, p.MeshMHz, p.LinkBytes, p.RouterMeshCycles, p.MPBCycles = 1000, 1000, w.linkBytes, hopCycles, lineCycles
	p.MPBBusyCycles, p.CopyLineCycles, p.CopySetupCycles = 0, 0, 0
	r, err := region.Create(nil, Bytes(w.grid)+TallyBytes(w.grid), nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = r.Close() })
	m := New(r, p, w.grid, w.grid.Cores(), 0)
	m.Count(r, func() bool { return false })
	return m
}

// byModel returns the cycle in which the last core ends. As in a run, a core may get ahead of the others.
func (w *traffic) byModel(m *Model) float64 {
	clocks, done, end := make([]Time, len(w.peers)), make([]int, len(w.peers)), Time(0)
	for first := Time(0); first < Never; first = slices.Min(clocks) {
		core := slices.Index(clocks, first)
		clocks[core] = Never
		now, second := first, slices.Min(clocks)
		for ; now <= second+Slack && done[core] < len(w.peers[core]); done[core]++ {
			now += m.Copy(mesh.CoreID(core), now, w.peers[core][done[core]], w.direction, w.lines*lineSize, cpu.Traffic{})
		}
		if end = max(end, now); done[core] < len(w.peers[core]) {
			clocks[core] = now
		}
	}
	return float64(end / Nanosecond)
}

// flit is a part of a line. Tiles go by their numbers.
type flit struct {
	core, at, to int
	last         bool
}

// wire is a link in the reference.
type wire struct {
	waiting []flit
	moved   int
}

// byFlits does the same cycle by cycle, and shares no code with the model. Each link moves one flit in
// a cycle, first come first served, and the next router holds that for hopCycles. A core has one line under
// way, and its request or acknowledgement meets nobody. It also returns the links, by their two tiles.
func (w *traffic) byFlits() (cycles float64, wires []wire) {
	const horizon = 256 // cycles, which is more than anything is planned ahead
	var arrivals [horizon][]flit
	var inUse []int
	width, tiles, flits := w.grid.Width, w.grid.Cores()/2, lineSize/w.linkBytes
	wires = make([]wire, tiles*tiles)
	done, running := make([]int, len(w.peers)), len(w.peers)
	start := func(core, now int) {
		if done[core] == len(w.peers[core])*w.lines {
			running--
			return
		}
		from, to := core/2, int(w.peers[core][done[core]/w.lines])/2
		if done[core]++; w.direction == Read {
			from, to = to, from
		}
		// All that the line takes beside its own flits' journey. Intel's figures have two flits in them.
		dx, dy := from%width-to%width, from/width-to/width
		leaves := (now + lineCycles + (max(dx, -dx)+max(dy, -dy)+2)*hopCycles - 2) % horizon
		for i := range flits {
			arrivals[leaves] = append(arrivals[leaves], flit{core, from, to, i == flits-1})
		}
	}
	for core := range w.peers {
		start(core, 0)
	}
	now := 0
	for ; running > 0; now++ {
		for _, f := range arrivals[now%horizon] {
			next := f.at + cmp.Or(cmp.Compare(f.to%width, f.at%width), width*cmp.Compare(f.to, f.at))
			if i := f.at*tiles + next; next != f.at {
				if f.at = next; len(wires[i].waiting) == 0 {
					inUse = append(inUse, i)
				}
				wires[i].waiting = append(wires[i].waiting, f)
			} else if f.last {
				start(f.core, now+1)
			}
		}
		arrivals[now%horizon] = arrivals[now%horizon][:0]
		inUse = slices.DeleteFunc(inUse, func(i int) bool {
			l, then := &wires[i], &arrivals[(now+hopCycles)%horizon]
			*then, l.waiting, l.moved = append(*then, l.waiting[0]), l.waiting[1:], l.moved+1
			return len(l.waiting) == 0
		})
	}
	return float64(now), wires
}

// patterns says whose MPB a core uses next.
var patterns = map[string]func(m mesh.Mesh, core int, random *rand.Rand) int{
	"uniform": func(m mesh.Mesh, _ int, random *rand.Rand) int { return random.IntN(m.Cores()) },
	"transposed": func(m mesh.Mesh, core int, _ *rand.Rand) int {
		t := m.Tile(mesh.CoreID(core))
		return 2*(t.X*m.Height+t.Y) + core%2
	},
	"hot spot": func(m mesh.Mesh, _ int, _ *rand.Rand) int { return 2 * (m.Width + 2) },
}

// agrees compares the two on one pattern.
func agrees(t *testing.T, name string, w *traffic, copies int) {
	random := rand.New(rand.NewPCG(3, 4))
	w.peers = make([][]mesh.CoreID, w.grid.Cores())
	for core := range w.peers {
		for range copies {
			w.peers[core] = append(w.peers[core], mesh.CoreID(patterns[name](w.grid, core, random)))
		}
	}
	m, tiles := w.model(t), w.grid.Cores()/2
	want, wires := w.byFlits()
	near(t, fmt.Sprintf("%s on %v, %d bytes wide, %d lines, writes %v", name, w.grid, w.linkBytes, w.lines, w.direction), w.byModel(m), want, 0.15)
	for from, to := range mesh.Links(w.grid) {
		flits := wires[(from.Y*w.grid.Width+from.X)*tiles+to.Y*w.grid.Width+to.X].moved
		if use, _ := m.Link(from, to); use.Lines*lineSize != int64(flits*w.linkBytes) {
			t.Errorf("the link from %v to %v has carried %d flits, and the model says %d lines", from, to, flits, use.Lines)
		}
	}
}

func TestLinksAgreeWithFlitByFlit(t *testing.T) {
	const linesPerCore = 256
	for name := range patterns {
		for _, direction := range []Direction{Read, Write} {
			for _, lines := range []int{1, 32} {
				for _, linkBytes := range []int{16, 8, 4, 2, 1} {
					agrees(t, name, &traffic{grid: mesh.SCC(), linkBytes: linkBytes, direction: direction, lines: lines}, linesPerCore/lines)
				}
			}
			agrees(t, name, &traffic{grid: mesh.Mesh{Width: 10, Height: 10}, linkBytes: 16, direction: direction, lines: 32}, linesPerCore/32)
		}
	}
}

func TestNoLinkCarriesMoreThanItsWidth(t *testing.T) {
	// Each core reads from its mirror image, so each of the bisection's eight links has six flows.
	w := &traffic{grid: mesh.SCC(), linkBytes: 1, lines: 128}
	for core := range mesh.CoreID(48) {
		w.peers = append(w.peers, slices.Repeat([]mesh.CoreID{core/12*12 + 11 - core%12}, 20))
	}
	near(t, "cycles", w.byModel(w.model(t)), 6*20*128*lineSize, 0.02)
}

func TestALoneCoreIsNeverDelayed(t *testing.T) {
	m, now := (&traffic{grid: mesh.SCC(), linkBytes: 1}).model(t), Time(0)
	for i := range 1000 {
		now += m.Copy(0, now, 47, Read, 32<<(i%8), cpu.Traffic{}) + m.FlagWrite(0, now, 47) + m.FlagRead(0, now, 47)
	}
	if lost := m.Queued(0).Links; lost != 0 {
		t.Errorf("it has waited %d ps for links", lost)
	}
}

func TestAFlagWaitsForOneLineOfEachLongCopy(t *testing.T) {
	m := (&traffic{grid: mesh.SCC(), linkBytes: 1}).model(t)
	alone := m.FlagWrite(0, 0, 4)
	for i := range 100 { // two cores keep the link from (1,0) to (2,0) busy
		m.Copy(mesh.CoreID(2+i%2), Second+Time(i)*Microsecond, 6, Write, 8192, cpu.Traffic{})
	}
	if extra := m.FlagWrite(0, Second+100*Microsecond, 4) - alone; extra != 2*lineSize*Nanosecond {
		t.Errorf("the flag waited %d ps, not for two lines", extra)
	}
}

func TestCacheMissesLoadTheLinks(t *testing.T) {
	m := (&traffic{grid: mesh.SCC(), linkBytes: 16}).model(t)
	m.Work(2, 0, cpu.Slice{Cycles: 1000, Transfers: 10, Fills: 7})
	m.Mark(2, true)
	m.Copy(2, Second, 2, Write, 4096, cpu.Traffic{FromMemory: 100, ToMemory: 20})
	in, inMarked := m.Link(mesh.Tile{}, mesh.Tile{X: 1})
	out, _ := m.Link(mesh.Tile{X: 1}, mesh.Tile{})
	before, after := maps.Collect(m.Flows(2, false))[0].Memory, maps.Collect(m.Flows(2, true))[0].Memory
	if in.Lines != 107 || inMarked.Lines != 100 || out.Lines != 23 || before != (Accesses{7, 3}) || after != (Accesses{100, 20}) {
		t.Errorf("%d lines came, %d of them marked, and %d went; the controller has seen %v and %v", in.Lines, inMarked.Lines, out.Lines, before, after)
	}
}
