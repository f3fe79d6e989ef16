package main

// #include "bridge.h"
import "C"

import (
	"fmt"
	"os"
	"sync"

	"github.com/gorcce/gorcce/chip"
	"github.com/gorcce/gorcce/internal/base/fault"
	"github.com/gorcce/gorcce/internal/hw/event"
	"github.com/gorcce/gorcce/rcce"
)

// turn is held by the thread that is in an RCCE call. It guards the UE, and
// every variable of RCCE and iRCCE in this package.
var turn caller

type caller struct {
	sync.Mutex
	at C.gorcce_site
}

func (c *caller) locate() event.Text { return locate(c.at) }

// ue returns the Go API of the UE.
func ue() *rcce.UE { return (*rcce.UE)(self) }

// ask runs body as the library call name, made from at, and returns its error code.
func ask(name string, at C.gorcce_site, body func() error) C.int {
	return C.int(fault.Of(run(name, at, body)))
}

// call is ask for a call whose failure loses data or ordering. Old programs
// ignore error codes, so the first failure of each kind is also said aloud.
func call(name string, at C.gorcce_site, body func() error) C.int {
	err := run(name, at, body)
	if err == nil {
		return 0
	}
	warn(name, at, err)
	return C.int(fault.Of(err))
}

func run(name string, at C.gorcce_site, body func() error) error {
	core := join().Core()
	turn.Lock()
	turn.at = at
	err := core.Enter(name)
	if err == nil {
		if !started {
			start()
		}
		err = body()
		core.Leave()
	}
	turn.Unlock()
	if err != nil {
		quitIfStopped(err)
	}
	return err
}

type warning struct {
	call string
	code fault.Code
}

var warned sync.Map // of warning

func warn(name string, at C.gorcce_site, err error) {
	if self.Core().Debugging(chip.DebugErrors) {
		return // the core has printed it
	}
	if _, said := warned.LoadOrStore(warning{name, fault.Of(err)}, true); said {
		return
	}
	where := guest.Chip.Texts().String(locate(at))
	if where != "" {
		where = " (" + where + ")"
	}
	fmt.Fprintf(os.Stderr, "rcce: %v%s\n", err, where)
}

// refuse returns an error of the running call.
func refuse(code fault.Code, format string, args ...any) error {
	return self.Core().Errorf(code, format, args...)
}

// needed refuses a NULL where a result is to go.
func needed[T any](result *T) error {
	if result == nil {
		return refuse(fault.ValUndefined, "the pointer for the result is NULL")
	}
	return nil
}

// store sets a result that the program need not ask for.
func store[T any](result *T, value T) {
	if result != nil {
		*result = value
	}
}

func truth(b bool) C.int {
	if b {
		return 1
	}
	return 0
}
