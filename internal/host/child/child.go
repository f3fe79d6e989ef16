// Package child starts and signals the processes of a run, and sees that none
// outlives it. They are a process group on Unix, and a job object on Windows.
package child

import (
	"os"
	"strings"
	"syscall"
	"time"

	"github.com/gorcce/gorcce/internal/host/pipe"
)

// Command is a process to start, with what package inherit will find in it.
type Command struct {
	Path           string
	Args, Env      []string
	Stdin          *os.File
	Stdout, Stderr pipe.End

	Chip    *os.File
	Readers []pipe.End // the other ends of Stdout and Stderr, if it is to watch them
	Link    *os.File   // from inherit.NewLink, or nil
	Filler  *os.File   // unless nil, it stands in for each descriptor that would be closed
}

// StartError means that the program could not be executed, and not that the host
// is short of something.
type StartError struct{ Errno syscall.Errno }

func (e *StartError) Error() string { return e.Errno.Error() }

// Exit is how a process ended.
type Exit struct {
	Status  int    // as a shell would give it
	Message string // completes "the program ..."
}

// CommandLine returns words as a user would type them into this system's shell.
func CommandLine(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = quote(word)
	}
	return strings.Join(quoted, " ")
}

// Usage is how a process has fared with the host's scheduler.
type Usage struct {
	Ran, Queued time.Duration // on a CPU, and ready to run without one
	Slices      int64         // the times that it was given one
}
