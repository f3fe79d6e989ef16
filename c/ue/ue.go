// Package ue is the life of a C program as a UE: how it joins the chip, how its
// threads share one core, and how it ends. The libraries in c/rcce and c/gaspi
// stand on it.
//
// Every call from C comes through ue.h, and names its UE. So a library keeps no
// state in Go's variables, but in a Local, and reaches C's through Own.
package ue

// #cgo CFLAGS: -Wall -fno-omit-frame-pointer
// #cgo linux LDFLAGS: -ldl
// #include "parts.h"
// #include "ue.h"
import "C"

import (
	"embed"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/gorcce/gorcce/internal/base/fault"
	"github.com/gorcce/gorcce/internal/call"
	"github.com/gorcce/gorcce/internal/hw/cpu"
	"github.com/gorcce/gorcce/internal/hw/sched"
	"github.com/gorcce/gorcce/internal/hw/spec"
	"github.com/gorcce/gorcce/internal/lib/unit"
	"github.com/gorcce/gorcce/internal/machine"
)

// Header is there for Go's build cache, as include.Headers is.
//
//go:embed *.h
var Header embed.FS

// UsageStatus is the exit status of a program that cannot run as it was started.
const UsageStatus = C.USAGE_STATUS

// UE is one C program on one core.
type UE struct {
	*unit.Unit // nil until Join
	turn

	// Instrumented is set, before Join, by a program that rccecc -instrument has built.
	Instrumented bool
	// Around, if that has set it, is a function in the UE's copy that takes the gorcce_callback of each Run, and must call it.
	Around Function
	// HeapBlock, if that has set it, returns the block of the program's heap that holds an address.
	HeapBlock func(address uintptr) (_ cpu.Span, known bool)
	// OnCallback, if that has set it, hears of each WillCall.
	OnCallback func(function uintptr)

	home        Home
	ownsProcess bool
	shift       uintptr // from this process's C variables to the UE's copy of them
	joining     sync.Once
	atExit      []func()
	warned      sync.Map // of warning
}

// Home is where a UE's C code runs: a process of its own, or package tenant.
type Home interface {
	// Arrive returns the UE's chip and rank, once the UE may begin.
	Arrive() (m *machine.Machine, rank int)
	// BeforeHandoff keeps output in the order of virtual time.
	BeforeHandoff()
	// Run calls a function of the program.
	Run(f Function, argument pointer)
	// Module returns the file that holds an address, or "" for the program itself,
	// and its load bias: how far it is from where it was linked.
	Module(pc Site) (path string, bias uintptr)
	// Behind returns the code that a pointer to a function leads to. A tenant's may be that of a stub.
	Behind(function uintptr) uintptr
	HasThreads() bool
	Stderr() io.Writer
	// Quit ends the UE without its exit handlers, which could call the library again.
	Quit(status int)
}

// all is the UEs of this process.
var all = []*UE{{home: new(process), ownsProcess: true}}

// Host makes this process hold a UE for each home, in place of its own. Call it while none
// runs. The libraries forget the earlier UEs, and their chip.
func Host(homes []Home) []*UE {
	for value := range locals.Range {
		value.(interface{ forget() }).forget()
	}
	sites.texts.Clear()
	all = nil
	for _, home := range homes {
		all = append(all, &UE{home: home})
	}
	return all
}

// Place says how far the UE's copy of the program is from this process's own.
func (u *UE) Place(shift uintptr) { u.shift = shift }

// At returns the UE that a gorcce_site names.
func At(index int) *UE { return all[index] }

// Local is a value that each UE has one of.
type Local[T any] struct {
	New    func(*UE) *T
	values [spec.MaxProcesses]atomic.Pointer[T]
}

// At returns the value of the UE that a gorcce_site names.
func (l *Local[T]) At(index int) *T {
	value := &l.values[index]
	if value.Load() == nil {
		value.CompareAndSwap(nil, l.New(At(index)))
		locals.Store(l, true)
	}
	return value.Load()
}

// locals has each Local that has been used as a key.
var locals sync.Map

