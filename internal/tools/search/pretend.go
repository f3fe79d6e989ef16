package search

import (
	"math/rand/v2"
	"slices"

	"github.com/gorcce/gorcce/internal/base/pick"
	"github.com/gorcce/gorcce/internal/hw/choice"
)

// A program can find out that a request is over without asking: from the result of the call that opens it, from
// its struct, or from its buffer. This file plans the checks that pretend so, to see whether the program looks.
// Others pretend that Go has chosen another order for some of its maps.

// longMessage is the most bytes that surely arrive in one piece.
const longMessage = 32

// pretence names such a check.
type pretence struct {
	ends   choice.Ending
	sender int32
	shows  choice.Contents
	maps   choice.MapOrder
	actor  choice.Actor
	course uint64 // of that actor, since it may look at a request on one path and not on another
}

// courses returns a hash of each actor's steps.
func (h *History) courses() map[choice.Actor]uint64 {
	courses := map[choice.Actor]uint64{}
	for _, step := range h.steps {
		what := uint64(step.Kind)<<32 | uint64(step.Pick)
		if step.Kind == choice.Test { // what it finds depends on what it comes after
			what = step.id
		}
		courses[step.Actor] = rand.NewPCG(courses[step.Actor]+uint64(step.At), what).Uint64()
	}
	return courses
}

// planPretences plans those that a run is the first to allow.
func (s *Search) planPretences(h *History) {
	s.exposed = s.exposed || len(h.exposed) > 0
	courses := h.courses()
	isNew := func(requests []choice.Moment, p pretence) (some bool) {
		for _, at := range requests {
			p.actor, p.course = at.Actor, courses[at.Actor]
			some = s.first(checked{pretence: p}) || some
		}
		return some
	}
	for ends := s.passMethod().Ends + 1; ends <= choice.InAnyCall; ends++ {
		for sender := int32(0); sender == 0 || ends == choice.InAnyCall && h.wildcard && int(sender) < len(h.boxes); sender++ {
			if isNew(h.exposed, pretence{ends: ends, sender: sender}) {
				s.checkEnding(h, ends, sender)
			}
		}
	}
	if isNew(h.lent, pretence{shows: choice.Nonsense}) {
		s.checkBuffers(h, choice.Nonsense, h.received)
	}
	var ranges []choice.Moment
	for _, n := range h.ranges {
		ranges = append(ranges, n.before)
	}
	for _, order := range h.mapOrders() {
		if isNew(ranges, pretence{maps: order}) {
			s.checkMaps(h, order)
		}
	}
}

// mapOrders returns those in which any key comes first, in which any three keys come in any order, and in which any two ranges disagree.
func (h *History) mapOrders() (orders []choice.MapOrder) {
	bits, starts := choice.MapRanges(0), 0
	for _, n := range h.ranges {
		bits, starts = bits|choice.MapRanges(n.Delta), max(starts, int(n.Pick))
	}
	for bit := choice.MapRanges(1); bit <= bits; bit <<= 1 {
		if bit&bits != 0 {
			orders = append(orders, choice.MapOrder{Reversed: bit})
		}
	}
	for start := 1; start < starts; start++ {
		orders = append(orders, choice.MapOrder{Start: start}, choice.MapOrder{Start: start, Reversed: choice.AllRanges})
	}
	return orders
}

func (s *Search) checkMaps(h *History, order choice.MapOrder) {
	method := s.passMethod()
	method.Maps = order
	s.check(h.steps, method, func(other *History) {
		at := h.ranges[0].before
		for i, step := range h.steps {
			if i < len(other.steps) && !step.is(&other.steps[i].move) {
				at = step.moment()
				break
			}
		}
		s.addGap(Gap{At: at, Why: "what the program does depends on the order of a range over a map, which Go chooses at random; sort the keys first"})
	})
}

func (s *Search) checkEnding(h *History, ends choice.Ending, sender int32) {
	method := s.passMethod()
	method.Pretend, method.Sender = ends, sender
	s.check(h.steps, method, func(*History) {
		if ends == choice.InAnyCall { // a call may or may not move a request, whatever the program knows by then
			s.Gaps = append(s.Gaps, Gap{At: h.exposed[0], Why: "the program reads the fields of an open request, which may change in any call; test the request instead"})
		}
		s.method.Ends = ends
		s.restart()
	})
}

// checkBuffers starts with nonsense. That run notes the messages, which the others need.
func (s *Search) checkBuffers(h *History, shows choice.Contents, received []choice.Received) {
	method := s.passMethod()
	method.Shows, method.Received = shows, received
	planned := s.check(h.steps, method, func(*History) {
		if !s.uncovered { // or else the probes may have named the very line
			s.addGap(Gap{At: h.lent[0], Why: "the program uses the buffer of this request, or of a later one, while that is open; " +
				"wait for the request first, and if it does, look for what differs between runs, such as the order of a Go map"})
		}
	})
	if names := planned.names; shows == choice.Nonsense {
		planned.agrees = func(noted *History) {
			if !slices.ContainsFunc(noted.received, func(r choice.Received) bool { return len(r.Data) > 0 }) {
				return
			}
			for shows := choice.OldData; shows <= choice.HalfNew; shows++ {
				if shows <= choice.NewData || pick.If(shows == choice.HalfNew, h.lendsLong, h.lendsSeveral) {
					s.names = names // a restart that drops these must plan all again
					s.checkBuffers(h, shows, noted.received)
				}
			}
		}
	}
}
