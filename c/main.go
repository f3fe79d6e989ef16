// Command c is built as a C archive, libRCCE.a, which gives C and C++ programs the
// Go library under the names of RCCE, iRCCE and GASPI. The headers are in include.
//
// Each public call is a small C function, which adds the address that it was
// called from and passes on to a Go export. That checks the C arguments, and
// calls the same code as a Go program would. No protocol is written here.
// Read this file, call.go, and then message.c beside message.go.
package main

// #cgo CFLAGS: -I${SRCDIR}/include -Wall -Werror
// #cgo linux LDFLAGS: -ldl
// #include "bridge.h"
import "C"

import (
	"embed"
	"errors"
	"fmt"
	"os"
	"runtime"
	"sync"

	"github.com/gorcce/gorcce/internal/base/fault"
	"github.com/gorcce/gorcce/internal/hw/region"
	"github.com/gorcce/gorcce/internal/hw/sched"
	"github.com/gorcce/gorcce/internal/lib/unit"
	"github.com/gorcce/gorcce/internal/run/launch"
)

// Go's build cache sees a change to a header in a subfolder only if it is embedded.
//
//go:embed include
var _ embed.FS

func main() {}

// The process's one UE. join sets both.
var (
	guest *launch.Guest
	self  *unit.Unit

	joining sync.Once
)

const usageStatus = 2

// join makes the process a UE, on its first call, and returns that UE. If it
// cannot, it ends the process.
func join() *unit.Unit {
	joining.Do(func() {
		var err error
		switch guest, err = launch.Join(); {
		case errors.Is(err, launch.ErrNoLauncher):
			quit(usageStatus, "this program runs on an emulated SCC; start it with: rccerun -nue 4 %s", os.Args[0])
		case errors.Is(err, region.ErrVersion), err == nil && guest.Rank == sched.Nobody:
			C.gorcce_quit(usageStatus) // rccerun says why, once
		case err != nil:
			quit(usageStatus, "%v", err)
		}
		C.gorcce_joined()
		C.gorcce_flush()
		core := guest.Core()
		core.SetLocator(turn.locate)
		core.SetBeforeHandoff(beforeHandoff)
		core.Begin()
		if core.Spec().Sim && guest.Chip.Board().Stopped() != sched.NotStopped {
			C.gorcce_quit(1) // its turn never came
		}
		self = unit.New(core)
	})
	return self
}

// beforeHandoff keeps output in the order of virtual time.
func beforeHandoff() {
	C.gorcce_flush()
	guest.BeforeHandoff()
}

// quit ends the process with a message.
func quit(status C.int, format string, args ...any) {
	C.gorcce_flush()
	fmt.Fprintf(os.Stderr, "rcce: "+format+"\n", args...)
	C.gorcce_quit(status)
}

// quitIfStopped ends the process if err says that the run is over. C programs
// ignore what calls return, and would compute on with data that never came.
func quitIfStopped(err error) {
	if errors.Is(err, fault.Stopped) {
		C.gorcce_quit(1) // rccerun knows the cause, and ignores this status
	}
}

// gorcceExit ends the UE when its process exits. Only rccerun learns the status,
// so it is rccerun that records the end on the board.
//
//export gorcceExit
func gorcceExit() {
	if self != nil && turn.TryLock() && sleepers == 0 { // else another thread is still in a call
		leaveRequests()
		self.Core().Close()
	}
	C.gorcce_flush()
	guest.Drain()
}

//export gorcceIsGoCode
func gorcceIsGoCode(address C.uintptr_t) bool { return runtime.FuncForPC(uintptr(address)) != nil }
