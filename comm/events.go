package comm

import (
	"errors"
	"fmt"
	"hash/crc32"
	"reflect"
	"slices"

	"github.com/gorcce/gorcce/internal/base/fault"
	"github.com/gorcce/gorcce/internal/base/pick"
	"github.com/gorcce/gorcce/internal/call"
	"github.com/gorcce/gorcce/internal/hw/event"
	"github.com/gorcce/gorcce/internal/hw/spec"
	"github.com/gorcce/gorcce/internal/lib/plain"
	"github.com/gorcce/gorcce/internal/sim"
)

// This file tells the tools what the messages are. Nothing here changes what a message does.

// reports says whether anybody is to hear of each message.
func (e *Endpoint) reports() bool { return e.log != nil || e.ctx.Debugging(call.DebugComm) }

func (e *Endpoint) reportBuffer(size int) {
	e.reported = size
	e.log.Emit(event.New(event.Buffer{Offset: int64(e.buffer.First), Size: int64(size)}))
}

// reportSend leaves out the parts of a tagged message, which is reported as a whole.
func (e *Endpoint) reportSend(m *message, links []*Link) {
	for _, l := range links {
		if l.carries != tagParts {
			e.log.Emit(event.New(event.Send{
				Peer: int32(l.peer), Size: int64(m.length), Request: m.label.request, Label: e.labelOf(l, m), Library: l.carries == collectives,
			}))
		}
	}
}

func (e *Endpoint) reportReceive(l *Link, m *message) {
	if e.log != nil && l.carries != tagParts {
		e.log.Emit(event.New(event.Receive{
			Peer: int32(l.peer), Size: int64(m.length), Wanted: int64(m.label.total),
			Request: m.label.request, Label: e.labelOf(l, m), Library: l.carries == collectives,
		}))
	}
	if m.refusal == nil && e.ctx.Debugging(call.DebugComm) && l.carries == programs {
		e.ctx.Debugf("received %d bytes from UE %d", m.length, l.peer)
	}
}

func (e *Endpoint) labelOf(l *Link, m *message) event.Label {
	return e.typedLabel(m.label.comm, pick.If(l.carries == collectives, nil, m.label.element))
}

func (e *Endpoint) typedLabel(comm uint32, element reflect.Type) event.Label {
	label := event.Label{Comm: comm}
	if element != nil {
		if label.Element = e.log.Intern(element.String()); e.log.Checks() {
			label.Signature = e.log.Intern(plain.Signature(element))
		}
	}
	return label
}

// report is for one end of a tagged message.
func (t *tagged) report() {
	e, r := t.comm.e, &t.request
	if e.log != nil {
		peer, size, tag, label := int32(t.pattern.peer), int64(t.envelope.Bytes), int32(t.envelope.Tag), e.typedLabel(t.comm.Number(), t.Element)
		number := r.number
		if t.step != nil { // it is a part of a collective's request
			number = t.step.request.number
		}
		if t.Sends {
			e.log.Emit(event.New(event.TaggedSend{Peer: peer, Size: size, Tag: tag, Serial: t.line.number, Request: number, Label: label}))
		} else {
			e.log.Emit(event.New(event.TaggedReceive{Peer: peer, Size: size, Tag: tag, Serial: t.line.number, Request: number, Label: label, Room: int64(len(r.data))}))
		}
	}
	if e.ctx.Debugging(call.DebugComm) {
		e.ctx.Debugf("%s %d bytes with tag %d, %s UE %d", pick.If(t.Sends, "sends", "received"), t.envelope.Bytes, t.envelope.Tag, pick.If(t.Sends, "to", "from"), t.pattern.peer)
	}
}

// reportBlocking comes before a blocking send or receive, and returns its number in a search.
func (e *Endpoint) reportBlocking(sends bool, data []byte, peer int) (number int64) {
	e.ctx.Observer().BorrowMessage(0, data, !sends)
	if e.guide != nil {
		e.opened++
		number = e.opened
		e.guide.Open(sim.Request{Number: number, Sends: sends, Envelope: anyPlain.from(peer).envelope()})
	}
	return number
}

