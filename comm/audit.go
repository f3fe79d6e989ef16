package comm

import (
	"hash/crc32"

	"github.com/gorcce/gorcce/internal/hw/event"
)

// This file tells the checker what becomes of a request's buffer.

// audit is what a request keeps for that.
type audit struct {
	checksum uint32 // of the buffer
	changed  bool   // the program has written to it
}

func (r *Request) audited() bool { return !r.blocking && r.partOf == nil && r.e.core.Recording() }

func (r *Request) reportOpen() {
	if !r.audited() {
		return
	}
	r.seal()
	opening := event.Event{
		Kind: event.RequestOpen, Addr: r.number, Peer: int32(r.awaited()),
		Size: int64(len(r.data)), Value: int64(r.checksum), Text: r.e.core.Intern(pick(r.sends, "send", "receive")),
	}
	if r.parcel != nil {
		opening.Queue, opening.Count = event.Tagged, int32(r.parcel.pattern.tag)
	}
	r.e.core.Emit(opening)
}

func (r *Request) reportClose() {
	if !r.audited() {
		return
	}
	r.verify()
	closing := event.Event{Kind: event.RequestClose, Addr: r.number}
	if r.changed {
		closing.Value = 1
	}
	r.e.core.Emit(closing)
}

// seal remembers the buffer's contents, under the checker.
func (r *Request) seal() {
	if r.audited() && !r.options.AnyLength && r.e.core.Spec().Check {
		r.checksum = crc32.ChecksumIEEE(r.data)
	}
}

// verify notes whether the buffer has changed since seal.
func (r *Request) verify() {
	before := r.checksum
	r.seal()
	r.changed = r.changed || r.checksum != before
}
