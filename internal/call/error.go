package call

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/gorcce/gorcce/internal/base/fault"
	"github.com/gorcce/gorcce/internal/base/terms"
	"github.com/gorcce/gorcce/internal/hw/event"
)

// Error is an error as the program gets it.
type Error struct {
	Rank int
	Call string
	Line string // "file:line", if that is known
	Err  error

	Terms terms.Terms
}

func (e *Error) Error() string {
	text := e.Terms.Say(fmt.Sprintf("UE %d: %s: %v", e.Rank, e.Call, e.Err))
	if e.Line != "" {
		text += " (" + filepath.Base(e.Line) + ")"
	}
	return text
}

// Unwrap returns what has gone wrong.
func (e *Error) Unwrap() error { return e.Err }

// Origin is a call that the program has made: its name, and where.
type Origin struct {
	name   string
	caller uintptr
}

// Origin returns the present call, for work that may fail during a later one.
func (c *Context) Origin() Origin { return Origin{c.name, c.hooks.Caller()} }

// Explain makes an Error of the present call out of err, unless that is nil or has one in it.
func (c *Context) Explain(err error) error {
	if err == nil {
		return nil
	}
	c.Guide.Refused()
	return c.Blame(Origin{}, err)
}

// Blame is Explain for an earlier call. The zero Origin stands for the present one.
func (c *Context) Blame(o Origin, err error) error {
	if _, explained := errors.AsType[*Error](err); explained {
		return err
	}
	if c.closed || errors.Is(err, fault.Stopped) { // no line is to blame, and the machine may be gone
		return &Error{Rank: c.Rank(), Call: c.name, Err: err}
	}
	if o.name == "" {
		o = c.Origin()
	}
	e := c.errorAt(o, err)
	c.reportMisuse(e)
	if c.Debugging(DebugErrors) {
		printLine(e.Error())
	}
	return e
}

// Refuse is Explain for a call that has not been entered. Any goroutine may use it.
func (c *Context) Refuse(name string, err error) error {
	return c.errorAt(Origin{name, c.hooks.Caller()}, err)
}

func (c *Context) errorAt(o Origin, err error) *Error {
	return &Error{Rank: c.Rank(), Call: o.name, Line: c.machine.Texts().String(c.hooks.Line(o.caller)), Err: err, Terms: c.machine.Board().Terms()}
}

// kind is a kind of error, of any programming model.
type kind interface {
	error
	IsMisuse() bool
}

// misuse is one line's call failing.
type misuse struct{ line, call string }

// reportMisuse tells the checker of a call with a bad argument, since programs may
// ignore the error. Each line keeps its first wording, so a loop cannot fill the texts.
func (c *Context) reportMisuse(e *Error) {
	if kind, known := errors.AsType[kind](e.Err); !c.Log.Checks() || !known || !kind.IsMisuse() {
		return
	}
	if c.misuses == nil {
		c.misuses = map[misuse]event.Text{}
	}
	key := misuse{e.Line, e.Call}
	if c.misuses[key] == 0 {
		c.misuses[key] = c.Log.Intern(fmt.Sprintf("The call fails, and returns this error. %s: %v.", e.Call, e.Err))
	}
	// It is only a warning, since the program may deal with the error.
	c.Log.Emit(event.New(event.Misuse{Finding: c.Log.Intern("invalid-call"), Explanation: c.misuses[key], Warning: true}))
}
