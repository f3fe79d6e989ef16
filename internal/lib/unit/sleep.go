package unit

import (
	"time"

	"github.com/gorcce/gorcce/chip"
	"github.com/gorcce/gorcce/internal/hw/timing"
)

// Sleep is the library call of that name.
func Sleep(core *chip.Core, d time.Duration) error {
	if err := core.Enter("Sleep"); err != nil {
		return err
	}
	defer core.Leave()
	core.Sleep(min(timing.Time(max(d, 0)), timing.Never/timing.Nanosecond) * timing.Nanosecond)
	return nil
}
