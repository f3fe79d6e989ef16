// Package shapes is a package of the user's own, with generics.
package shapes

type Number interface{ ~int | ~float64 }

type Grid[T Number] struct {
	Width int
	Cells []T
}

func (g *Grid[T]) Row(y int) []T { return g.Cells[y*g.Width:][:g.Width] }

func Sum[S ~[]T, T Number](s S) (sum T) {
	for _, v := range s {
		sum += v
	}
	return sum
}

func First[T ~string | ~[]byte](text T) []byte { return append([]byte{text[0]}, text...) }

func Corner[A ~[2]int | ~[3]int](a *A) int { (*a)[1]++; return (*a)[1] }

var Made int
