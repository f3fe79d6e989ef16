package sim

import (
	"cmp"
	"slices"

	"github.com/gorcce/gorcce/internal/hw/choice"
	"github.com/gorcce/gorcce/internal/hw/cpu"
	"github.com/gorcce/gorcce/internal/hw/event"
)

// This file follows the program's buffers while the library has them, for the checker and the search.
//
// A buffer may itself be shared memory. The checker then hears of each copy as it is made. A search
// takes a step when the library gets the buffer, and another when it gives back one that it writes.
// The copies come at other moments, so they are also noted as loose accesses: see loose.go.

// borrowed is the buffers that the library has.
type borrowed struct {
	shared []sharedBuffer
	openBuffers
	disguise
}

// sharedBuffer is one that lies in shared memory.
type sharedBuffer struct {
	touch
	site    event.Text
	request int64 // or 0 once it goes back at the end of the present call
	message bool
	fresh   bool // the UE has not waited since the library got it
}

func manner(writes bool) cpu.Access {
	if writes {
		return cpu.Writes
	}
	return cpu.Reads
}

// follows reports whether anybody cares which memory the library uses.
func (o *Observer) follows() bool { return o != nil && (o.Guide != nil || o.Recorder.Checks()) }

// Borrow says that the present call reads or writes some of the program's memory. Like
// the other methods in this file, it does nothing on a nil Observer.
func (o *Observer) Borrow(buffer []byte, writes bool) {
	if o.follows() {
		o.borrow(0, hostSpan(buffer), writes, false)
	}
}

// BorrowMessage is Borrow for a send or a receive that is about to be opened. Unless
// the request is 0, the library has the buffer until GiveBack.
func (o *Observer) BorrowMessage(request int64, buffer []byte, writes bool) {
	if o.follows() {
		o.borrow(request, hostSpan(buffer), writes, true)
	}
}

func (o *Observer) borrow(request int64, at cpu.Span, writes, message bool) {
	if at.Size == 0 {
		return
	}
	if o.Recorder.Checks() {
		o.Recorder.Emit(event.New(event.Borrow{Address: int64(at.Start), Size: int64(at.Size), Request: request, Writes: writes}))
	}
	o.noteConflict(request, at, writes)
	if request != 0 && (o.Work != nil || o.Guide != nil) {
		if o.lendToRequest(request, at, writes); o.Guide != nil && len(o.borrowed.requests[request]) == 1 {
			o.noteLending(at, writes)
		}
	}
	t, shared := o.locate(at, manner(writes))
	if !shared {
		return
	}
	b := sharedBuffer{touch: t, site: o.site, request: request, message: message, fresh: true}
	if g := o.Guide; g != nil {
		b.site = g.line()
		if g.step(access(writes, o.spanOf(&t)), nil); !writes || request != 0 {
			g.noteLoose(&t, b.site, byLibrary, request)
		}
	}
	if o.borrowed.shared = append(o.borrowed.shared, b); !writes {
		o.report(&t)
	}
}

func (o *Observer) noteConflict(request int64, at cpu.Span, writes bool) {
	if o.Guide != nil && o.borrowed.conflicts(request, at, writes) {
		o.Guide.Uncovered("it uses the buffer of an open request, so the result depends on which data moves first", "wait for that request first, or use another buffer")
	}
}

// GiveBack comes when the program has learned that a request is over.
func (o *Observer) GiveBack(request int64) {
	if !o.follows() {
		return
	}
	if o.Recorder.Checks() {
		o.Recorder.Emit(event.New(event.GiveBack{Request: request}))
	}
	o.noteData(request)
	b := &o.borrowed
	b.remove(request)
	for i := range b.shared {
		if s := &b.shared[i]; s.request == request {
			if s.request = 0; o.Guide != nil {
				o.Guide.record(choice.Step{Kind: choice.Returns, Request: request})
				o.Guide.noteLoose(&s.touch, s.site, byLibrary, 0)
			}
		}
	}
}

// Copies comes just before the library reads or writes some memory, which may be a buffer that it has borrowed.
func (o *Observer) Copies(part []byte, writes bool) {
	if !o.follows() {
		return
	}
	t, shared := o.locate(hostSpan(part), manner(writes))
	if !shared {
		return
	}
	var of sharedBuffer
	for _, b := range o.borrowed.shared {
		if hostSpan(b.bytes).Holds(hostSpan(part).Start) && (b.how == t.how || of.bytes == nil) {
			of = b
		}
	}
	if of.fresh && of.how == cpu.Reads && !writes {
		return // borrow has told of it
	}
	site := o.site
	o.site = cmp.Or(of.site, site)
	o.report(&t)
	// What orders a message's arrival shows in the trail only when the receive is over.
	if o.site = site; o.Guide != nil && (!of.message || !writes) {
		o.Guide.noteLoose(&t, cmp.Or(of.site, o.Guide.line()), byLibrary, 0)
	}
}

// Stores comes just before a call stores one of its results.
func (o *Observer) Stores(result []byte) {
	if !o.follows() || o.name == "" { // between calls the guard sees it
		return
	}
	o.noteConflict(0, hostSpan(result), true)
	if t, shared := o.locate(hostSpan(result), cpu.Writes); shared {
		if o.Guide != nil {
			o.Guide.step(access(true, o.spanOf(&t)), nil)
		}
		o.report(&t)
	}
}

// age comes when the UE has waited for another.
func (b *borrowed) age() {
	for i := range b.shared {
		b.shared[i].fresh = false
	}
}

// returnBuffers comes at the end of a call.
func (o *Observer) returnBuffers() {
	o.borrowed.age()
	for _, b := range o.borrowed.shared {
		if g := o.Guide; g != nil && b.request == 0 && b.how == cpu.Writes {
			if b.message {
				g.noteLoose(&b.touch, b.site, byLibrary, 0)
			}
			g.step(access(true, o.spanOf(&b.touch)), nil)
		}
	}
	o.borrowed.shared = slices.DeleteFunc(o.borrowed.shared, func(b sharedBuffer) bool { return b.request == 0 })
}
