package memory

import (
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"unsafe"

	"golang.org/x/sys/windows"
)

// NewFile returns a sparse file in the temporary folder. A mapping with no file
// would be committed whole, whereas this costs only the pages that are touched,
// and Windows keeps those of a temporary file in memory while it has room.
func NewFile() (*os.File, error) {
	path := filepath.Join(os.TempDir(), "gorcce-"+rand.Text())
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return nil, err
	}
	file, err := windows.CreateFile(name, windows.GENERIC_READ|windows.GENERIC_WRITE, 0, nil, windows.CREATE_NEW,
		windows.FILE_ATTRIBUTE_TEMPORARY|windows.FILE_FLAG_DELETE_ON_CLOSE, 0)
	if err != nil {
		return nil, &os.PathError{Op: "create", Path: path, Err: err}
	}
	_ = windows.DeviceIoControl(file, windows.FSCTL_SET_SPARSE, nil, 0, nil, 0, new(uint32), nil) // on FAT it takes its whole length of disk
	return os.NewFile(uintptr(file), path), nil
}

// Grow does nothing, since Map lengthens the file.
func Grow(*os.File, int64) error { return nil }

// Map maps size bytes of a file, for reading and writing. It does without mmap-go,
// whose Unmap would first write the whole of the chip's memory to the disk.
func Map(f *os.File, offset, size int64) ([]byte, error) {
	end := offset + size
	mapping, err := windows.CreateFileMapping(windows.Handle(f.Fd()), nil, windows.PAGE_READWRITE, uint32(end>>32), uint32(end), nil)
	if err != nil {
		return nil, err
	}
	defer windows.CloseHandle(mapping) //nolint:errcheck // the view keeps it alive
	at, err := windows.MapViewOfFile(mapping, windows.FILE_MAP_WRITE, uint32(offset>>32), uint32(offset), uintptr(size))
	if err != nil {
		return nil, err
	}
	return unsafe.Slice((*byte)(unsafe.Add(nil, at)), size), nil
}

func address(mem []byte) uintptr { return uintptr(unsafe.Pointer(unsafe.SliceData(mem))) }

// Unmap undoes Map.
func Unmap(mem []byte) error { return windows.UnmapViewOfFile(address(mem)) }

// blank replaces a mapping by private zero pages, unless they are too many to
// commit, or another thread takes the addresses first.
func blank(mem []byte) (kept bool, err error) {
	if err := Unmap(mem); err != nil || len(mem) > mostRetiredBytes {
		return false, err
	}
	_, err = windows.VirtualAlloc(address(mem), uintptr(len(mem)), windows.MEM_RESERVE|windows.MEM_COMMIT, windows.PAGE_READWRITE)
	return err == nil, nil
}

func freeBlank(mem []byte) error { return windows.VirtualFree(address(mem), 0, windows.MEM_RELEASE) }

// MapAt is for C programs, which do not run on Windows.
func MapAt(*os.File, int64, int64, uintptr) ([]byte, error) { return nil, errors.ErrUnsupported }

// Discard does nothing on Windows: the pages go back when the run ends.
func Discard(*os.File, int64, int64) error { return nil }

// status is MEMORYSTATUSEX.
type status struct {
	length, _                    uint32
	total, _, commit, commitLeft uint64
	_                            [3]uint64
}

func readStatus() (s status, err error) {
	s.length = uint32(unsafe.Sizeof(s))
	if ok, _, err := windows.NewLazySystemDLL("kernel32.dll").NewProc("GlobalMemoryStatusEx").Call(uintptr(unsafe.Pointer(&s))); ok == 0 {
		return s, err
	}
	return s, nil
}

// Total returns the bytes of memory that the host has.
func Total() (int64, error) {
	s, err := readStatus()
	return int64(s.total), err
}

// Limits returns the commit limit, which counts memory as soon as it is allocated.
func Limits() []Limit {
	s, err := readStatus()
	if err != nil {
		return nil
	}
	return []Limit{{Name: "this host", Bytes: int64(s.commit), Left: int64(s.commitLeft), Addresses: true}}
}

// UnmapAt has nothing to undo.
func UnmapAt([]byte) error { return nil }

// Clear cannot tell here which pages of a file have been written, so it reports false.
func Clear(*os.File, []byte) bool { return false }
