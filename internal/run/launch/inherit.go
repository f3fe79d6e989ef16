package launch

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"syscall"

	"github.com/gorcce/gorcce/internal/hw/spec"
)

// The descriptors that rccerun's children inherit, counted from the one that
// spec.EnvChip names.
const (
	ChipFD     = iota // the region
	LifelineFD        // a pipe that ends when the run or rccerun does
	StdoutFD          // under the virtual clock, the end of the UE's output that rccerun reads
	StderrFD          // the same for its errors
	InheritedFDs
)

// EnvOriginals lists rccerun's own copies of those descriptors as paths under
// /proc, separated by colons. They serve a UE whose wrapper has closed the
// inherited ones, as Python's subprocess does.
const EnvOriginals = "RCCE_CHIP_PATHS"

// inherit returns the descriptors, and hides them from the programs that this
// one starts, which are not UEs.
func inherit() (fds [InheritedFDs]int, err error) {
	text, set := os.LookupEnv(spec.EnvChip)
	if !set {
		return fds, ErrNoLauncher
	}
	first, err := strconv.Atoi(text)
	if err != nil || first < 0 {
		return fds, fmt.Errorf("%s=%q is not a descriptor; only rccerun should set it", spec.EnvChip, text)
	}
	originals := strings.Split(os.Getenv(EnvOriginals), ":")
	for i := range fds {
		fds[i] = first + i
		if i >= len(originals) {
			continue
		}
		if differs(fds[i], originals[i]) {
			mode := syscall.O_RDONLY
			if i == ChipFD {
				mode = syscall.O_RDWR
			}
			if fds[i], err = syscall.Open(originals[i], mode|syscall.O_CLOEXEC, 0); err != nil {
				return fds, fmt.Errorf("a wrapper has closed the descriptors from rccerun, and %s cannot be opened: %w", originals[i], err)
			}
		}
		syscall.CloseOnExec(fds[i])
	}
	return fds, os.Unsetenv(spec.EnvChip)
}

// differs reports whether path leads to a file, and fd does not lead to the same.
func differs(fd int, path string) bool {
	var want, have syscall.Stat_t
	return syscall.Stat(path, &want) == nil && (syscall.Fstat(fd, &have) != nil || have.Dev != want.Dev || have.Ino != want.Ino)
}
