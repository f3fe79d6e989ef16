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

// Discard gives a stretch's memory back to the host, if the file system can punch
// holes, as APFS can. Otherwise the pages go back when the run ends.
func Discard(f *os.File, offset, size int64) error {
	_ = unix.FcntlFstore(f.Fd(), unix.F_PUNCHHOLE, &unix.Fstore_t{Offset: offset, Length: size}) // it starts as fpunchhole_t does
	return nil
}

// Total returns the bytes of memory that the host has.
func Total() (int64, error) {
	size, err := unix.SysctlUint64("hw.memsize")
	return int64(size), err
}

// Limits returns none: macOS enforces no ulimit on memory, and adds swap as it needs it.
func Limits() []Limit { return nil }

// Clear cannot tell here which pages of a file have been written, so it reports false.
func Clear(*os.File, []byte) bool { return false }
