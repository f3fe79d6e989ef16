//go:build !amd64 && !arm64

package space

// Current returns a goroutine without a stack, and never the same one twice: on
// this processor the real one is not known.
func Current() *Goroutine { return new(Goroutine) }
