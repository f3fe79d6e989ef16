package site

import (
	"runtime"
	"slices"

	"golang.org/x/arch/x86/x86asm"

	"github.com/gorcce/gorcce/internal/host/goroutines"
	"github.com/gorcce/gorcce/internal/host/guard"
	"github.com/gorcce/gorcce/internal/host/memory"
	"github.com/gorcce/gorcce/internal/hw/cpu"
)

// Footprint is what a Go program has done between two calls of the library.
type Footprint struct {
	Stores []cpu.Span // apart from those to its stack, and those that Go makes to run it and to print
	Calls  []string   // the functions of Go's runtime and standard library that it has called
}

// FootprintOf works that out from every instruction that has run.
func FootprintOf(log []guard.Instruction) (f Footprint) {
	var (
		places  = map[uintptr]place{}
		working owner  // the last that was not Go itself
		called  string // by the program, and not yet returned
	)
	for i := range log {
		in := &log[i]
		at, known := places[in.PC]
		if !known {
			at = placeOf(in.PC)
			places[in.PC] = at
		}
		if at.owner != goItself {
			working, called = at.owner, ""
		}
		if working != program {
			continue
		}
		if called == "" && at.standard != "" {
			if called = at.standard; !slices.Contains(f.Calls, called) {
				f.Calls = append(f.Calls, called)
			}
		}
		if at.owner == goItself && (goroutines.HasPrefix(at.standard, "runtime.", "internal/") || goroutines.HasPrefix(called, "runtime.", "fmt.", "log.", "os.", "time.")) {
			continue
		}
		if to, stores := storeOf(in); stores && (to.Start < in.StackLow || to.Start >= in.StackHigh) {
			f.Stores = append(f.Stores, to)
		}
	}
	return f
}

type owner int

const (
	library owner = iota
	program
	goItself
)

// place is whose code an instruction is.
type place struct {
	owner    owner
	standard string // the outermost of Go's own functions there, which may have been inlined into the owner's
}

func placeOf(pc uintptr) place {
	at := place{goItself, "runtime."}                     // as in the vDSO, or the race detector
	frames := runtime.CallersFrames([]uintptr{pc + 1, 0}) // as if it were a return address
	for inner, more := "", true; more; {
		var f runtime.Frame
		switch f, more = frames.Next(); {
		case f.Function == "":
		case isStandard(&f):
			inner, at.standard = f.Function, f.Function
		case inLibrary(&f):
			return place{owner: library}
		default:
			return place{program, inner}
		}
	}
	return at
}

// storeOf returns the memory that an instruction changes, if any.
func storeOf(in *guard.Instruction) (_ cpu.Span, stores bool) {
	const longest = 15 // bytes of an instruction
	decoded, err := x86asm.Decode(memory.Peek(in.PC, longest), 64)
	to, inMemory := decoded.Args[0].(x86asm.Mem)
	if err != nil || !inMemory || slices.Contains([]x86asm.Op{x86asm.CMP, x86asm.TEST, x86asm.BT, x86asm.NOP, x86asm.CALL, x86asm.JMP}, decoded.Op) {
		return cpu.Span{}, false
	}
	value := func(r x86asm.Reg) uintptr {
		switch {
		case r == x86asm.RIP:
			return in.PC + uintptr(decoded.Len)
		case r >= x86asm.RAX && r <= x86asm.R15:
			return in.Registers[r-x86asm.RAX]
		}
		return 0
	}
	address := value(to.Base) + value(to.Index)*uintptr(to.Scale) + uintptr(int32(to.Disp))
	return cpu.Span{Start: address, Size: uintptr(max(decoded.MemBytes, 1))}, true
}
