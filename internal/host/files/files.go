// Package files tells which files some child processes use, whatever their language.
//
// A filter in the kernel holds up each system call that names a file, until this process has looked at it: see
// seccomp_unotify(2). That takes Linux 5.7 on x86-64. Elsewhere Watch fails.
package files

import "runtime"

// CanWatch says that Watch works here, unless the kernel refuses.
const CanWatch = runtime.GOOS == "linux" && runtime.GOARCH == "amd64"

// Use is what a process is about to do.
type Use struct {
	Path string // absolute
	Manner
}

// Manner is a set of ways to use a file.
type Manner uint8

// The ways.
const (
	Reads  Manner = 1 << iota // its contents, or whether it is there
	Writes                    // its contents, or its name
	Opens                     // and so goes on, until it Closes
	Closes
	Empties // it as it Opens, or would have made it as empty as it is
	Lists   // the names in it, if it is a folder
)
