package launch

import "github.com/gorcce/gorcce/chip"

// newHuddle does nothing: macOS cannot bind a thread to a CPU.
func newHuddle(*chip.Chip) func() { return func() {} }
