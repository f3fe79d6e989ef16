package choice

import "slices"

// A UE that only looks, and comes to the same place again, may be polling. Nothing
// here can see its variables, so the loop is tried: a call that looks again Unrolled
// times in vain is taken for a polling loop. There a UE starts another turn only once
// something that it has looked at has changed, which makes the loop a wait.

const (
	// Unrolled is how often a call may look again before it counts as polling.
	Unrolled  = 64
	maxPlaces = 128 // that one turn of a loop may look at
)

// streak is what a UE has looked at since it last changed anything, or began a turn.
type streak struct {
	count   int32
	stale   bool // one of the places has changed since
	stirred bool // the same, since Stirred was last asked
	places  [maxPlaces]Span
}

// Seen reports whether a UE has looked at a place in its streak, and whether any
// of its places has changed since.
func (g *Guide) Seen(rank int, place Span) (seen, stale bool) {
	s := &g.seats[rank].streak
	return slices.Contains(s.places[:s.count], place), s.stale
}

// Streak returns the number of places in a UE's streak.
func (g *Guide) Streak(rank int) int { return int(g.seats[rank].streak.count) }

// Stirred reports whether a place of a UE's streak has changed since the last call.
func (g *Guide) Stirred(rank int) bool {
	s := &g.seats[rank].streak
	stirred := s.stirred
	s.stirred = false
	return stirred
}

// EndStreak says that a UE has got somewhere.
func (g *Guide) EndStreak(rank int) {
	s := &g.seats[rank].streak
	s.count, s.stale = 0, false
}

// Looks reports whether a step belongs to a streak. To lock and unlock leaves all as it was.
func (s *Step) Looks() bool { return !s.Changes || s.Kind == Unlock }

// follow keeps the streaks up to date with a step, and calls wake for each that it spoils.
func (g *Guide) follow(step *Step, wake func(rank int)) {
	for rank := range g.seats {
		s := &g.seats[rank].streak
		if step.Changes && step.Kind.Writes() && step.Actor != Program(rank) && slices.ContainsFunc(s.places[:s.count], step.Overlaps) {
			s.stale, s.stirred = true, true
			wake(rank)
		}
	}
	rank := step.Actor.Rank()
	if step.Actor.Matches() {
		return
	}
	s := &g.seats[rank].streak
	if step.Again || !step.Looks() || s.count == maxPlaces {
		g.EndStreak(rank)
	}
	step.Fresh = s.count == 0
	if seen, _ := g.Seen(rank, step.Place()); step.Looks() && !seen {
		s.places[s.count] = step.Place()
		s.count++
	}
}

// Place returns all that a step might have looked at.
func (s *Step) Place() Span { return Span{s.At, max(s.Size, s.Range)} }
