package search

import (
	"math/rand/v2"
	"slices"

	"github.com/gorcce/gorcce/internal/hw/choice"
)

// A loop that looks at one place until it finds what it wants is a wait: to look in
// vain first leads to nothing new. So a run with such looks is made again without
// them, which shows that they have made no difference, and only that run counts.
//
// Only the program knows what such a wait is for. So whether its last look could have
// come sooner is in doubt, until a run aside has tried that. The same goes for a wait
// on a flag whose earlier value is not in the trail.

// maxSettled limits the doubts whose answers are remembered.
const maxSettled = 1 << 16

// doubt is a way on from a state of the path, whose last move may be impossible.
type doubt struct {
	from  int
	moves []*move
}

func (d *doubt) last() *move { return d.moves[len(d.moves)-1] }

// settle deals with the doubts that need no run, and reports whether another is left.
func (s *Search) settle() bool {
	for ; len(s.doubts) > 0; s.doubts = s.doubts[1:] {
		d := &s.doubts[0]
		possible, known := s.settled[d.last().doubt]
		switch at, _ := s.path[d.from].place(d.moves); {
		case at == nil:
		case !known:
			return true
		case possible:
			s.path[d.from].plan(d.moves)
		}
	}
	return false
}

// answer takes the history of the run aside for the first doubt.
func (s *Search) answer(h *History) {
	if s.settled == nil || len(s.settled) == maxSettled {
		s.settled = map[uint64]bool{}
	}
	d := &s.doubts[0]
	i := d.from + len(d.moves) - 1
	s.settled[d.last().doubt] = i < len(h.steps) && h.steps[i].is(d.last()) && !h.inVain(h.steps[i])
}

// inVain reports whether a step is a look that its loop repeats at once.
func (h *History) inVain(s *step) bool {
	steps := h.byActor[s.Actor]
	if !h.waits || s.Loop == 0 || !s.Looks() || int(s.nth) == len(steps) {
		return false
	}
	next := steps[s.nth]
	return next.Again && next.Loop == s.Loop && next.Place() == s.Place() && next.Request == s.Request
}

// fruitful returns the steps that are not in vain.
func (h *History) fruitful() []*step { return slices.DeleteFunc(slices.Clone(h.steps), h.inVain) }

// name returns a number for s as it would be without e, which is the same in every run.
func (h *History) name(e, s *step) uint64 {
	past := slices.Clone(s.before)
	for _, place := range append([]choice.Span{s.Place()}, s.polled...) {
		for _, t := range h.areas[place.Area()] {
			if t.Kind.Writes() && t.Overlaps(place) && !e.precedes(t.clock) {
				past.join(t.clock)
			}
		}
	}
	return h.hash(s, past) | 1
}

// hash mixes a step with the last of each actor that it comes after.
func (h *History) hash(s *step, past clock) uint64 {
	sum := uint64(s.Actor)<<32 | uint64(s.Pick)
	for actor, n := range past {
		if n > 0 {
			sum = rand.NewPCG(sum, h.byActor[actor][n-1].id).Uint64()
		}
	}
	return rand.NewPCG(sum, 0).Uint64()
}
