package job

import (
	"context"
	"slices"
	"testing"
)

func TestExploreReturnsTheLowestFailure(t *testing.T) {
	higherFailed := make(chan struct{})
	got := firstFailure(t.Context(), Seeds{First: 10, Count: 1000}, 3, func(ctx context.Context, seed uint64) (uint64, bool) {
		switch seed {
		case 12:
			<-higherFailed
		case 13:
			<-ctx.Done() // runs until it is known to be of no use
		case 15:
			close(higherFailed)
		default:
			return seed, false
		}
		return seed, true
	})
	if got != 12 {
		t.Errorf("got seed %d", got)
	}
	var tried []uint64
	got = firstFailure(t.Context(), Seeds{First: 5, Count: 3}, 1, func(_ context.Context, seed uint64) (uint64, bool) {
		tried = append(tried, seed)
		return seed, false
	})
	if got != 7 || !slices.Equal(tried, []uint64{5, 6, 7}) {
		t.Errorf("tried %v, and got %d", tried, got)
	}
}
