package chip

import "github.com/gorcce/gorcce/internal/hw/event"

// The library uses nothing in this file. It is kept for programs that do.

// SetLocator replaces the way the program's "file:line" is found.
//
// Deprecated: give NewCore a Caller and a Line.
func (c *Core) SetLocator(locate func() event.Text) {
	c.hooks.Caller = func() uintptr { return uintptr(locate()) }
	c.hooks.Line = func(site uintptr) event.Text { return event.Text(site) }
}

// SetBeforeHandoff replaces the hook BeforeHandoff.
//
// Deprecated: give it to NewCore.
func (c *Core) SetBeforeHandoff(f func()) {
	c.hooks.BeforeHandoff = f
	c.install(c.hooks)
}

// ShareWhileAsleep replaces the hook Asleep.
//
// Deprecated: give it to NewCore.
func (c *Core) ShareWhileAsleep(lend func(sleep func())) {
	c.hooks.Asleep = lend
	c.install(c.hooks)
}

// SetBeforeClose names the one function of its own that runs when the UE ends.
//
// Deprecated: use Subscribe.
func (c *Core) SetBeforeClose(f func()) { c.replaceable().Closing = f }

// SetProgress names the one function of its own that every wait and poll calls.
//
// Deprecated: use Subscribe.
func (c *Core) SetProgress(f func()) { c.replaceable().Waiting = f }

func (c *Core) replaceable() *Subscriber {
	if c.setters == 0 {
		c.Subscribe(Subscriber{})
		c.setters = len(c.subscribers)
	}
	return &c.subscribers[c.setters-1]
}

// WaitingFor corrects the present wait's description, from within its condition.
//
// Deprecated: use Awaiting.
func (c *Core) WaitingFor(peer int, what string) { c.wait.Peer, c.wait.What = peer, what }
