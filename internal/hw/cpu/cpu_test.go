package cpu

import (
	"math/rand/v2"
	"slices"
	"testing"
)

const l2Hit, memory = 18, 100

func scc() (*Core, *Line) {
	c := New(Config{L1: Geometry{16 << 10, 4}, L2: Geometry{256 << 10, 4}, L2Cycles: l2Hit, Costs: P54C()})
	c.SetMemoryCycles(memory)
	return c, c.Line("a.c:1")
}

func TestALoadStallsByWhereItsArrayFits(t *testing.T) {
	for _, test := range []struct{ size, low, high int }{
		{16 << 10, 0, 0}, {32 << 10, l2Hit, l2Hit}, {128 << 10, l2Hit, l2Hit},
		{256 << 10, 45, 70}, // ping-pong on silicon misses L2 for 44% of such a buffer
		{2 << 20, memory, memory},
	} {
		c, at := scc()
		for range 2 {
			c.Take()
			for a := 0; a < test.size; a += LineSize {
				c.Load(at, Address(a))
			}
		}
		if got := int(c.Take().Cycles) / (test.size / LineSize); got < test.low || got > test.high {
			t.Errorf("%d bytes: a load stalls %d cycles, want %d to %d", test.size, got, test.low, test.high)
		}
	}
}

func TestOneStoreIsInFlightAndAllocatesNothing(t *testing.T) {
	c, at := scc()
	c.Store(at, 0) // leaves at once
	c.Execute(at, 30)
	c.Store(at, 4) // waits 70
	c.Execute(at, 10)
	c.Load(at, 0)  // waits 90, and misses
	c.Store(at, 8) // hits
	want := Line{Name: at.Name, Cycles: 40, Stalls: 70 + 90 + memory, L1Misses: 3, L2Misses: 3}
	if got := c.Take(); *at != want || got != (Slice{Cycles: 300, Transfers: 3}) {
		t.Errorf("got %+v and %+v, want %+v", *at, got, want)
	}
}

func TestEveryChangedLineIsWrittenBackOnce(t *testing.T) {
	const size = 1 << 20
	c, _ := scc()
	fetch := func(a Address, size int, part Copy) (t Traffic) { c.Fetch(&t, a, size, part); return t }
	first, second := fetch(0, size, MPBTarget), fetch(size, 4*size, Source)
	if got := first.ToMemory + second.ToMemory; got != size/LineSize || first.FromMemory != size/LineSize {
		t.Errorf("%d lines came and %d went back, want %d", first.FromMemory, got, size/LineSize)
	}
	if got := fetch(8*size+31, 2, Source); got.FromMemory != 2 {
		t.Errorf("two bytes across a boundary: %+v", got)
	}
}

func TestL1AgreesWithANaiveCache(t *testing.T) {
	for _, g := range []Geometry{{1024, 4}, {960, 3}, {256, 1}, {256, 8}, {0, 4}} {
		c := New(Config{L1: g, L2: Geometry{4096, 4}})
		at, sets, random := c.Line(""), map[int][]int{}, rand.New(rand.NewPCG(1, 2))
		var misses int64
		for step := range 20000 {
			a, store := random.IntN(2048), random.IntN(3) == 0
			line := a / LineSize
			set := line % max(g.Bytes/LineSize/g.Ways, 1)
			held := slices.Contains(sets[set], line)
			if !held {
				misses++
			}
			if (held || !store) && g.Bytes > 0 {
				recent := append(slices.DeleteFunc(sets[set], func(l int) bool { return l == line }), line)
				sets[set] = recent[max(len(recent)-g.Ways, 0):]
			}
			if store {
				c.Store(at, Address(a))
			} else {
				c.Load(at, Address(a))
			}
			if at.L1Misses != misses {
				t.Fatalf("%+v, step %d: %d misses, want %d", g, step, at.L1Misses, misses)
			}
		}
	}
}
