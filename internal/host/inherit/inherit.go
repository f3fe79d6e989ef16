// Package inherit is how a program receives the chip from rccerun. Package child
// is the other side.
package inherit

import (
	"errors"
	"fmt"
	"os"
	"strconv"

	"github.com/gorcce/gorcce/internal/host/pipe"
)

const (
	// EnvChip gives the descriptor or handle of the chip's file.
	EnvChip = "RCCE_CHIP_FD"
	// EnvOriginals lists rccerun's own copies of the descriptors as paths under
	// /proc, separated by colons. They serve a UE whose wrapper has closed the
	// inherited ones, as Python's subprocess does.
	EnvOriginals = "RCCE_CHIP_PATHS"
)

// ErrNothing means that the program was not started by rccerun.
var ErrNothing = errors.New("not started by rccerun")

// Legacy is what a program gets from rccerun.
type Legacy struct {
	Chip *os.File
	// For a process UE under the virtual clock: the ends of its output that rccerun reads.
	Stdout, Stderr pipe.End

	lifeline int
}

// Take returns the legacy, and hides it from the programs that this one starts,
// which are not UEs.
func Take() (*Legacy, error) {
	text, set := os.LookupEnv(EnvChip)
	if !set {
		return nil, ErrNothing
	}
	chip, err := strconv.Atoi(text)
	if err != nil || chip < 0 {
		return nil, fmt.Errorf("%s=%q is not a descriptor; only rccerun should set it", EnvChip, text)
	}
	legacy, err := take(chip)
	if err != nil {
		return nil, err
	}
	return legacy, os.Unsetenv(EnvChip)
}
