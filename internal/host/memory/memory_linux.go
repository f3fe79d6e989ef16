package memory

import (
	"errors"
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

// Clear makes a file all zeros again, and reports whether it could. mem is its start. The
// pages of that stay where they are mapped, unless they are so many that a new file is quicker.
func Clear(file *os.File, mem []byte) bool {
	const most = 4 << 20
	fd, size := int(file.Fd()), int64(len(mem))
	if unix.Ftruncate(fd, size) != nil {
		return false
	}
	for end, cleared := int64(0), int64(0); cleared < most; {
		start, err := unix.Seek(fd, end, unix.SEEK_DATA)
		if err != nil {
			return errors.Is(err, unix.ENXIO) // there is no more data
		}
		if end, err = unix.Seek(fd, start, unix.SEEK_HOLE); err != nil {
			return false
		}
		if cleared += end - start; cleared < most {
			clear(mem[start:end])
		}
	}
	return false
}
