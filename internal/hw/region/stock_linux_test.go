package region_test

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"github.com/gorcce/gorcce/internal/hw/region"
)

func TestARegionFromAStockHasNothingOfTheLast(t *testing.T) {
	const size = 8 << 20
	var (
		stock  region.Stock
		last   *region.Region
		random = rand.New(rand.NewPCG(1, 2))
	)
	defer stock.Close()
	// After the third, it is quicker to make a new file.
	for i, stores := range []int{1, 200, 100_000, 1} {
		r, err := region.Create(make([]byte, i), size, &stock)
		if err != nil {
			t.Fatal(err)
		}
		if reused := i == 1 || i == 2; i > 0 && (r.File() == last.File()) != reused {
			t.Errorf("region %d: want its file to be the last one's: %v", i, reused)
		}
		extent, err := r.Reserve(size)
		if err != nil {
			t.Fatal(err)
		}
		far, err := r.Map(extent, false)
		if err != nil {
			t.Fatal(err)
		}
		written := 0
		for _, mem := range [][]byte{region.Carve[byte](r, size), far} {
			all := make([]byte, size) // a read through the mapping would give the file its pages
			offset := map[bool]int64{false: 2 * region.HostLine, true: extent.Offset}[&mem[0] == &far[0]]
			if _, err := r.File().ReadAt(all, offset); err != nil {
				t.Fatal(err)
			}
			written += size - bytes.Count(all, []byte{0})
			for range stores {
				mem[random.IntN(size)] = 1
			}
		}
		if r.KeepIn(&stock); r.Close() != nil || written > 0 {
			t.Fatalf("region %d has %d bytes that are not 0, or does not close", i, written)
		}
		last = r
	}
}
