package files

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"
)

// call says what a system call does, and which of its arguments, counted from 0, tell more.
type call struct {
	Manner
	paths    []int // with none, the first argument is the descriptor of an open file
	relative bool  // each path comes after the descriptor of a folder
}

// A call that changes a name also tells whether that was there.
const (
	changes = Reads | Writes
	removes = changes | Lists
)

// The flags of an open come after its path, and decide its manner.
var calls = map[uint32]call{
	unix.SYS_OPEN: {Opens, []int{0}, false}, unix.SYS_OPENAT: {Opens, []int{1}, true}, unix.SYS_CREAT: {Opens | Writes | Empties, []int{0}, false},

	unix.SYS_CLOSE: {Manner: Closes}, unix.SYS_GETDENTS64: {Manner: Lists},
	unix.SYS_FLOCK: {Manner: Reads}, unix.SYS_FCNTL: {Manner: Reads}, unix.SYS_LSEEK: {Manner: Reads},

	unix.SYS_STAT: {Reads, []int{0}, false}, unix.SYS_LSTAT: {Reads, []int{0}, false}, unix.SYS_ACCESS: {Reads, []int{0}, false},
	unix.SYS_NEWFSTATAT: {Reads, []int{1}, true}, unix.SYS_STATX: {Reads, []int{1}, true},
	unix.SYS_FACCESSAT: {Reads, []int{1}, true}, unix.SYS_FACCESSAT2: {Reads, []int{1}, true},

	unix.SYS_MKDIR: {changes, []int{0}, false}, unix.SYS_MKDIRAT: {changes, []int{1}, true}, unix.SYS_RMDIR: {removes, []int{0}, false},
	unix.SYS_UNLINK: {changes, []int{0}, false}, unix.SYS_UNLINKAT: {removes, []int{1}, true}, unix.SYS_TRUNCATE: {changes, []int{0}, false},
	unix.SYS_CHMOD: {changes, []int{0}, false}, unix.SYS_FCHMODAT: {changes, []int{1}, true},
	unix.SYS_RENAME: {removes, []int{0, 1}, false}, unix.SYS_RENAMEAT: {removes, []int{1, 3}, true}, unix.SYS_RENAMEAT2: {removes, []int{1, 3}, true},
	unix.SYS_LINK: {changes, []int{0, 1}, false}, unix.SYS_LINKAT: {changes, []int{1, 3}, true},
	unix.SYS_SYMLINK: {changes, []int{1}, false}, unix.SYS_SYMLINKAT: {changes, []int{2}, true},
}

// only has the calls that count only if one argument has one of some values.
var only = map[uint32]struct {
	argument int
	values   []uint32
}{
	unix.SYS_FCNTL: {1, []uint32{unix.F_GETLK, unix.F_SETLK, unix.F_SETLKW, unix.F_OFD_GETLK, unix.F_OFD_SETLK, unix.F_OFD_SETLKW}},
	unix.SYS_LSEEK: {2, []uint32{unix.SEEK_CUR}}, // fopen itself goes to the end, to append
}

// writing is the flags with which an open may change a file.
const writing = unix.O_WRONLY | unix.O_RDWR | unix.O_CREAT | unix.O_TRUNC

// uses returns those that a thread makes by a call. Devices, and files without a name, are left out.
func (c call) uses(thread uint32, arguments [6]uint64) (all []Use) {
	add := func(path string, how Manner) {
		if filepath.IsAbs(path) && !strings.HasPrefix(path, "/proc/") && (!strings.HasPrefix(path, "/dev/") || strings.HasPrefix(path, "/dev/shm/")) {
			all = append(all, Use{path, how})
		}
	}
	if c.paths == nil {
		add(pathOf(thread, int32(arguments[0])), c.Manner)
	}
	for _, at := range c.paths {
		path, folder, how := textAt(thread, arguments[at]), int32(unix.AT_FDCWD), c.Manner
		if c.relative {
			folder = int32(arguments[at-1])
		}
		if path == "" || how == Opens && arguments[at+1]&unix.O_TMPFILE == unix.O_TMPFILE {
			continue
		}
		if !filepath.IsAbs(path) {
			path = filepath.Join(pathOf(thread, folder), path)
		}
		if how == Opens {
			how = mannerOfOpen(path, arguments[at+1])
		}
		add(resolve(path), how)
	}
	return all
}

func mannerOfOpen(path string, flags uint64) Manner {
	var file unix.Stat_t
	missing := unix.Stat(path, &file) != nil
	if missing && flags&unix.O_CREAT == 0 || !missing && flags&unix.O_EXCL != 0 {
		return Reads // it fails, which tells whether the file is there
	}
	how := Opens
	if flags&(unix.O_WRONLY|unix.O_APPEND) == 0 || flags&unix.O_EXCL != 0 { // many a log is opened for both, but never read
		how |= Reads
	}
	if flags&writing != 0 {
		how |= Writes
	}
	if flags&unix.O_TRUNC != 0 || flags&unix.O_CREAT != 0 && file.Size == 0 {
		how |= Empties
	}
	return how
}

// resolve follows the symbolic links in a path, whose last part need not exist yet. Those in /proc and /dev depend on who asks.
func resolve(path string) string {
	if strings.HasPrefix(path, "/proc/") || strings.HasPrefix(path, "/dev/") || !filepath.IsAbs(path) {
		return path
	}
	if whole, err := filepath.EvalSymlinks(path); err == nil || path == "/" {
		return whole
	}
	return filepath.Join(resolve(filepath.Dir(path)), filepath.Base(path))
}

// pathOf returns that of a thread's descriptor, or "".
func pathOf(thread uint32, descriptor int32) string {
	link := fmt.Sprintf("/proc/%d/fd/%d", thread, descriptor)
	if descriptor == unix.AT_FDCWD {
		link = fmt.Sprintf("/proc/%d/cwd", thread)
	}
	path, _ := os.Readlink(link)
	return path
}

// textAt returns a C string in a thread's memory, or "".
func textAt(thread uint32, address uint64) string {
	memory, err := os.Open(fmt.Sprintf("/proc/%d/mem", thread))
	if err != nil {
		return ""
	}
	defer memory.Close() //nolint:errcheck // only read
	text := make([]byte, unix.PathMax)
	_, _ = memory.ReadAt(text, int64(address)) // it may well lie near the end of its mapping
	text, _, _ = bytes.Cut(text, []byte{0})
	return string(text)
}
