package comm

import "github.com/gorcce/gorcce/chip"

// A search moves a message as soon as it can, and hides that until the program asks, since
// asking is a step. This file is how the accessors of an open request ask.

// Detail is what an accessor tells of a receive.
type Detail int

// The details.
const (
	Sender   Detail = iota // known once it has been matched
	Labelled               // its envelope, likewise
	Length                 // known once it is over
)

// guided reports whether a search decides when a receive gets its message, and which.
func (r *Request) guided() bool {
	if r.e.guide == nil || r.sends || r.internal {
		return false
	}
	return r.awaited() == chip.Anyone || r.e.guide.Contests(r.awaited()) && (r.tagged != nil || r.link().channel != nil)
}

// hidden reports whether the program must not see yet which message a request has.
func (r *Request) hidden() bool { return !r.matched && r.e.guide.Hides(r.number) }

// Undecided reports whether a search has to decide what the program sees of a detail.
func (r *Request) Undecided(d Detail) bool {
	t := r.tagged
	switch {
	case r.sends || !r.e.guide.Hides(r.number):
		return false
	case d == Length:
		return t != nil || r.options.AnyLength
	}
	return !r.matched && (r.options.AnySource || t != nil && (d == Labelled || t.Rank == AnySource))
}

// Inspect lets it decide. alone says that the present call is only the accessor.
func (r *Request) Inspect(d Detail, alone bool) {
	if r.e.guide.Inspect(r.number, alone) || !r.done {
		return
	}
	if r.matched = true; d == Length || r.OnePiece() {
		r.e.guide.Finish(r.number)
	}
}

// OnePiece reports whether a plain receive is so short that it ends as soon as it is matched.
func (r *Request) OnePiece() bool { return r.tagged == nil && len(r.data) <= chip.LineSize }
