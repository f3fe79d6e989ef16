package ue

// #include <sys/auxv.h>
// #include "parts.h"
// #include "seat.h"
import "C"

import (
	"debug/elf"
	"fmt"
	"io"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"

	"github.com/gorcce/gorcce/chip"
	"github.com/gorcce/gorcce/internal/hw/sched"
	"github.com/gorcce/gorcce/internal/hw/spec"
)

// tenant is the home of a UE that shares its process with the others, under -mode
// goroutine. It has what a process would have of its own: a copy of the program, of
// the loader and of every library, a stack, and a thread pointer. It lacks a thread.
//
// A call from C that waited in Go would hold one. So the call is turned round: the
// UE's goroutine resumes the tenant, which runs until its next call of the library,
// leaves the arguments on its seat, and stops. The goroutine makes the call as any
// Go UE does. To Go a running tenant is a call into C, so one that computes, spins or
// sleeps keeps its thread, and the other UEs get new ones.
type tenant struct {
	seat   *C.gorcce_seat
	shift  uintptr // from the host's copy of the program
	export export
	*outlets

	host  *host
	ue    *UE
	rank  int
	stack *stack

	// Under the virtual clock, what UEs print before their first call and after the run
	// is stopped comes in the order of rank, as it does from processes.
	previous     *tenant // nil for the first, or on the native clock
	begun, ended chan struct{}
}

// settle gives the tenant its copy of the program, ready to start in its loader.
func (t *tenant) settle() error {
	p := t.host.program
	shift, loaderShift, err := p.copy()
	if err != nil {
		return err
	}
	if t.stack, err = newStack(p, t.rank); err != nil {
		return err
	}
	t.shift, t.ue.shift = shift-p.shift, shift-p.shift
	*Own(t.ue, &C.gorcce_ue), *Own(t.ue, &C.gorcce_own_hatch) = C.int(t.rank), &t.seat.hatch

	notes := []uintptr{C.AT_SEAT, addressOf(t.seat)}
	for note := range slices.Chunk(p.notes, 2) {
		kind, value := note[0], note[1]
		switch kind {
		case C.AT_PHDR:
			value = uintptr(p.part(elf.PT_PHDR).Vaddr) + shift
		case C.AT_ENTRY:
			value = uintptr(p.Entry) + shift
		case C.AT_BASE:
			value = loaderShift
		}
		notes = append(notes, kind, value)
	}
	environment := append(slices.Clip(t.host.environment),
		fmt.Sprintf("%s=%d", spec.EnvRank, t.rank), fmt.Sprintf("%s=%d", spec.EnvCore, t.host.chip.Spec().Cores[t.rank]),
		"LD_PRELOAD="+p.standIns+" "+t.host.preloaded)
	t.seat.preload = at[*C.char](t.stack.fill(t.host.args, environment, notes))
	C.gorcce_first_frame(t.seat, C.uintptr_t(t.stack.sp), C.uintptr_t(uintptr(p.loader.Entry)+loaderShift))
	if failed := C.gorcce_show_stack(t.seat, C.int(t.rank)); failed != 0 {
		return syscall.Errno(failed)
	}
	return nil
}

// live is the tenant's goroutine.
func (t *tenant) live() {
	defer close(t.ended)
	defer t.surviveBadBuffer()
	debug.SetPanicOnFault(true)
	go func() {
		t.awaitPrevious()
		t.carry()
	}()
	if err := t.settle(); err != nil {
		t.end(UsageStatus, fmt.Sprintf("cannot be loaded: %v; use fewer UEs, or -mode process", err))
	}
	t.serve(nil, nil)
}

// serve lets the tenant run, first on an errand if there is one, and meets its wishes
// until that is done.
func (t *tenant) serve(errand Function, argument pointer) {
	seat := t.seat
	for {
		C.gorcce_resume(C.uintptr_t(addressOf(seat)), C.uintptr_t(addressOf(errand)), C.uintptr_t(uintptr(argument)))
		runtime.KeepAlive(argument)
		errand = nil
		switch seat.wish {
		case C.WISH_CALL:
			t.export.code = addressOf(seat.function) - t.shift
			t.export.call(seat.argument)
		case C.WISH_RETURN:
			return
		case C.WISH_LOADED:
			C.gorcce_show_files(seat, t.host.path)
		default:
			t.end(t.fate())
		}
	}
}

// fate returns the status with which the tenant has ended, and words for it.
func (t *tenant) fate() (status int, message string) {
	status = int(t.seat.status)
	switch t.seat.wish {
	case C.WISH_EXIT:
		return status, fmt.Sprintf("exited with status %d", status)
	case C.WISH_REFUSED:
		return UsageStatus, fmt.Sprintf("called %s%s, which UEs that share a process cannot do; use -mode process", C.GoString(t.seat.refused), t.lastLine())
	}
	return t.killedBy(syscall.Signal(status))
}

