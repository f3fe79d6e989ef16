package region

import (
	"os"

	"golang.org/x/sys/unix"
)

// unnamedFile returns a file in memory that no size limit of /dev/shm applies to.
func unnamedFile() (*os.File, error) {
	fd, err := unix.MemfdCreate("gorcce", unix.MFD_CLOEXEC)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(fd), "gorcce"), nil
}

func punchHole(f *os.File, offset, size int64) error {
	return unix.Fallocate(int(f.Fd()), unix.FALLOC_FL_PUNCH_HOLE|unix.FALLOC_FL_KEEP_SIZE, offset, size)
}

// HostMemory returns the bytes of memory that the host has.
func HostMemory() (int64, error) {
	var info unix.Sysinfo_t
	err := unix.Sysinfo(&info)
	return int64(info.Totalram) * int64(info.Unit), err
}
