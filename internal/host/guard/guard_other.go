//go:build !linux || !amd64

package guard

import "errors"

// Guard watches some memory.
type Guard struct{}

// New returns a guard, or says why the host cannot have one.
func New() (*Guard, error) { return nil, errors.New("that needs Linux on x86-64") }

// Watch adds some memory.
func (*Guard) Watch([]byte) error { return nil }

// Forget undoes Watch.
func (*Guard) Forget([]byte) {}

// Raise starts to log accesses.
func (*Guard) Raise() {}

// Lower returns the accesses since Raise.
func (*Guard) Lower() []Access { return nil }

// Follow starts to log instructions.
func (*Guard) Follow() {}

// Unfollow returns the instructions since Follow.
func (*Guard) Unfollow() (log []Instruction, whole bool) { return nil, false }

// OutsideOf says what some instructions have had to do with besides memory.
func OutsideOf([]Instruction) Outside { return Outside{} }

// Close ends the guard.
func (*Guard) Close() {}
