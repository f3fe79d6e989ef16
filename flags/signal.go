package flags

import (
	"errors"

	"github.com/gorcce/gorcce/chip"
)

// Signal is a flag as two UEs use it: each writes the other's copy, and waits on
// its own. Every flag is written and waited for through one: the program's, those
// of messages, and those of barriers.
type Signal struct {
	core *chip.Core
	why  *chip.Wait // describes a wait for one of the library's flags; nil for the program's

	in, out         chip.FlagByte // the copy that this UE reads, and the one that it writes
	inMask, outMask byte
	peer            int32

	futile *func() bool // see Unless; a pointer, so that signals can be compared
}

// NewSignal joins mine, a flag in this UE's MPB, and theirs, one in a peer's. If why
// is Remote the two change places, so that each UE writes at home and reads afar.
func NewSignal(core *chip.Core, peer int, mine, theirs Flag, why *chip.Wait) Signal {
	in, out := mine.in(core, core.Rank()), theirs.in(core, peer)
	if why != nil && why.Remote {
		return Signal{core, why, out, in, theirs.mask, mine.mask, int32(peer), nil}
	}
	return Signal{core, why, in, out, mine.mask, theirs.mask, int32(peer), nil}
}

// isPrograms tells the program's flags, which may race, from the library's own.
func (s *Signal) isPrograms() bool { return s.why == nil }

// Set sets the peer's copy. Once the peer sees that, it sees what this UE has put before.
func (s *Signal) Set() { s.Write(true) }

// Take waits until this UE's copy is set, and clears it for the next time.
func (s *Signal) Take() error { return s.wait(true, true) }

// Write sets or clears the peer's copy.
func (s *Signal) Write(set bool) {
	var value byte
	if set {
		value = s.outMask & -s.outMask // its lowest bit: a byte flag holds 0 or 1
	}
	if s.isPrograms() {
		s.core.Sync() // the program's flags may race, so time decides who is first
		s.core.WriteFlag(s.out, s.outMask, value)
	} else {
		s.core.ChangeFlag(s.out, value^s.outMask, value)
	}
}

// Clear clears this UE's copy.
func (s *Signal) Clear() {
	if s.isPrograms() {
		s.core.Sync()
		s.core.WriteFlag(s.in, s.inMask, 0)
	} else {
		s.core.ClearFlag(s.in, s.inMask)
	}
}

// IsSet peeks at this UE's copy. That is free, so call Saw or Wait before acting on it.
func (s *Signal) IsSet() bool { return s.in.Peek()&s.inMask != 0 }

// Saw accounts for a look that found one of the library's flags set.
func (s *Signal) Saw() { s.core.SawFlag(s.in, s.inMask, s.inMask, true) }

// Wait blocks until this UE's copy is as wanted, or the run stops.
func (s *Signal) Wait(set bool) error { return s.wait(set, false) }

func (s *Signal) wait(set, thenClear bool) error {
	for try := 0; ; try++ {
		if value := s.in.Peek() & s.inMask; !s.isPrograms() && (value != 0) == set {
			s.core.SawFlag(s.in, s.inMask, value, true)
			break
		}
		if s.isPrograms() || !s.core.Linger(try) {
			if err := s.sleep(set); err != nil {
				return err
			}
			break
		}
	}
	if thenClear {
		s.Clear()
	}
	return nil
}

// ErrFutile ends a wait for a flag that will not be written.
var ErrFutile = errors.New("the peer will not write the flag")

// Unless makes a long wait end with ErrFutile if futile reports true.
func (s *Signal) Unless(futile func() bool) { s.futile = &futile }

// sleep is the rest of a wait that was not over in a moment.
func (s *Signal) sleep(set bool) error {
	var wait chip.Wait
	if s.why != nil {
		wait = *s.why
	} else {
		s.core.Sync()
		wait.For = s.in.Goal(set)
	}
	wait.Peer, wait.Owner = int(s.peer), s.in.UE()
	if s.isPrograms() && s.core.Guided() {
		if err := s.core.Search().StepFlag(&wait, s.in, s.inMask); err != nil {
			return err
		}
	}
	futile := false
	err := s.core.Await(&wait, func() bool {
		value := s.in.Peek() & s.inMask
		if (value != 0) != set {
			futile = s.futile != nil && (*s.futile)()
			return futile
		}
		s.core.SawFlag(s.in, s.inMask, value, s.why != nil)
		return true
	})
	if futile {
		return ErrFutile
	}
	return err
}
