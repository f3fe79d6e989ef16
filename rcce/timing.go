package rcce

import (
	"fmt"

	"github.com/gorcce/gorcce/chip"
	"github.com/gorcce/gorcce/internal/base/fault"
	"github.com/gorcce/gorcce/internal/hw/timing"
)

// addTiming reads the chip description, and reports energy.
func addTiming(j *job) error {
	if path := j.config.TimingFile; path != "" {
		params, err := timing.Load(path)
		if err != nil {
			return fmt.Errorf("%w: %w", fault.Config, err)
		}
		j.spec.Timing = params
	}
	j.spec.Sim = j.spec.Sim || j.spec.Timing != nil || j.spec.ChargeHost > 0
	j.afterwards = append(j.afterwards, func(c *chip.Chip) {
		if c.Spec().Sim {
			j.result.Energy = c.Model().Energy(c.Board().Elapsed())
		}
	})
	return nil
}
