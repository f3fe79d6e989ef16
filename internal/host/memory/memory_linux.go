package memory

import (
	"os"

	"golang.org/x/sys/unix"
)

// NewFile returns a file in memory that no size limit of /dev/shm applies to.
func NewFile() (*os.File, error) {
	fd, err := unix.MemfdCreate("gorcce", unix.MFD_CLOEXEC)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(fd), "gorcce"), nil
}

// Discard gives a stretch's memory back to the host.
func Discard(f *os.File, offset, size int64) error {
	return unix.Fallocate(int(f.Fd()), unix.FALLOC_FL_PUNCH_HOLE|unix.FALLOC_FL_KEEP_SIZE, offset, size)
}

// Total returns the bytes of memory that the host has.
func Total() (int64, error) {
	var info unix.Sysinfo_t
	err := unix.Sysinfo(&info)
	return int64(info.Totalram) * int64(info.Unit), err
}
