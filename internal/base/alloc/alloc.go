// Package alloc hands out ranges of offsets. It is deterministic: UEs that make
// the same calls get the same offsets without exchanging a word, which is what
// makes RCCE's allocation symmetric.
package alloc

import (
	"cmp"
	"slices"
)

// Span is a range of offsets.
type Span struct{ Offset, Size int }

func (s Span) end() int { return s.Offset + s.Size }

// Arena records what is taken of a range. Free space is whatever lies between,
// so freed neighbours merge by themselves.
type Arena struct {
	Whole   Span
	FromTop bool // take the highest place that fits, not the lowest

	taken []Span // ascending
}

// gap returns the free space just below taken[i], or above the last.
func (a *Arena) gap(i int) Span {
	low, high := a.Whole.Offset, a.Whole.end()
	if i > 0 {
		low = a.taken[i-1].end()
	}
	if i < len(a.taken) {
		high = a.taken[i].Offset
	}
	return Span{low, high - low}
}

// Take returns the offset of size free bytes, if there are that many in a row.
func (a *Arena) Take(size int) (offset int, ok bool) {
	for i := range len(a.taken) + 1 {
		if a.FromTop {
			i = len(a.taken) - i
		}
		if gap := a.gap(i); gap.Size >= size {
			offset = gap.Offset
			if a.FromTop {
				offset = gap.end() - size
			}
			a.taken = slices.Insert(a.taken, i, Span{offset, size})
			return offset, true
		}
	}
	return 0, false
}

// Give frees what Take returned at offset, and reports false if that is nothing.
func (a *Arena) Give(offset int) bool {
	i, found := slices.BinarySearchFunc(a.taken, offset, func(s Span, offset int) int { return cmp.Compare(s.Offset, offset) })
	if found {
		a.taken = slices.Delete(a.taken, i, i+1)
	}
	return found
}

// Largest returns the most that Take could give.
func (a *Arena) Largest() int {
	largest := 0
	for i := range len(a.taken) + 1 {
		largest = max(largest, a.gap(i).Size)
	}
	return largest
}

// Floor returns the lowest offset taken, or the end of the range.
func (a *Arena) Floor() int { return a.gap(0).end() }
