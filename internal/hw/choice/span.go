package choice

// Span is the state that a step touches. Two steps commute unless their spans
// overlap and one of them writes. All such state has an address in one space:
//
//	| space, 5 bits | owner, 14 bits | offset, 44 bits |
type Span struct{ At, Size int64 }

const (
	offsetBits = 44
	ownerBits  = 14
)

// The spaces.
const (
	inMPB = iota
	inRegion
	inRegisters
	inWindow
	inLock
	inMailbox
	inDomain
	inArrivals
	inFiles
)

func span(space, owner int, offset, size int64) Span {
	return Span{int64(space<<ownerBits|owner)<<offsetBits + offset, size}
}

// Bits is a span of a UE's MPB. It counts bits, since a flag may be one.
func Bits(ue, first, count int) Span { return span(inMPB, ue, int64(first), int64(count)) }

// OffChip is bytes at an offset from the start of off-chip memory.
func OffChip(offset, size int64) Span { return span(inRegion, 0, offset, size) }

// Words is bytes among the chip's counters and the settings of its tiles.
func Words(offset, size int64) Span { return span(inRegisters, 0, offset, size) }

// Reserved is off-chip bytes, counted through all that a UE has reserved. Unlike an
// offset in the region, that does not depend on which UE came first.
func Reserved(ue int, offset, size int64) Span { return span(inWindow, ue, offset, size) }

// Register is a UE's test-and-set register.
func Register(ue int) Span { return span(inLock, ue, 0, 1) }

// Domain is the clock and voltage of a voltage domain.
func Domain(n int) Span { return span(inDomain, n, 0, 1) }

// File is one of the host's files, by its number. A folder's list of names has a part for what each UE changes there, and Any is all of them.
func File(n, ue int) Span {
	if ue == Any {
		return span(inFiles, n%senders, int64(n)*senders, senders)
	}
	return span(inFiles, n%senders, int64(n)*senders+int64(ue), 1)
}

// Arrivals is whether a UE has opened a collective, or whether Any has. The collective is
// number Tag on its Stream. It does no harm if two have the same span.
func Arrivals(ue int, collective Envelope) Span {
	const mixer = 0x9e3779b97f4a7c15 // the golden ratio spreads numbers evenly
	first := int64((collective.Stream*mixer+uint64(collective.Tag))*mixer>>(64-offsetBits+ownerBits)) * senders
	if ue == Any {
		return span(inArrivals, 0, first, senders)
	}
	return span(inArrivals, 0, first+int64(ue), 1)
}

// A UE's mailbox has a cell for each sender's open sends, and then one for the
// receives that are open for each sender. A cell has a slot for each request that is opened in it.
const (
	senders = 1 << ownerBits
	Slots   = 1 << 17 // more than MaxSteps
)

func cells(to, first int, count int64) Span {
	return span(inMailbox, to, int64(first)*Slots, count*Slots)
}

// Sends is the open sends from one UE to another.
func Sends(to, from int) Span { return cells(to, from, 1) }

// Receives is a UE's open receives from one sender, or from Any.
func Receives(to, from int) Span {
	if from == Any {
		return cells(to, senders, senders)
	}
	return cells(to, senders+from, 1)
}

// Matched is what a Match changes. Where receives are served in order, it may let
// one go on that names any other sender.
func Matched(to, from int, inOrder bool) Span {
	if inOrder {
		from = Any
	}
	return Receives(to, from)
}

// Mailbox is all of a UE's Sends and Receives.
func Mailbox(to int) Span { return cells(to, 0, 2*senders) }

// Area names the space and the owner. Spans of different areas never overlap.
func (s Span) Area() int64 { return s.At >> offsetBits }

// Owner returns the UE whose MPB, register or mailbox s is in.
func (s Span) Owner() int { return int(s.Area() % senders) }

// End returns the first address after s.
func (s Span) End() int64 { return s.At + s.Size }

// Overlaps reports whether two spans have an address in common.
func (s Span) Overlaps(t Span) bool { return max(s.At, t.At) < min(s.End(), t.End()) }

// Covers reports whether all of t is in s.
func (s Span) Covers(t Span) bool { return s.At <= t.At && t.End() <= s.End() }
