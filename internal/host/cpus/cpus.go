// Package cpus decides which of the host's CPUs a run uses. UEs that mostly pass
// messages are faster on one than on several: narrow.go sees to that for
// goroutines, and huddle_linux.go for the processes of a simulation.
package cpus

import "time"

// Gathering is what the processes of a huddle share. Only the holder of the turn touches it.
type Gathering struct {
	home    int
	settled bool          // home has been chosen
	until   time.Duration // the age of the run at which to look for a better one
}