func (t *tenant) killedBy(signal syscall.Signal) (status int, message string) {
	message = fmt.Sprintf("was killed by signal %d (%v)%s", signal, signal, t.lastLine())
	if signal == syscall.SIGSEGV && t.stack.guard.holds(uintptr(t.seat.fault)) {
		message += fmt.Sprintf(": its stack of %d KiB has overflowed; raise ulimit -s", t.stack.size>>10)
	}
	return 128 + int(signal), message
}

// lastLine returns the innermost line of the program's own among the calls that led
// to the tenant's end.
func (t *tenant) lastLine() string {
	for _, pc := range t.seat.trail {
		if pc == 0 {
			break
		}
		path, _ := t.module(Site(pc))
		if line := t.ue.line(Site(pc)); line != "" && path != t.host.program.standIns && !t.isOurs(line) && !isSystem(line) {
			return " at " + filepath.Base(line)
		}
	}
	return ""
}

// isOurs reports whether a line is of the archive's C, or of what cgo has written for it.
func (t *tenant) isOurs(line string) bool {
	known := t.ue.line(Site(addressOf(Function(C.gorcce_run_errands)) + t.shift + 1)) // in c/ue
	return known != "" && strings.HasPrefix(line, filepath.Dir(filepath.Dir(known))+"/") || strings.Contains(line, "_cgo_export.c:")
}

// surviveBadBuffer makes a fault in Go, at an address that the program has passed, that UE's crash.
func (t *tenant) surviveBadBuffer() {
	value := recover()
	if err, ok := value.(runtime.Error); ok && strings.Contains(err.Error(), "invalid memory address") {
		t.serve(t.seat.last_words, nil)
		t.end(t.killedBy(syscall.SIGSEGV))
	} else if value != nil {
		panic(value)
	}
}

// end does for the tenant what rccerun does when a process has ended, and ends its goroutine.
func (t *tenant) end(status int, message string) {
	record := func() {
		if board := t.host.chip.Board(); status == 0 {
			board.Exit(t.rank)
		} else {
			board.Fail(sched.Failure{Rank: t.rank, Status: status, Message: message})
		}
	}
	select {
	case <-t.begun:
		t.finish() // first, since the turn goes on with the record
		record()
	default:
		record() // first, since the UE before it may never begin
		t.awaitPrevious()
		t.finish()
		close(t.begun)
	}
	runtime.Goexit()
}

func (t *tenant) awaitPrevious() {
	if t.previous != nil {
		<-t.previous.begun
	}
}

func (t *tenant) arrive() (*chip.Chip, int) {
	t.run(Own(t.ue, Function(C.gorcce_joined)), nil)
	t.awaitPrevious()
	t.drain()
	close(t.begun)
	if all := t.host.tenants; t.host.chip.Spec().Sim {
		<-all[len(all)-1].begun
	}
	return t.host.chip, t.rank
}

func (t *tenant) beforeHandoff() {
	seat := t.seat
	if seat.wrote == 0 && seat.out._mode == 0 && seat.err._mode == 0 {
		return // it has never printed, and need not pay for a look
	}
	if len(unwritten(seat.out))+len(unwritten(seat.err)) > 0 {
		t.run(Own(t.ue, Function(C.gorcce_flush)), nil)
	}
	t.drain()
}

// unwritten returns what a stream holds back.
func unwritten(stream *C.FILE) []byte {
	start, end := addressOf(stream._IO_write_base), addressOf(stream._IO_write_ptr)
	if end <= start {
		return nil
	}
	return memory[byte](start, end-start)
}

func (t *tenant) run(f Function, argument pointer) { t.serve(f, argument) }

func (t *tenant) module(pc Site) (path string, shift uintptr) {
	program := t.seat.files
	if program == nil {
		return "", 0
	}
	start, end, _ := t.host.program.extent()
	if shift = uintptr(program.l_addr); (span{start, end}).holds(uintptr(pc) - shift) {
		return "", shift
	}
	shift = 0
	for file := program.l_next; file != nil; file = file.l_next { // libraries are linked for address 0
		if base := uintptr(file.l_addr); shift < base && base <= uintptr(pc) {
			path, shift = C.GoString(file.l_name), base
		}
	}
	if path == "" {
		path = "/dev/null" // it lies in no file of this tenant's
	}
	return path, shift
}

func (*tenant) hasThreads() bool { return false }

func (t *tenant) stderr() io.Writer { return t.outlets }

func (t *tenant) quit(status int) {
	if t.previous != nil && t.host.chip.Board().Stopped() != sched.NotStopped {
		<-t.previous.ended
	}
	t.run(Own(t.ue, Function(C.gorcce_flush_all)), nil)
	t.end(status, fmt.Sprintf("exited with status %d", status))
}
