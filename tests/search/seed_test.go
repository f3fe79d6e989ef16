package search

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/gorcce/gorcce/internal/testkit"
	"github.com/gorcce/gorcce/rcce"
)

// bySeed is what a search says when only the seeds after it have found a failure. No other test may need them.
const bySeed = "no schedule fails"

func TestSeedsFindWhatIsNoStep(t *testing.T) {
	var variable atomic.Bool
	file := filepath.Join(t.TempDir(), "result")
	for name, way := range map[string]struct {
		set, reset func()
		isSet      func() bool
	}{
		"a variable": {func() { variable.Store(true) }, func() { variable.Store(false) }, variable.Load},
		"a file": {
			func() { must(os.WriteFile(file, nil, 0o600)) }, func() { must(os.RemoveAll(file)) },
			func() bool { _, err := os.Stat(file); return err == nil },
		},
	} {
		run := func(config rcce.Config, ordered bool) (rcce.Result, error) {
			way.reset()
			return rcce.Run(t.Context(), config, func(ue *rcce.UE) error {
				if ue.Rank() == 0 {
					way.set()
				}
				if ordered {
					must(ue.World().Barrier())
				}
				if ue.Rank() == 1 && !way.isSet() {
					return errors.New("it is not set")
				}
				must(ue.World().Barrier())
				way.reset()
				return nil
			})
		}
		result, err := run(rcce.Config{UEs: 2, Exhaustive: true}, false)
		if text := fmt.Sprint(err); !strings.Contains(text, bySeed) || !strings.Contains(text, "it is not set") {
			t.Errorf("%s: %v", name, err)
		}
		if _, err := run(rcce.Config{UEs: 2, Sim: true, Seed: result.Seed}, false); err == nil {
			t.Errorf("%s: seed %d does not fail again", name, result.Seed)
		}
		if result, err := run(rcce.Config{UEs: 2, Exhaustive: true}, true); err != nil || result.Schedules != 1 {
			t.Errorf("%s, with a barrier: %d schedules, %v", name, result.Schedules, err)
		}
	}
}

func TestASeedThatWaitsForAVariableCostsTheProof(t *testing.T) {
	testkit.Long(t)
	t.Parallel()
	set := make(chan struct{}, 1)
	_, err := rcce.Run(t.Context(), rcce.Config{UEs: 2, Exhaustive: true}, func(ue *rcce.UE) error {
		if ue.Rank() == 0 {
			set <- struct{}{}
		} else {
			select {
			case <-set:
			case <-t.Context().Done():
			}
		}
		return nil
	})
	if !errors.Is(err, rcce.ErrUnfinished) || !strings.Contains(err.Error(), "UE 1: with seed") {
		t.Error(err)
	}
}

func TestRccerunReplaysTheSeedThatFails(t *testing.T) {
	testkit.Long(t)
	path := testkit.CompileC(t, "-instrument", "-O1", "-pthread", "testdata/sceptical/others.c")
	for _, mode := range []string{"goroutine", "process"} {
		r := testkit.Run(t, "-nue", "2", "-mode", mode, "-exhaustive", path, "by-chance", filepath.Join(t.TempDir(), "result"))
		replay(t, r.Expect(t, found, bySeed, " -seed "), "")
	}
}
