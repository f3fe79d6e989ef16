package memory

import (
	"os"

	"golang.org/x/sys/unix"
)

// NewFile returns a file in the temporary folder that has lost its name.
func NewFile() (*os.File, error) {
	f, err := os.CreateTemp("", "gorcce")
	if err != nil {
		return nil, err
	}
	return f, os.Remove(f.Name())
}

// Discard does nothing on macOS: the pages go back when the run ends.
func Discard(*os.File, int64, int64) error { return nil }

// Total returns the bytes of memory that the host has.
func Total() (int64, error) {
	size, err := unix.SysctlUint64("hw.memsize")
	return int64(size), err
}
