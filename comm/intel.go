package comm

import (
	"errors"
	"reflect"

	"github.com/gorcce/gorcce/chip"
	"github.com/gorcce/gorcce/flags"
	"github.com/gorcce/gorcce/internal/hw/region"
	"github.com/gorcce/gorcce/internal/hw/spec"
)

// Intel is what C programs expect of a broadcast. In Intel's library that is plain
// sends, so a member may answer it with a receive, or the root make it of sends. Here
// collectives have flags of their own, which keeps open requests from taking their
// messages. So a call turns to the other flags only where it would wait for ever.
//
// Its methods are to be called between the core's Enter and Leave.
type Intel struct {
	e    *Endpoint
	root int // the world rank of the root of the broadcast that this UE is in, or chip.Anyone
}

// poster describes a UE's last broadcast to each member in person. It lies behind the UE's notes.
type poster struct {
	context, id uint32
	size, root  int
}

func (e *Endpoint) poster(ue int) *poster {
	return &region.View[poster](e.core.Beside(ue)[len(e.ownNotes)*region.SizeOf[note]():])[0]
}

// NewIntel prepares an endpoint for it. threaded reports whether the program has
// other threads, one of which may yet make the right call.
func NewIntel(e *Endpoint, threaded func() bool) *Intel {
	x := &Intel{e: e, root: chip.Anyone}
	for peer := range e.size {
		plain, collective := e.messages.to(peer), e.collectives.to(peer)
		plain.sent.Unless(func() bool {
			return e.expecting == plain && e.blockedOn(collective) &&
				e.noteFor(collective).claim.context == e.poster(peer).context && !threaded()
		})
		collective.sent.Unless(func() bool { return x.root == peer && e.unclaimed(plain) && e.blockedOn(plain) && !threaded() })
	}
	return x
}

// blockedOn reports whether a link's peer does nothing more until its message is received.
func (e *Endpoint) blockedOn(l *Link) bool { return l.sent.IsSet() && e.noteFor(l).shape.alone }

// Recv is Endpoint.Recv, which also takes a broadcast of source's.
func (x *Intel) Recv(data []byte, source int, options Options) (from, length int, err error) {
	e := x.e
	if from, length, err = e.Recv(data, source, options); err == nil || !errors.Is(err, flags.ErrFutile) {
		return from, length, err
	}
	p, element := e.poster(source), reflect.TypeFor[byte]()
	if e.core.Recording() {
		theirs := Comm{e: e, id: p.id, group: group{progression: progression{size: p.size}}}
		theirs.announce(&call{kind: kindBcast, root: p.root, bytes: len(data), element: element})
	}
	l, m := e.collectives.to(source), message{data: data, label: label{total: len(data), context: p.context, element: element}}
	err = e.received(l, &m, e.check(e.recv(l, &m)))
	return source, m.length, err
}

// Bcast is the function of that name, which also takes a send of the root's.
func (x *Intel) Bcast(c *Comm, data []byte, root int) error {
	e := x.e
	if err := beginOn(c, kindBcast, data, root, 0); err != nil {
		return err
	}
	defer e.core.Leave()
	if c.rank == root && (c.bcast == spec.BcastLinear || c.bcast == spec.BcastFlat) {
		if p, fresh := e.poster(e.rank), (poster{c.label.context, c.id, c.size, root}); *p != fresh {
			*p = fresh
		}
	}
	x.root = c.ue(root)
	err := c.broadcast(data, root)
	if x.root = chip.Anyone; errors.Is(err, flags.ErrFutile) {
		e.broken = nil // no flag has moved
		_, _, err = e.Recv(data, c.ue(root), Options{})
	}
	return err
}

// ReduceAsIntel is Reduce, or with all Allreduce. Its minimum and maximum keep the
// result so far only if that compares as better, so after a NaN they start afresh.
func ReduceAsIntel[T Number](c *Comm, dst, src []T, op Op, root int, all bool) error {
	return reduce(c, pick(all, kindAllreduce, kindReduce), dst, src, pick(all, noRoot, root), op, op.builtIn(), func(acc, next []T) {
		if op != Min && op != Max {
			Combine(op, acc, next)
			return
		}
		for i, v := range next {
			if better := pick(op == Min, acc[i] < v, acc[i] > v); !better {
				acc[i] = v
			}
		}
	})
}
