package inherit

import "os"

// take has nothing to hide: a Go program passes on only the handles that it names.
func take(chip int) (*Legacy, error) { return &Legacy{Chip: os.NewFile(uintptr(chip), "chip")}, nil }

// DieWithLauncher does nothing: no process leaves the launcher's job object.
func (*Legacy) DieWithLauncher() {}
