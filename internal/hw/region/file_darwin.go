package region

import (
	"os"

	"golang.org/x/sys/unix"
)

func unnamedFile() (*os.File, error) {
	f, err := os.CreateTemp("", "gorcce")
	if err != nil {
		return nil, err
	}
	return f, os.Remove(f.Name())
}

// punchHole does nothing on macOS: the pages go back when the run ends.
func punchHole(*os.File, int64, int64) error { return nil }

// HostMemory returns the bytes of memory that the host has.
func HostMemory() (int64, error) {
	size, err := unix.SysctlUint64("hw.memsize")
	return int64(size), err
}
