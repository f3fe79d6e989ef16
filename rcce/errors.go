package rcce

import "github.com/gorcce/gorcce/internal/base/fault"

// Code is a kind of error. Every error of the library wraps one, so test for it
// with errors.Is, or get it with errors.As. Its number is RCCE's error code, where
// RCCE has one.
type Code = fault.Code

// The kinds of error that RCCE knows.
const (
	ErrTarget           = fault.Target           // a put outside its block
	ErrSource           = fault.Source           // a get outside its block
	ErrRank             = fault.ID               // no such UE, or a blocking message to oneself
	ErrLength           = fault.MessageLength    // lengths that differ, or are not whole lines
	ErrFlagUndefined    = fault.FlagUndefined    // a nil or freed flag
	ErrOverlap          = fault.DataOverlap      // a copy onto itself
	ErrAlignment        = fault.Alignment        // an offset or block size that is not whole lines
	ErrDebugSwitch      = fault.DebugFlag        // an unknown debug switch
	ErrFlagNotAllocated = fault.FlagNotAllocated // no room for a flag
	ErrNil              = fault.ValUndefined     // a missing argument
	ErrCommUndefined    = fault.CommUndefined    // a nil or freed communicator
	ErrOp               = fault.IllegalOp        // an unknown reduction
	ErrType             = fault.IllegalType      // an element type with pointers
	ErrMalloc           = fault.Malloc           // no room, or a second free
)

// The kinds of error that RCCE does not detect.
const (
	ErrDeadlock  = fault.Deadlock  // from Run: no UE can continue
	ErrWatchdog  = fault.Watchdog  // from Run: a UE keeps its turn under Sim
	ErrConfig    = fault.Config    // from Run: settings that cannot work
	ErrStopped   = fault.Stopped   // the run has ended, so the UE should return
	ErrPeerDied  = fault.PeerDied  // under KeepGoing: the call needs a UE that has failed
	ErrMismatch  = fault.Mismatch  // UEs make different collective calls
	ErrCancelled = fault.Cancelled // the request was cancelled
	ErrArgument  = fault.Argument  // any other argument that cannot work
)
