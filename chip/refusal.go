package chip

import (
	"slices"

	"github.com/gorcce/gorcce/internal/base/fault"
	"github.com/gorcce/gorcce/internal/hw/event"
)

// badArguments is the kinds of error that a call has only its caller to blame for.
var badArguments = []fault.Code{
	fault.Target, fault.Source, fault.ID, fault.MessageLength, fault.DataOverlap, fault.Alignment,
	fault.FlagUndefined, fault.FlagNotInBuffer, fault.FlagStatusUndefined, fault.FlagNotAllocated,
	fault.ValUndefined, fault.CommUndefined, fault.CommInitialized, fault.IllegalOp, fault.IllegalType,
	fault.Divider, fault.Argument,
}

// refusal is one line's call failing.
type refusal struct {
	site event.Text
	call string
}

// noteRefusal tells the checker of a call with a bad argument, since programs may
// ignore the error. Each line keeps its first wording, so a loop cannot fill the texts.
func (c *Core) noteRefusal(kind fault.Code, err error) {
	if !c.Spec().Check || c.closed || !slices.Contains(badArguments, kind) {
		return
	}
	if c.refusals == nil {
		c.refusals = map[refusal]event.Text{}
	}
	key := refusal{c.site, c.call}
	if c.refusals[key] == 0 {
		c.refusals[key] = c.Intern("The call fails, and returns this error. " + err.Error() + ".")
	}
	const warning = 1 // the program may deal with the error
	c.Emit(event.Event{Kind: event.Misuse, Text: c.Intern("invalid-call"), Detail: c.refusals[key], Value: warning})
}