func (l *Local[T]) forget() { clear(l.values[:len(all)]) }

// Join puts the UE on its core, on the first call. If it cannot, it ends the program.
func (u *UE) Join() { u.joining.Do(u.join) }

func (u *UE) join() {
	c, rank := u.home.Arrive()
	fit := u.Instrumented || c.RunWithoutProbes()
	hooks := u.hooks(c, func() uintptr { return uintptr(u.at) }, u.lend)
	if c.Spec().Sim {
		hooks.Freed, hooks.Locals, hooks.Digest = u.watchFrees(), u.locals, u.digest
		hooks.HasHandlers = hasHandlers
		if runtime.GOOS == "linux" { // elsewhere that is not known
			hooks.HasThreads = u.Threaded
		}
	}
	if p, is := u.home.(*process); is {
		hooks.Unpin = p.guest.Unpin
	}
	ctx := call.New(c, rank, hooks)
	ctx.Begin()
	u.Unit = unit.New(ctx)
	if !fit {
		u.Fail(UsageStatus, "runs a program whose work cannot be seen: give rccerun its source, compile it with rccecc -instrument, or run it with -sim")
	}
}

// Machine returns the machine that the UE has joined.
func (u *UE) Machine() *machine.Machine { return u.Context().Machine() }

// AtExit names a function to run as the UE ends. Call it with the turn.
func (u *UE) AtExit(f func()) { u.atExit = append(u.atExit, f) }

// gorcceExit ends the UE when its program exits. The status is not known yet, so
// it is whoever learns it that records the end on the board.
//
//export gorcceExit
func gorcceExit(at C.gorcce_site) {
	u := At(int(at.ue))
	if u.Unit == nil {
		return
	}
	if u.mu.TryLock() && u.Alone() { // else another thread is still in a call
		for _, f := range u.atExit {
			f()
		}
		u.Context().Close()
		u.Unlock()
	}
	u.home.BeforeHandoff()
}

// EndAbruptly is gorcceExit for a program that dies, or that skips its exit handlers. If it has
// probes, its last work thus goes on the clock, and the UEs that are earlier get their turns.
func (u *UE) EndAbruptly() {
	if u.Unit == nil || u.Context().Work == nil || !u.mu.TryLock() {
		return
	}
	defer u.mu.Unlock()
	if u.Alone() {
		u.Context().Close()
	}
}

//export gorcceEndAbruptly
func gorcceEndAbruptly(at C.gorcce_site) {
	u := At(int(at.ue))
	if u.ownsProcess {
		// The program may have died in malloc, which Go needs for a new thread. A locked thread leaves that to another.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
	}
	u.EndAbruptly()
}

// Fail ends the UE, and has rccerun say why. The message completes "UE 3 (core 03) ...".
func (u *UE) Fail(status int, message string) {
	u.Machine().Board().Fail(sched.Failure{Rank: u.Context().Rank(), Status: status, Message: message})
	u.home.Quit(status)
}

// QuitIfStopped ends the UE if err says that the run is over. C programs ignore
// what calls return, and would compute on with data that never came.
func (u *UE) QuitIfStopped(err error) {
	if errors.Is(err, fault.Stopped) {
		u.home.Quit(1) // rccerun knows the cause, and ignores this status
	}
}

type warning struct {
	call string
	code fault.Code
}

// Warn prints a call's first error of each kind, since old programs ignore error codes.
func (u *UE) Warn(name string, at Site, err error) {
	if u.Context().Debugging(call.DebugErrors) {
		return // the context has printed it
	}
	if _, said := u.warned.LoadOrStore(warning{name, fault.Of(err)}, true); said {
		return
	}
	text := err.Error()
	if where := u.Line(at); where != "" && !strings.HasSuffix(text, ")") { // a call's errors end with their line
		text += " (" + filepath.Base(where) + ")"
	}
	u.Say("%s", text)
}

// Say prints a line of the library's on the UE's stderr.
func (u *UE) Say(format string, args ...any) {
	fmt.Fprintf(u.home.Stderr(), "rcce: "+format+"\n", args...)
}
