package rcce

import (
	"github.com/gorcce/gorcce/chip"
	"github.com/gorcce/gorcce/internal/base/fault"
)

// Debug is a set of switches, each of which makes a UE print on standard error.
type Debug uint8

// RCCE's debug switches.
const (
	DebugSynch  = Debug(chip.DebugSynch)  // entering and leaving barriers
	DebugComm   = Debug(chip.DebugComm)   // each message
	DebugPower  = Debug(chip.DebugPower)  // each change of power
	DebugErrors = Debug(chip.DebugErrors) // each error, as it is made
	DebugAll    = DebugSynch | DebugComm | DebugPower | DebugErrors
)

// SetDebug turns switches on or off for this UE.
func (ue *UE) SetDebug(switches Debug, on bool) error {
	return ue.do("SetDebug", func() error {
		if switches&^DebugAll != 0 {
			return ue.core().Errorf(fault.DebugFlag, "%#x; use the Debug constants", switches)
		}
		ue.core().SetDebug(chip.Debug(switches), on)
		return nil
	})
}
