package files

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// Watch reports the files that the calling thread's children use: all, or only those that they write. The goroutine must be
// locked to the thread until it ends, since a filter cannot be removed. Each call of report holds up the process that it is about.
//
// A child must close nothing before its exec. Go may be unable to run any goroutine until then, so none could let it go on.
func Watch(all bool, report func(Use)) error {
	// The last flag does nothing here, but a kernel too old to let a call go on refuses it.
	const flags = unix.SECCOMP_FILTER_FLAG_NEW_LISTENER | unix.SECCOMP_FILTER_FLAG_SPEC_ALLOW | unix.SECCOMP_FILTER_FLAG_TSYNC_ESRCH
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return err
	}
	f := filter(all)
	program := unix.SockFprog{Len: uint16(len(f)), Filter: &f[0]}
	listener, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, flags, uintptr(unsafe.Pointer(&program)))
	if errno != 0 {
		return errno
	}
	go serve(listener, uint32(unix.Gettid()), report)
	return nil
}

// filter returns a program that the kernel runs for each system call. It must not hold up any that Go's runtime makes.
func filter(all bool) []unix.SockFilter {
	const numberAt, archAt, argumentsAt = 0, 4, 16 // in struct seccomp_data
	load := func(at int) unix.SockFilter {
		return unix.SockFilter{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: uint32(at)}
	}
	skipUnless := func(test uint16, value uint32, skipped uint8) unix.SockFilter {
		return unix.SockFilter{Code: unix.BPF_JMP | test | unix.BPF_K, K: value, Jf: skipped}
	}
	allow, hold := unix.SockFilter{Code: unix.BPF_RET, K: unix.SECCOMP_RET_ALLOW}, unix.SockFilter{Code: unix.BPF_RET, K: unix.SECCOMP_RET_USER_NOTIF}
	f := []unix.SockFilter{load(archAt), skipUnless(unix.BPF_JEQ, unix.AUDIT_ARCH_I386, 1), allow, load(numberAt)}
	for number, c := range calls {
		if some, is := only[number]; is && all {
			f = append(f, skipUnless(unix.BPF_JEQ, number, uint8(2*len(some.values)+2)), load(argumentsAt+8*some.argument))
			for _, value := range some.values {
				f = append(f, skipUnless(unix.BPF_JEQ, value, 1), hold)
			}
			f = append(f, allow)
		} else if all || c.Manner&Writes != 0 {
			f = append(f, skipUnless(unix.BPF_JEQ, number, 1), hold)
		} else if c.Manner == Opens {
			f = append(f, skipUnless(unix.BPF_JEQ, number, 4), load(argumentsAt+8*(c.paths[0]+1)), skipUnless(unix.BPF_JSET, writing, 1), hold, allow)
		}
	}
	return append(f, allow)
}

// notice is the kernel's struct seccomp_notif.
type notice struct {
	id        uint64
	thread, _ uint32
	number, _ uint32
	_         uint64
	arguments [6]uint64
}

// answer is its struct seccomp_notif_resp.
type answer struct {
	id, _    uint64
	_, flags uint32
}

// serve returns when the watching thread and all its children have ended.
func serve(listener uintptr, own uint32, report func(Use)) {
	defer unix.Close(int(listener)) //nolint:errcheck // it has nothing to flush
	for {
		ready := []unix.PollFd{{Fd: int32(listener), Events: unix.POLLIN}}
		if _, err := unix.Poll(ready, -1); err != nil { // it has been interrupted
			continue
		} else if ready[0].Revents&unix.POLLIN == 0 {
			return
		}
		// Either ioctl fails if a signal has cut the call short. It then comes again, or not at all.
		var n notice
		if _, _, errno := unix.Syscall(unix.SYS_IOCTL, listener, unix.SECCOMP_IOCTL_NOTIF_RECV, uintptr(unsafe.Pointer(&n))); errno != 0 {
			continue
		}
		if n.thread != own {
			for _, use := range calls[n.number].uses(n.thread, n.arguments) {
				report(use)
			}
		}
		goOn := answer{id: n.id, flags: unix.SECCOMP_USER_NOTIF_FLAG_CONTINUE}
		_, _, _ = unix.Syscall(unix.SYS_IOCTL, listener, unix.SECCOMP_IOCTL_NOTIF_SEND, uintptr(unsafe.Pointer(&goOn)))
	}
}
