package launch

import (
	"testing"

	"golang.org/x/sys/unix"

	"github.com/gorcce/gorcce/chip"
	"github.com/gorcce/gorcce/internal/hw/spec"
)

func TestAHuddleBindsTheUEAndLetsItGoAgain(t *testing.T) {
	c, err := chip.New(&spec.Spec{UEs: 2, Sim: true})
	if err != nil {
		t.Fatal(err)
	}
	defer c.Close() //nolint:errcheck // nothing was written
	affinity := func() (set unix.CPUSet) {
		if err := unix.SchedGetaffinity(0, &set); err != nil {
			t.Fatal(err)
		}
		return set
	}
	h := &huddle{epoch: c.Board().Epoch(), shared: new(gathering), allowed: affinity(), cpu: anywhere}
	h.keep()
	if set := affinity(); set.Count() != 1 || !set.IsSet(h.shared.home) {
		t.Errorf("the UE may use %d CPUs, want only CPU %d", set.Count(), h.shared.home)
	}
	h.shared.until = -1
	h.keep()
	if affinity() != h.allowed || h.shared.settled {
		t.Error("the UE is still bound after its period")
	}
}
