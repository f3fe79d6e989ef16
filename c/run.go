package main

// #include "bridge.h"
// #include "RCCE_lib.h"
import "C"

import (
	"github.com/gorcce/gorcce/chip"
	"github.com/gorcce/gorcce/internal/base/fault"
	"github.com/gorcce/gorcce/internal/hw/sched"
	"github.com/gorcce/gorcce/internal/hw/timing"
)

// started says that RCCE's variables have been set.
var started bool

// start does the work of RCCE_init, in whichever call comes first.
func start() {
	started = true
	s, rank := self.Core().Spec(), self.Core().Rank()
	if s.UEs > C.RCCE_MAXNP {
		const why = "cannot start: RCCE's C interface has room for 48 UEs (RCCE_MAXNP); lower -nue, or use the Go interface"
		guest.Chip.Board().Fail(sched.Failure{Rank: rank, Status: usageStatus, Message: why})
		C.gorcce_quit(usageStatus)
	}
	ids := &C.RC_COREID
	for i, core := range s.Cores[:s.UEs] {
		ids[i] = C.int(core)
	}
	C.RC_MY_COREID, C.RC_REFCLOCKGHZ = ids[rank], C.double(guest.Chip.Model().Start().MHz/1000)
	C.RCCE_IAM, C.RCCE_NP = C.int(rank), C.int(s.UEs)
	self.Core().ShareWhileAsleep(lendTurn)
	startMPB()
	describeComm(&C.RCCE_COMM_WORLD, func(int) int { return 0 })
	describeComm(&C.RCCE_P_COMM, func(rank int) int { return s.Mesh.Domain(s.Cores[rank]) })
}

// gorcceInit gives the time, and reports whether the clock is the host's.
//
//export gorcceInit
func gorcceInit(at C.gorcce_site, now *C.double) bool {
	call("RCCE_init", at, func() error {
		*now = C.double(self.Core().Now()) / C.double(1e9*timing.Nanosecond)
		return nil
	})
	return !self.Core().Spec().Sim
}

// gorcceFinalize only shows in the trace. The UE ends with its process, since
// programs go on calling after it, or never call it.
//
//export gorcceFinalize
func gorcceFinalize(at C.gorcce_site) C.int {
	return call("RCCE_finalize", at, func() error { return nil })
}

//export gorcceWtime
func gorcceWtime(at C.gorcce_site) C.double {
	core := join().Core()
	turn.Lock()
	defer turn.Unlock()
	turn.at = at
	return C.double(core.Wtime())
}

//export gorcceErrorString
func gorcceErrorString(at C.gorcce_site, code C.int, text *C.char, length *C.int) C.int {
	return ask("RCCE_error_string", at, func() error {
		room, err := buffer(text, C.RCCE_MAX_ERROR_STRING, fault.ValUndefined)
		if err != nil {
			return err
		}
		var meaning string
		switch {
		case code == C.RCCE_SUCCESS:
			meaning = "success"
		case fault.Known(fault.Code(code)):
			meaning = fault.Code(code).Error()
		default:
			err = refuse(fault.InvalidErrorCode, "%d; pass what a call has returned", code)
		}
		n := copy(room[:len(room)-1], meaning)
		room[n] = 0
		store(length, C.int(n))
		return err
	})
}

//export gorcceDebug
func gorcceDebug(at C.gorcce_site, which, on C.int) C.int {
	return ask([]string{"RCCE_debug_unset", "RCCE_debug_set"}[on], at, func() error {
		switch which {
		case C.RCCE_DEBUG_ALL:
			C.RCCE_debug_synch, C.RCCE_debug_comm, C.RCCE_debug_RPC, C.RCCE_debug_debug = on, on, on, on
		case C.RCCE_DEBUG_SYNCH:
			C.RCCE_debug_synch = on
		case C.RCCE_DEBUG_COMM:
			C.RCCE_debug_comm = on
		case C.RCCE_DEBUG_RPC:
			C.RCCE_debug_RPC = on
		case C.RCCE_DEBUG_DEBUG:
			C.RCCE_debug_debug = on
		default:
			return refuse(fault.DebugFlag, "%d; use one of the RCCE_DEBUG constants", which)
		}
		core := self.Core()
		core.SetDebug(chip.DebugSynch, C.RCCE_debug_synch != 0)
		core.SetDebug(chip.DebugComm, C.RCCE_debug_comm != 0)
		core.SetDebug(chip.DebugPower, C.RCCE_debug_RPC != 0)
		core.SetDebug(chip.DebugErrors, C.RCCE_debug_synch|C.RCCE_debug_comm|C.RCCE_debug_RPC|C.RCCE_debug_debug != 0)
		return nil
	})
}
