package site

import (
	"bytes"
	"unsafe"
)

// link is what joins a frame to its caller's.
type link struct {
	caller *link
	pc     uintptr
}

// below returns how far l lies below another link.
func (l *link) below(other *link) uintptr {
	return uintptr(unsafe.Pointer(other)) - uintptr(unsafe.Pointer(l))
}

// Locals returns a copy of the program's frames on this goroutine's stack. Go keeps no
// variable in a register across a call, so they hold all the local ones.
func (s *Finder) Locals() []byte {
	const largestFrame = 1 << 24 // a link that leads further has left this stack, for C's
	first := ownLink()
	for first != nil && s.frameAt(first.pc).library {
		first = first.caller
	}
	if first == nil {
		return nil
	}
	last := first
	for last.caller != nil && last.below(last.caller) < largestFrame {
		last = last.caller
	}
	return bytes.Clone(unsafe.Slice((*byte)(unsafe.Pointer(first)), first.below(last)))
}

// SameLocals compares two such copies. Go may have moved the stack in between, and with it each
// pointer to a local variable. The first word, a link to the next frame, tells how far.
func SameLocals(a, b []byte) bool {
	const size = int(unsafe.Sizeof(uintptr(0)))
	if len(a) != len(b) {
		return false
	}
	change := func(at int) uintptr { return *(*uintptr)(unsafe.Pointer(&a[at])) - *(*uintptr)(unsafe.Pointer(&b[at])) }
	for at := 0; at+size <= len(a); at += size {
		if by := change(at); by != 0 && by != change(0) {
			return false
		}
	}
	return true
}