// reportOpen comes before a request can move.
func (r *Request) reportOpen() {
	e, l := r.e, r.link()
	if r.internal {
		return
	}
	if !r.done {
		r.message.label.request = r.number
		known := pick.If(r.options.AnyLength, 1, len(r.data)) // nothing says where a buffer for any length ends
		e.ctx.Observer().BorrowMessage(pick.If(r.blocking, 0, r.number), r.data[:known], !r.sends)
		if r.options.AnyLength && !r.blocking {
			e.ctx.Observer().BorrowAnyLength(r.number, r.data[:known])
		}
	}
	if !r.done && e.guide != nil && r.collective == nil {
		messages := r.wants()
		if l != nil && l.channel == nil {
			messages.context = uint64(pick.If(r.sends, l.outKey, l.inKey))
		}
		e.guide.Open(sim.Request{
			Number: r.number, Sends: r.sends, Envelope: messages.envelope(),
			InOrder: r.tagged != nil, Eager: r.tagged != nil && r.tagged.Eager, Guided: r.guided(),
		})
	}
	if r.audited() {
		r.seal()
		opening := event.RequestOpen{Request: r.number, Peer: int32(r.awaited()), Size: int64(len(r.data)), Sends: r.sends, Collective: r.collective != nil}
		if r.tagged != nil {
			opening.Tagged, opening.Tag = true, int32(r.tagged.Tag)
		}
		e.log.Emit(event.New(opening))
	}
}

// reportClose comes when the program learns that a request is over.
func (r *Request) reportClose() {
	if !r.blocking && !r.internal {
		if r.e.ctx.Observer().GiveBack(r.number); r.options.AnyLength && r.done {
			r.e.ctx.Observer().ReceivedAnyLength(r.number, min(r.message.length, len(r.data)))
		}
	}
	if r.audited() {
		r.verify()
		r.e.log.Emit(event.New(event.RequestClose{Request: r.number, Changed: r.changed, Cancelled: errors.Is(r.err, fault.Cancelled)}))
	}
}

// audit is how the checker learns whether the program has written to a request's buffer.
type audit struct {
	changed  bool
	checksum uint32
}

func (r *Request) audited() bool { return r.e.log != nil && !r.blocking && !r.internal }

// checked reports whether the checker has yet to see the program ask about a request. Until then it
// counts as open, even if its data has come, since on the chip that may take longer.
func (r *Request) checked() bool {
	return r.e.log.Checks() && r.audited() && !r.reported && len(r.data) > 0
}

// seal remembers the buffer's contents.
func (r *Request) seal() {
	if r.e.log.Checks() && r.audited() && !r.options.AnyLength {
		r.checksum = crc32.ChecksumIEEE(r.data)
	}
}

// verify notes whether they have changed since.
func (r *Request) verify() {
	before := r.checksum
	r.seal()
	r.changed = r.changed || r.checksum != before
}

// Borrow tells the checker of memory of which the request moves a packed copy.
func (r *Request) Borrow(part []byte) { r.e.ctx.Observer().BorrowMessage(r.number, part, !r.sends) }

// NoteChanged tells the checker that the program has written to such memory.
func (r *Request) NoteChanged() { r.changed = true }

// borrow tells the checker of a collective's buffers.
func (c *Comm) borrow(dst, src []byte) {
	if c.e.ctx.Observer() != nil {
		c.reportBuffers(dst, src)
	}
}

func (c *Comm) reportBuffers(dst, src []byte) {
	if o := c.e.ctx.Observer(); c.starting != nil {
		o.BorrowMessage(c.starting.request.number, dst, true)
		o.BorrowMessage(c.starting.request.number, src, false)
	} else {
		o.Borrow(dst, true)
		o.Borrow(src, false)
	}
}

// Described says that the layer above reports the collectives of the present call itself, or no longer does.
func (e *Endpoint) Described(is bool) { e.described = is }

func (c *Comm) reportCollective(k *header) {
	if c.e.described {
		return
	}
	log, detail := c.e.log, k.text
	if k.op != 0 {
		detail = fmt.Sprintf("%v of %v", k.op, k.element)
	} else if k.element != nil {
		detail = k.element.String()
	}
	log.Emit(event.New(event.Collective{
		Name: log.Intern(k.kind.String()), Detail: log.Intern(detail),
		Comm: int64(c.id), Members: int32(c.Size()), Root: int32(k.root), Size: int64(k.bytes),
	}))
}

func (c *Comm) reportBcast() {
	native, _ := c.e.ctx.Spec().ChooseBcast(spec.Natively(c.bcastName))
	c.reportAlgorithm("broadcast", c.bcast, native)
}

// reportAlgorithm says, once for each choice, what a communicator's collective runs.
// native is what it would have run on the native clock, if that was left to auto.
func (c *Comm) reportAlgorithm(of string, algorithm, native fmt.Stringer) {
	choice, log := of+algorithm.String()+native.String(), c.e.log
	if slices.Contains(c.shown, choice) {
		return
	}
	if c.shown = append(slices.Clip(c.shown), choice); native != algorithm && of != "barrier" { // which all order the UEs alike
		c.e.guide.OtherAlgorithm()
	}
	if log == nil {
		return
	}
	used := event.Algorithm{Collective: log.Intern(of), Name: log.Intern(algorithm.String()), Members: int32(c.Size())}
	if log.Emit(event.New(used)); native != algorithm {
		used.Name, used.NativeOnly = log.Intern(native.String()), true
		log.Emit(event.New(used))
	}
}
