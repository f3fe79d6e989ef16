package chip

import (
	"github.com/gorcce/gorcce/internal/hw/cpu"
	"github.com/gorcce/gorcce/internal/hw/event"
)

// Hooks is what a core must know of the program around it, and is given at birth.
// The zero value suits a Go program.
type Hooks struct {
	// Caller returns where the program has made its present call, and is cheap. Line
	// turns that into "file:line". Both are called on the UE's own goroutine.
	Caller func() uintptr
	Line   func(caller uintptr) event.Text

	// Freed tells of the memory that the program has freed since it was last called. The
	// virtual clock needs that of memory which is not Go's, or times would depend on addresses.
	Freed func(forget func(cpu.Span))

	// BeforeHandoff runs before the UE gives up its turn under the virtual clock.
	BeforeHandoff func()
	// Asleep lets several threads use the core in turn. On the native clock it is given
	// each untimed sleep to run, and meanwhile may let another thread make calls,
	// which must all have ended or be asleep too when it returns.
	Asleep func(sleep func())
}

func (c *Core) install(h Hooks) {
	if h.Caller == nil {
		h.Caller, h.Line = c.chip.goSite, func(site uintptr) event.Text { return event.Text(site) }
	}
	c.hooks, c.unit.BeforeHandoff = h, h.BeforeHandoff
	if h.Asleep != nil {
		c.unit.AroundSleep = func(sleep func()) {
			call, depth, site, wait, thread := c.call, c.depth, c.site, c.wait, c.thread
			c.depth, c.wait = 0, Wait{}
			h.Asleep(sleep)
			c.call, c.depth, c.site, c.wait, c.thread, c.inVain = call, depth, site, wait, thread, false
		}
	}
}

// locate returns the "file:line" of the program's present call.
func (c *Core) locate() event.Text { return c.hooks.Line(c.hooks.Caller()) }

// Subscriber is a layer above that wants to hear of moments in the core's life.
type Subscriber struct {
	// Waiting is called at each look of every wait and poll, so that open requests
	// move whatever the UE waits for. It must not wait.
	Waiting func()
	// Closing is called when the UE ends, while it can still emit events.
	Closing func()
}

// Subscribe adds a subscriber, for as long as the core lives.
func (c *Core) Subscribe(s Subscriber) { c.subscribers = append(c.subscribers, s) }

func (c *Core) tellWaiting() {
	for i := range c.subscribers {
		if waiting := c.subscribers[i].Waiting; waiting != nil {
			waiting()
		}
	}
}
