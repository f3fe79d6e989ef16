package core

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/gorcce/gorcce/rcce"
)

// UEs 0, 1 and 2 queue for a lock. UE 2 last saw it with UE 0, and wakes to find it with UE 1.
func TestOnlyThePresentHoldersDeathEndsALockWait(t *testing.T) {
	died := errors.New("died")
	for name, c := range map[string]struct {
		victim int
		want   error
	}{"UE 0 dies after its Unlock": {0, nil}, "UE 1 dies holding it": {1, rcce.ErrPeerDied}} {
		var got error
		_, err := rcce.Run(context.Background(), rcce.Config{UEs: 3, Sim: true, KeepGoing: true}, func(ue *rcce.UE) error {
			ue.Compute(int64(ue.Rank()) * 1000)
			if ue.Rank() == 2 {
				got = ue.Lock(0)
				return nil
			}
			must(ue.Lock(0))
			if ue.Rank() == 0 || c.victim == 0 {
				ue.Compute(100_000)
				must(ue.Unlock(0))
			}
			if ue.Rank() == c.victim {
				return died
			}
			return nil
		})
		if !errors.Is(err, died) || !errors.Is(got, c.want) {
			t.Errorf("%s: Lock gives %v, want %v; the run gives %v", name, got, c.want, err)
		}
	}
}

// UE 2 falls asleep while UE 0 has the lock, and is not woken when it passes to UE 1.
func TestADeadlockNamesTheLocksPresentHolder(t *testing.T) {
	err := try(rcce.Config{UEs: 3, Sim: true}, func(ue *rcce.UE) error {
		ue.Compute(int64(ue.Rank()) * 1000)
		if err := ue.Lock(0); err != nil || ue.Rank() == 1 {
			return cmp.Or(err, rcce.Recv(ue, []int{0}, 2))
		}
		ue.Compute(10_000)
		return ue.Unlock(0)
	})
	if !errors.Is(err, rcce.ErrDeadlock) || !strings.Contains(err.Error(), "UE 1 to release the lock") {
		t.Errorf("got %v", err)
	}
}
