package guard

import (
	"runtime"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/unix"
)

// maxInstructions is how far a goroutine is followed. Each takes some microseconds.
const maxInstructions = 1 << 15

// trace is the instructions of the thread that a guard follows.
type trace struct {
	thread uintptr // or 0
	lost   bool    // it has run on alone
	count  int
	log    *[maxInstructions]Instruction
}

// Follow starts to log the instructions of the calling goroutine, which stays on its thread until Unfollow.
func (g *Guard) Follow() {
	t := &g.trace
	if t.log == nil {
		t.log = new([maxInstructions]Instruction)
	}
	runtime.LockOSThread()
	t.lost, t.count = false, 0
	atomic.StoreUintptr(&t.thread, uintptr(unix.Gettid()))
	setTrapFlag()
}

// Unfollow returns the instructions since Follow, which last until the next. whole is false if some are missing.
func (g *Guard) Unfollow() (log []Instruction, whole bool) {
	t := &g.trace
	if atomic.SwapUintptr(&t.thread, 0) != uintptr(unix.Gettid()) {
		return nil, false // this is another goroutine
	}
	runtime.UnlockOSThread()
	return t.log[:t.count], !t.lost
}

// add logs the instruction that a thread has come to, and has it trap again after that. It is part of the signal handler.
//
//go:nosplit
//go:norace
func (t *trace) add(c *context) {
	// A thread that has blocked SIGTRAP is killed by the next.
	const firstByte, secondByte = 0x0f, 0x05 // of SYSCALL
	next := (*code)(unsafe.Add(nil, c.pc))
	masks := c.ax == unix.SYS_RT_SIGPROCMASK && next[0] == firstByte && next[1] == secondByte
	if t.lost = t.lost || masks || t.count == maxInstructions; t.lost {
		return
	}
	in := &t.log[t.count]
	r := &in.Registers
	in.PC, r[0], r[1], r[2], r[3], r[4], r[5], r[6], r[7] = c.pc, c.ax, c.cx, c.dx, c.bx, c.sp, c.bp, c.si, c.di
	*(*[8]uintptr)(r[8:]) = c.numbered
	in.StackLow, in.StackHigh = stackBounds()
	t.count++
	c.flags |= trapFlag
}
