package ue

// #include <unistd.h>
// #include "parts.h"
import "C"

import (
	"errors"
	"fmt"
	"io"
	"os"
	"sync/atomic"

	"github.com/gorcce/gorcce/internal/hw/region"
	"github.com/gorcce/gorcce/internal/hw/sched"
	"github.com/gorcce/gorcce/internal/machine"
	"github.com/gorcce/gorcce/internal/run/launch"
)

// process is the home of a UE that has the process to itself.
type process struct {
	guest    *launch.Guest
	switches string // how often each of its threads had run, when threadsMayAct last looked
}

// JoinLauncher attaches to the chip that rccerun has made, or ends the process.
func JoinLauncher() *launch.Guest {
	guest, err := launch.Join()
	switch {
	case errors.Is(err, launch.ErrNoLauncher):
		refuse("this program runs on an emulated SCC; start it with: rccerun -nue 4 %s", os.Args[0])
	case errors.Is(err, region.ErrVersion):
		C.gorcce_flush()
		C._exit(UsageStatus) // rccerun says why, once
	case err != nil:
		refuse("%v", err)
	}
	return guest
}

// refuse ends a process that cannot become a UE.
func refuse(format string, args ...any) { C.gorcce_refuse(C.CString(fmt.Sprintf(format, args...))) }

func (p *process) Arrive() (*machine.Machine, int) {
	if p.guest = JoinLauncher(); p.guest.Rank == sched.Nobody {
		refuse("-mode goroutine runs C programs only on Linux; use -mode process")
	}
	p.guest.Machine.Board().MayHaveThreads(p.HasThreads, p.threadsMayAct) // one of them may yet end a wait
	C.gorcce_joined(nil)
	room := p.guest.Machine.Backtrace(p.guest.Rank)
	C.gorcce_leave_backtrace_in((*C.char)(pointer(&room[0])), C.size_t(len(room)))
	p.guest.Drain()
	return p.guest.Machine, p.guest.Rank
}

func (p *process) BeforeHandoff() {
	C.gorcce_flush()
	p.guest.BeforeHandoff()
}

func (*process) Run(f Function, argument pointer) { C.gorcce_run(f, argument) }

func (*process) Module(pc Site) (path string, bias uintptr) {
	var found C.gorcce_module
	found.pc = C.uintptr_t(pc)
	C.gorcce_find_module(pointer(&found))
	return C.GoString(found.path), uintptr(found.shift)
}

func (*process) Behind(function uintptr) uintptr { return function }

func (*process) HasThreads() bool { return C.gorcce_has_threads() != 0 }

// hasHandlers is call.Hooks.HasHandlers. A tenant can have none.
func hasHandlers() bool { return C.gorcce_has_handlers() != 0 }

// callers returns how many of the process's threads have called the library.
func callers() uint32 { return atomic.LoadUint32((*uint32)(&C.gorcce_callers)) }

func (*process) Stderr() io.Writer { return os.Stderr }

func (*process) Quit(status int) {
	C.gorcce_flush_all(nil)
	C._exit(C.int(status))
}
