package sim

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"slices"

	"github.com/gorcce/gorcce/internal/host/memory"
	"github.com/gorcce/gorcce/internal/hw/choice"
	"github.com/gorcce/gorcce/internal/hw/cpu"
)

// Nothing shows that code without probes, such as the C library, uses the buffer of an open request. So a search makes extra
// runs, in which the buffers of open receives hold something else while the program's own code runs: see choice.Contents.
// A program that leaves them alone takes the same steps. Those runs also notice any store to an open buffer.

// disguise is the state of such a run.
type disguise struct {
	swapped  []swappedBuffer // while the program runs
	nonsense *rand.ChaCha8
	receives int // that have been opened
	noted    int // bytes that have gone into the trail
}

// swappedBuffer is an open buffer, what it really holds, and what the program has been left with.
type swappedBuffer struct{ bytes, real, shown []byte }

// mostNoted is how many bytes of their messages all UEs pass on to the runs that show them early.
const mostNoted = 1 << 20

func (o *Observer) shows() choice.Contents {
	if o.Guide == nil {
		return choice.Real
	}
	return o.run.Spec.Schedule.Shows
}

// earlier returns what a request has received in an earlier run.
func (o *Observer) earlier(request int64) choice.Received {
	all := o.run.Spec.Schedule.Received
	if i := slices.IndexFunc(all, func(r choice.Received) bool { return r.Rank == int32(o.rank) && r.Request == request }); i >= 0 {
		return all[i]
	}
	return choice.Received{}
}

// lendToRequest adds a buffer to those of a request.
func (o *Observer) lendToRequest(request int64, at cpu.Span, receives bool) {
	open := openBuffer{Span: at, receives: receives}
	if receives && len(o.borrowed.requests[request]) == 0 {
		o.borrowed.receives++
	}
	if receives && o.shows() >= choice.OldData {
		message := o.earlier(request).Data
		message = message[:o.arrived(len(message))]
		for _, before := range o.borrowed.requests[request] {
			message = message[min(len(before.shown), len(message)):]
		}
		open.shown = memory.Peek(at.Start, at.Size)
		copy(open.shown, message)
	}
	o.borrowed.add(request, open)
}

// arrived returns how much of the latest receive's message this run shows.
func (o *Observer) arrived(length int) int {
	switch shows, even := o.shows(), o.borrowed.receives%2 == 0; {
	case shows == choice.NewData, shows == choice.EvenNew && even, shows == choice.OddNew && !even:
		return length
	case shows == choice.HalfNew:
		return length / 2
	}
	return 0
}

// noteLending tells the search which of those runs could show anything new.
func (o *Observer) noteLending(at cpu.Span, receives bool) {
	note := choice.Step{Kind: choice.Lends}
	if receives && o.Work == nil {
		note.Pick, note.Delta = int32(len(o.borrowed.receiving.all)-1), int64(at.Size)
	}
	o.Guide.record(note)
}

// BorrowAnyLength follows BorrowMessage for a receive of any length, which has told of the buffer's first byte only.
// Like ReceivedAnyLength, it does nothing on a nil Observer.
func (o *Observer) BorrowAnyLength(request int64, first []byte) {
	if o == nil || o.Guide == nil {
		return
	}
	if length := o.earlier(request).Length; length > 1 {
		o.lendToRequest(request, cpu.Span{Start: hostSpan(first).Start + 1, Size: uintptr(length - 1)}, true)
	}
}

// ReceivedAnyLength tells later runs how far that buffer goes.
func (o *Observer) ReceivedAnyLength(request int64, length int) {
	if o != nil && o.Guide != nil {
		o.Guide.record(choice.Step{Kind: choice.Extends, Request: request, Delta: int64(length)})
	}
}

// noteData tells the runs that show new data what a request has received.
func (o *Observer) noteData(request int64) {
	for _, open := range o.borrowed.requests[request] {
		if !open.receives || o.shows() != choice.Nonsense {
			continue
		}
		data := memory.Peek(open.Start, min(open.Size, uintptr(mostNoted/o.run.Spec.UEs-o.borrowed.noted)))
		o.borrowed.noted += len(data)
		for part := range slices.Chunk(data, 8) {
			var word [8]byte
			copy(word[:], part)
			o.Guide.record(choice.Step{Kind: choice.Delivers, Request: request, Old: int64(binary.LittleEndian.Uint64(word[:])), Delta: int64(len(part))})
		}
	}
}

// disguiseBuffers comes last in a call, or in an access to shared memory. Requests move only during those.
func (o *Observer) disguiseBuffers() {
	if o.shows() == choice.Real {
		return
	}
	b := &o.borrowed
	if b.nonsense == nil {
		b.nonsense = rand.NewChaCha8([32]byte{})
	}
	for _, open := range b.inOrder() {
		if _, shared := o.locate(open.Span, manner(false)); shared { // there every access is seen
			continue
		}
		buffer := memory.At(open.Start, open.Size)
		b.swapped = append(b.swapped, swappedBuffer{bytes: buffer, real: bytes.Clone(buffer)})
		if copy(buffer, open.shown); open.receives && o.shows() == choice.Nonsense {
			_, _ = b.nonsense.Read(buffer) // it never fails
		}
	}
	for i := range b.swapped {
		b.swapped[i].shown = bytes.Clone(b.swapped[i].bytes)
	}
}

// restoreBuffers comes first in the next.
func (o *Observer) restoreBuffers() {
	b := &o.borrowed
	if slices.ContainsFunc(b.swapped, func(s swappedBuffer) bool { return !bytes.Equal(s.bytes, s.shown) }) {
		o.Guide.note(choice.Alters, choice.Span{})
	}
	for _, s := range slices.Backward(b.swapped) {
		copy(s.bytes, s.real)
	}
	b.swapped = nil
}
