//go:build !linux

package child

// AddUsage adds nothing: only Linux tells.
func (Process) AddUsage(*Usage) {}
