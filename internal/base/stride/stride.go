// Package stride copies between blocks that are spread evenly through a slice and
// the same words packed together, as a DMA engine does.
package stride

// Shape is Blocks runs of BlockLen words. Stride is the step from the last word
// of a block to the first of the next, so 1 is contiguous. All are at least 1.
//
//	BlockLen 3, Blocks 2, Stride 4:   # # # . . . # # #
type Shape struct{ BlockLen, Blocks, Stride int }

// Fits reports whether the shape lies within n words. It cannot overflow, and the
// other methods cannot for a shape that fits.
func (s Shape) Fits(n int) bool {
	if s.BlockLen > n {
		return false
	}
	return s.Blocks == 1 || s.Stride <= n-s.BlockLen && s.Blocks-1 <= (n-s.BlockLen)/s.pitch()
}

// Words returns how many words the shape holds.
func (s Shape) Words() int { return s.BlockLen * s.Blocks }

// Contiguous reports whether the shape has no gaps.
func (s Shape) Contiguous() bool { return s.Blocks == 1 || s.Stride == 1 }

// pitch is the step from the start of one block to the start of the next.
func (s Shape) pitch() int { return s.BlockLen + s.Stride - 1 }

// Gather packs the words that s picks out of spread.
func Gather[T any](packed, spread []T, s Shape) {
	for i := range s.Blocks {
		copy(packed[i*s.BlockLen:], spread[i*s.pitch():][:s.BlockLen])
	}
}

// Scatter undoes Gather. It leaves the gaps in spread alone.
func Scatter[T any](spread, packed []T, s Shape) {
	for i := range s.Blocks {
		copy(spread[i*s.pitch():], packed[i*s.BlockLen:][:s.BlockLen])
	}
}
