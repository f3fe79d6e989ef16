package call

import (
	"github.com/gorcce/gorcce/internal/base/fault"
	"github.com/gorcce/gorcce/internal/hw/event"
	"github.com/gorcce/gorcce/internal/hw/sched"
	"github.com/gorcce/gorcce/internal/sim"
)

// Enter starts the library call with a name, which must be a literal. It fails if the run has
// ended, or if the UE is in a call already. Otherwise, defer Leave and Explain the call's error.
func (c *Context) Enter(name string) error {
	for !c.active.CompareAndSwap(0, pack(name)) {
		if other := c.active.Load(); other != 0 {
			return c.refuseOverlap(name, unpack(other))
		}
	}
	if c.name = name; c.closed || c.Sched.Stopped() {
		return c.refuseLate()
	}
	if c.observer != nil {
		c.observer.Enter(name)
	}
	return nil
}

// InCall reports whether the UE is in a call. Any thread may ask.
func (c *Context) InCall() bool { return c.active.Load() != 0 }

// Leave ends that call.
func (c *Context) Leave() {
	if c.observer != nil {
		c.observer.Leave()
	}
	c.active.Store(0)
}

// Do runs body as the library call with a name. The calls that programs make most often
// spell this out, since a wait costs the host more for each function that it is inside.
func (c *Context) Do(name string, body func() error) error {
	if err := c.Enter(name); err != nil {
		return err
	}
	defer c.Leave()
	return c.Explain(body())
}

// Get is Do for a call with a result. If body does not run, that is the zero value.
func Get[T any](c *Context, name string, body func() (T, error)) (result T, err error) {
	err = c.Do(name, func() (err error) {
		result, err = body()
		return err
	})
	return result, err
}

func (c *Context) refuseOverlap(name, other string) error {
	return c.Refuse(name, fault.Errorf(fault.Argument, "another goroutine is in %s, and a UE makes one call at a time; "+
		"to overlap messages, use SendRecv, Isend or Irecv", other))
}

func (c *Context) refuseLate() error {
	defer c.active.Store(0)
	return c.Explain(fault.Errorf(fault.Stopped, "return from the UE's function"))
}

// stepAside lets the UE's other threads make calls while this one sleeps.
func (c *Context) stepAside(sleep func()) {
	name, observed := c.name, sim.Call{}
	if c.observer != nil {
		observed, c.observer.Call = c.observer.Call, observed
	}
	active := c.active.Swap(0)
	c.hooks.Asleep(sleep)
	c.active.Store(active)
	if c.name = name; c.observer != nil {
		c.observer.Call = observed
	}
}

// locate returns the "file:line" of the program's present call.
func (c *Context) locate() event.Text { return c.hooks.Line(c.hooks.Caller()) }

// describe answers the supervisor. It runs on the UE's own stack.
func (c *Context) describe() sched.Activity {
	texts, a := c.machine.Texts(), sched.Activity{Site: c.locate(), Peer: sched.Nobody}
	if w := c.Sched.Waiting(); w != nil {
		words := w.Words()
		if c.Remark != nil {
			words += c.Remark(w)
		}
		a.Peer, a.For, a.What = int32(w.Peer), w.For, texts.Intern(words)
		if a.Site == 0 && c.Work != nil && !c.InCall() {
			a.Site = c.Work.Loop()
		}
		if w.Holder != nil && w.Holder.Load() != 0 { // the lock may have changed hands while the UE slept
			a.Peer = w.Holder.Load() - 1
		}
	}
	if c.InCall() {
		a.Call = texts.Intern(c.name)
	}
	return a
}
