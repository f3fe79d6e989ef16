package alloc

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
)

// naive has a cell for each offset, and tries every place.
type naive []bool

func (n naive) take(size int, fromTop bool) (int, bool) {
	for i := range len(n) - size + 1 {
		if fromTop {
			i = len(n) - size - i
		}
		if !slices.Contains(n[i:i+size], true) {
			n.mark(Span{i, size}, true)
			return i, true
		}
	}
	return 0, false
}

func (n naive) mark(s Span, taken bool) {
	for i := range s.Size {
		n[s.Offset+i] = taken
	}
}

func TestAgainstNaiveModel(t *testing.T) {
	const cells = 120
	for seed := range uint64(20) {
		random := rand.New(rand.NewPCG(seed, 0))
		arena, model := Arena{Whole: Span{0, cells}, FromTop: seed%2 == 0}, make(naive, cells)
		var live []Span
		for step := range 500 {
			if len(live) > 0 && random.IntN(2) == 0 {
				i := random.IntN(len(live))
				if !arena.Give(live[i].Offset) || arena.Give(live[i].Offset) {
					t.Fatalf("seed %d, step %d: %v is not freed exactly once", seed, step, live[i])
				}
				model.mark(live[i], false)
				live = slices.Delete(live, i, i+1)
				continue
			}
			size := 1 + random.IntN(40)
			fits := size <= arena.Largest()
			got, ok := arena.Take(size)
			want, wantOK := model.take(size, arena.FromTop)
			if got != want || ok != wantOK || ok != fits {
				t.Fatalf("seed %d, step %d: Take(%d) = %d, %v; want %d, %v", seed, step, size, got, ok, want, wantOK)
			}
			if ok {
				live = append(live, Span{got, size})
			}
			if floor := slices.Index(model, true); arena.Floor() != floor {
				t.Fatalf("seed %d, step %d: floor %d, want %d", seed, step, arena.Floor(), floor)
			}
		}
	}
}

func TestAlignmentLeavesNoGapThatItNeedNot(t *testing.T) {
	arena := Arena{Whole: Span{0, 32}}
	for _, c := range []struct{ size, align, want int }{{3, 1, 0}, {8, 8, 8}, {1, 1, 3}, {4, 4, 4}, {16, 16, 16}} {
		if got, ok := arena.TakeAligned(c.size, c.align); !ok || got != c.want {
			t.Fatalf("TakeAligned(%d, %d) = %d, %v; want %d", c.size, c.align, got, ok, c.want)
		}
	}
}

func TestLargestAboveTakesNothing(t *testing.T) {
	arena := Arena{Whole: Span{10, 90}, FromTop: true}
	arena.Take(20)
	if above, all := arena.LargestAbove(30), arena.Largest(); above != 50 || all != 70 {
		t.Errorf("the largest are %d above 30 and %d in all; want 50 and 70", above, all)
	}
}

// BenchmarkBlocks makes blocks, frees every other one, and makes as many again that
// fit none of the holes. Ten times the blocks should take ten times as long.
func BenchmarkBlocks(b *testing.B) {
	for _, blocks := range []int{10_000, 100_000} {
		b.Run(strconv.Itoa(blocks), func(b *testing.B) {
			for b.Loop() {
				arena := Arena{Whole: Span{0, 64 << 20}}
				for range blocks {
					arena.Take(32)
				}
				for i := 0; i < blocks; i += 2 {
					arena.Give(32 * i)
				}
				for range blocks {
					arena.Take(64)
				}
			}
		})
	}
}
