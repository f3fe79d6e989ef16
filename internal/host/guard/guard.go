// Package guard lists the accesses that a process makes to some of its memory, whatever code makes them.
//
// While a guard is raised, its pages are protected. An access then faults, and the signal handler in
// handler_unsafe_linux_amd64.go logs it, lets that one instruction run, and protects the page again. The
// program notices nothing but the time, unless it hands such memory to a system call, which fails with EFAULT.
//
// A guard can also follow a thread, and list every instruction that it runs.
//
// Only Linux on x86-64 lets a process run itself one instruction at a time. Elsewhere New fails.
package guard

// Access is what one instruction has done, or many.
type Access struct {
	Start, Size uintptr // Size may be too large, but never too small
	Writes      bool    // it may have read too
	// Many says that any number of accesses may have followed in this range. A guard
	// logs whole pages like that once single instructions have taken it too long.
	Many bool
	// Checks says that the instruction is the one with which Go tests a pointer for nil.
	Checks bool

	// PC is the instruction's address. Callers has return addresses, as far as they could be
	// found: first the word on top of the stack, which is one only in a function with no frame.
	PC      uintptr
	Callers [12]uintptr
}

// Outside is what a thread has had to do with besides memory.
type Outside struct {
	Clock  bool // it has read the processor's time-stamp counter
	System bool // it has made a system call that neither waits nor prints
}

// Instruction is a thread that is about to run one.
type Instruction struct {
	PC        uintptr
	Registers [16]uintptr // RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, and R8 to R15
	// The goroutine's stack lies between these.
	StackLow, StackHigh uintptr
}
