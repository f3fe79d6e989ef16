//go:build amd64 || arm64

package space

// Current returns the goroutine that calls it.
func Current() *Goroutine
