package guard

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// This file runs in a signal handler, on any thread, and unknown to Go's runtime. So its
// functions must not grow their stack, allocate, store a pointer or call the race detector.

const (
	readWrite = unix.PROT_READ | unix.PROT_WRITE

	// Of sigaction(2).
	saSiginfo, saRestorer, saOnStack, saRestart, saResetHand = 4, 1 << 26, 1 << 27, 1 << 28, 1 << 31
	sigIgnore                                                = 1

	trapFlag   = 1 << 8 // of RFLAGS: trap after the next instruction
	singleStep = 2      // the code of such a SIGTRAP, which is TRAP_TRACE
	writeFault = 1 << 1 // of a page fault's error code

	// synchronous is the signals that an instruction itself can raise.
	synchronous = 1<<(unix.SIGSEGV-1) | 1<<(unix.SIGTRAP-1) | 1<<(unix.SIGBUS-1) | 1<<(unix.SIGFPE-1) | 1<<(unix.SIGILL-1)
)

// displaced is the handlers that get the signals which are not ours.
var displaced struct{ fault, trap action }

// signalInfo is the start of a siginfo_t.
type signalInfo struct {
	_       [2]int32
	code    int32 // above 0 if an instruction has raised the signal
	address uintptr
}

// context is the kernel's struct ucontext: the thread, as it will go on.
type context struct {
	_                          [5]uintptr
	numbered                   [8]uintptr // R8 to R15
	di, si, bp, bx, dx, ax, cx uintptr
	sp, pc, flags              uintptr
	_                          uintptr
	errorCode                  uintptr
	_                          [3 + 1 + 8]uintptr
	mask                       uintptr
}

// step is the instruction that a guard is letting through.
type step struct {
	thread uintptr // that runs it, or 0
	mask   uintptr // the signals that the thread had blocked
	opened int
	pages  [4]uintptr // a copy has two operands, and each may lie on two
}

// In guard_linux_amd64.s.
func entryPoints() (entry, restorer uintptr)
func systemCall(number, a, b, c, d uintptr) uintptr
func stackBounds() (low, high uintptr)
func setTrapFlag()

//go:noescape
func claim(word *uintptr, value uintptr) bool

// handler is what the assembly calls. A call by name would go through a wrapper, which
// enters the race detector even if the signal has come from there.
var handler = handle

var _ = handler // the linter does not read assembly

// handle is given SIGSEGV and SIGTRAP. It returns the handler to pass the signal on to, or 0.
//
//go:nosplit
//go:norace
func handle(signal uintptr, info *signalInfo, c *context) (next uintptr) {
	thread := systemCall(unix.SYS_GETTID, 0, 0, 0, 0)
	old := &displaced.trap
	if signal == uintptr(unix.SIGSEGV) {
		if old = &displaced.fault; info.code > 0 && fault(thread, info.address, c) {
			return 0
		}
	}
	stepped := old == &displaced.trap && info.code == singleStep
	for g := guards.first; g != nil; g = g.next {
		if g.step.thread == thread {
			g.endStep(c)
			stepped = old == &displaced.trap
		}
	}
	if stepped {
		c.flags &^= trapFlag
		for g := guards.first; g != nil; g = g.next {
			if g.trace.thread == thread {
				g.trace.add(c)
			}
		}
		return 0
	}
	if old.handler > sigIgnore && old.flags&saResetHand == 0 {
		return old.handler
	}
	// The kernel must act on it. A fault comes again by itself.
	if sigaction(signal, old, nil); info.code <= 0 || old == &displaced.trap {
		systemCall(unix.SYS_TKILL, thread, signal, 0, 0)
	}
	return 0
}

// fault reports whether an address is guarded, and if so lets the access happen.
//
//go:nosplit
//go:norace
func fault(thread, address uintptr, c *context) bool {
	lowered := false
	for g := guards.first; g != nil; g = g.next {
		for i := 0; i < g.watched; i++ {
			if address-g.ranges[i].start >= g.ranges[i].size {
				continue
			}
			if g.raised {
				return g.admit(thread, g.ranges[i], address, c)
			}
			lowered = true
		}
	}
	return lowered && protect(pages{address &^ (page - 1), page}, readWrite) // as another thread lowered it
}

// admit logs an access to a range, and opens the memory for it.
//
//go:nosplit
//go:norace
func (g *Guard) admit(thread uintptr, whole pages, address uintptr, c *context) bool {
	s := &g.step
	if s.thread != thread {
		for !claim(&s.thread, thread) {
			systemCall(unix.SYS_SCHED_YIELD, 0, 0, 0, 0)
		}
		// Another handler that cut in now would be stepped through instead.
		s.mask, s.opened, c.mask = c.mask, 0, ^uintptr(synchronous)
	}
	open, a := pages{address &^ (page - 1), page}, &g.log[min(g.logged, len(g.log)-1)]
	a.Writes, a.Many, a.PC = c.errorCode&writeFault != 0, g.logged >= maxSingle || s.opened == len(s.pages), c.pc
	findCallers(a, c)
	if g.logged >= maxSingle+maxPages {
		open = whole
	}
	if g.logged = min(g.logged+1, len(g.log)); a.Many {
		a.Start, a.Size, a.Checks = open.start, open.size, false
	} else {
		a.Start = address
		a.Size, a.Checks = decode((*code)(unsafe.Add(nil, c.pc)))
		s.pages[s.opened] = open.start
		s.opened++
	}
	if c.flags |= trapFlag; s.opened == 0 {
		g.endStep(c)
	}
	if a.Writes {
		return protect(open, readWrite)
	}
	return protect(open, unix.PROT_READ)
}

// endStep protects the pages that an instruction has needed, and lets its thread run on.
//
//go:nosplit
//go:norace
func (g *Guard) endStep(c *context) {
	s := &g.step
	for i := 0; i < s.opened && g.raised; i++ {
		protect(pages{s.pages[i], page}, unix.PROT_NONE)
	}
	c.flags, c.mask = c.flags&^trapFlag, s.mask
	s.thread = 0
}

// findCallers follows the frame pointers, as far as they stay in a stack whose end is known.
//
//go:nosplit
//go:norace
func findCallers(a *Access, c *context) {
	low, high := stackBounds()
	a.Callers[0] = *(*uintptr)(unsafe.Add(nil, c.sp))
	for i, bp := 1, c.bp; i < len(a.Callers); i++ {
		if a.Callers[i] = 0; low <= c.sp && c.sp <= bp && bp < high && high-bp >= 16 {
			frame := (*[2]uintptr)(unsafe.Add(nil, bp))
			bp, a.Callers[i] = frame[0], frame[1]
		}
	}
}

//go:nosplit
//go:norace
func protect(r pages, how uintptr) bool {
	return systemCall(unix.SYS_MPROTECT, r.start, r.size, how, 0) == 0
}

//go:nosplit
//go:norace
func sigaction(signal uintptr, set, old *action) {
	systemCall(unix.SYS_RT_SIGACTION, signal, uintptr(unsafe.Pointer(set)), uintptr(unsafe.Pointer(old)), unsafe.Sizeof(set.mask))
}
