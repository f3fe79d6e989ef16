package comm

import (
	"github.com/gorcce/gorcce/chip"
	"github.com/gorcce/gorcce/flags"
	"github.com/gorcce/gorcce/internal/hw/spec"
)

// iRCCE stages a message as soon as it is sent, where this package waits for the
// receive. This file gives C programs what follows from that, and a look at its queues.

// NextLength returns the length of the message that Probe has found from source.
// If that is only on offer, it asks the sender to stage it, and waits.
func (e *Endpoint) NextLength(source int) (int, error) {
	l := e.messages.to(source)
	if !l.sent.IsSet() {
		l.post(true)
	}
	if err := l.sent.Wait(true); err != nil {
		return 0, err
	}
	return e.noteFor(l).shape.length, nil
}

// StageOldest puts the oldest open send in the MPB, where its receiver finds it
// even after this UE has ended, if it fits.
func (e *Endpoint) StageOldest() {
	var oldest *Request
	for _, l := range e.active {
		if r := l.outgoing.first(); r != nil && (oldest == nil || r.number < oldest.number) {
			oldest = r
		}
	}
	if oldest != nil && e.busy == 0 {
		oldest.eager = true
		e.core.Poll()
	}
}

// AtFront reports whether an open request has a peer, and is first in line for it.
func AtFront(r *Request) bool { return r.link != nil && r.in != nil && r.in.first() == r }

// Peek looks at a rank's flag sent, or else ready, in some UE's MPB. Nothing moves. A
// message that is only on offer counts as sent.
func (e *Endpoint) Peek(sent bool, rank, ue int) bool {
	isSet := func(a spec.FlagArray) bool {
		f := e.flag(a, rank)
		offset, mask := flags.Locate(&f)
		return e.core.FlagByte(chip.Address{UE: ue, Offset: offset}).Peek()&mask != 0
	}
	if sent {
		return isSet(spec.Sent) || isSet(spec.Offer)
	}
	return isSet(spec.Ready)
}
