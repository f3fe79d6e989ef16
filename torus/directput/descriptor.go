package directput

import (
	"github.com/gorcce/gorcce/chip"
	"github.com/gorcce/gorcce/internal/base/fault"
	"github.com/gorcce/gorcce/internal/hw/event"
	"github.com/gorcce/gorcce/internal/lib/plain"
	"github.com/gorcce/gorcce/torus"
)

// Descriptor describes a put. A FIFO takes a copy, so any field may be changed
// straight after an injection, for the next.
type Descriptor struct {
	Payload       *Region
	PayloadOffset int
	Length        int

	Dest       int  // the receiver's rank in the grid; it need not be a neighbour
	RecvBase   Slot // where the receiver's table holds the region
	RecvOffset int  // from that slot's base
	Counter    Slot // where the receiver's table holds the counter

	Routing Routing
	Hints   Hints
}

// Routing says whether the parts of a message keep their order.
type Routing int

const (
	// Deterministic routing lands the windows of a message first to last.
	Deterministic Routing = iota
	// Dynamic routing promises no order. Here the windows land last to first, so a
	// program that takes a half-counted message for its first half goes wrong.
	Dynamic
)

// Hints is the set of directions that a put should travel in. They are checked and
// change nothing else, since the SCC's mesh has one route between two places.
type Hints uint16

// Hint returns the set of dirs. Combine sets with |.
func Hint(dirs ...torus.Dir) Hints {
	var h Hints
	for _, d := range dirs {
		h |= 1 << min(uint(d), 2*torus.MaxDims) // the bit after the last stands for any bad direction
	}
	return h
}

// put is a descriptor that has been checked against both nodes' memory.
type put struct {
	*Descriptor
	target  *chip.Window
	at      int64 // in target
	counter chip.Window
	queue   chip.Queue
}

// resolve checks all that could be wrong with a descriptor, and writes nothing.
func (u *Unit) resolve(d *Descriptor, q chip.Queue) (put, error) {
	if err := u.checkSender(d); err != nil {
		return put{}, err
	}
	u.core.Sync()
	extent, base, err := u.lookUp(d.Dest, d.RecvBase, holdsRegion, q)
	if err != nil {
		return put{}, err
	}
	if _, _, err := u.lookUp(d.Dest, d.Counter, holdsCounter, q); err != nil {
		return put{}, err
	}
	if room := int(extent.Size - base); d.RecvOffset < 0 || d.RecvOffset > room-d.Length {
		return put{}, u.core.Errorf(fault.Target, "%d bytes at offset %d do not fit the %d bytes at slot %d of UE %d",
			d.Length, d.RecvOffset, room, d.RecvBase, u.grid.WorldRank(d.Dest))
	}
	p := put{Descriptor: d, at: base + int64(d.RecvOffset), counter: u.counterPlace(d.Dest, d.Counter), queue: q}
	if p.target, err = u.open(remoteSlot{d.Dest, d.RecvBase}, extent); err != nil {
		return put{}, err
	}
	if plain.Overlap(d.payload(), p.target.Bytes[p.at:][:d.Length]) {
		return put{}, u.core.Errorf(fault.DataOverlap, "the put would land on its own payload; give ranges that are apart")
	}
	return p, nil
}

func (d *Descriptor) payload() []byte { return d.Payload.bytes[d.PayloadOffset:][:d.Length] }

func (u *Unit) checkSender(d *Descriptor) error {
	const plusBits = 0b01_0101_0101
	if err := u.checkRegion(d.Payload); err != nil {
		return err
	}
	switch {
	case d.Length < 0:
		return u.core.Errorf(fault.MessageLength, "the Length is %d; give 0 or more bytes", d.Length)
	case d.PayloadOffset < 0 || d.PayloadOffset > d.Payload.Size()-d.Length:
		return u.core.Errorf(fault.Source, "%d bytes at offset %d do not fit the payload's region of %d bytes", d.Length, d.PayloadOffset, d.Payload.Size())
	case d.Dest < 0 || d.Dest >= u.grid.Size():
		return u.core.Errorf(fault.ID, "the grid has no rank %d; its ranks run from 0 to %d", d.Dest, u.grid.Size()-1)
	case d.Routing != Deterministic && d.Routing != Dynamic:
		return u.core.Errorf(fault.Argument, "the Routing is %d; give Deterministic or Dynamic", d.Routing)
	case d.Hints>>(2*torus.MaxDims) != 0:
		return u.core.Errorf(fault.Argument, "a hint is no direction; they run from %v to %v", torus.TP, torus.SM)
	case d.Hints&(d.Hints>>1)&plusBits != 0:
		return u.core.Errorf(fault.Argument, "the hints point both ways along one dimension; give at most one for each")
	}
	return nil
}

// land moves size bytes of a put, from an offset in the message.
func (u *Unit) land(p *put, from, size int) {
	if source := p.Payload.window; source != nil {
		u.core.NoteOffChip(event.OffChipRead, source, int64(p.PayloadOffset+from), int64(size), p.queue)
	}
	// Data first: the receiver may read the moment that it sees the counter fall.
	u.core.WriteOffChip(p.target, p.at+int64(from), p.payload()[from:][:size], p.queue)
	u.core.UpdateWord(&p.counter, 0, p.queue, func(old uint64) uint64 { return old - uint64(size) })
}
