package launch

import "errors"

// The exit statuses that are a launcher's own.
const (
	StatusFailed     = 1
	StatusUsage      = 2
	StatusFinding    = 3 // a deadlock, or something that the checker found
	StatusUnfinished = 4 // a search has run out of budget
	StatusTimeout    = 124
	StatusSignal     = 128 // plus the signal's number
)

// ending is an error that decides the exit status.
type ending interface {
	error
	ExitStatus() int
}

// Status returns the exit status for err: 0 for nil, else that of the first error
// in it that has one, or else otherwise.
func Status(err error, otherwise int) int {
	if err == nil {
		return 0
	}
	if e, ok := errors.AsType[ending](err); ok {
		return e.ExitStatus()
	}
	return otherwise
}

// ExitStatus returns the UE's own.
func (f *FailureError) ExitStatus() int { return f.Status }

// ExitStatus returns StatusFinding.
func (*StuckError) ExitStatus() int { return StatusFinding }
