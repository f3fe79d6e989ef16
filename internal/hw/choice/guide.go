package choice

import (
	"math"

	"github.com/gorcce/gorcce/internal/hw/region"
)

// Limits of one run.
const (
	MaxSteps = 100_000
	MaxTrail = 1 << 20 // steps and notes

	// When nobody can take a step, UEs that poll or have a timeout are let go on, in
	// case their loops end of themselves. These count such releases in a row.
	maxReleases    = 4096
	briefReleases  = 64  // before a timeout ends, or a schedule is found not to fit
	TurnsOfRelease = 256 // how often a released UE may look in vain
)

// Verdict is why a guide has stopped a run.
type Verdict uint8

// The verdicts.
const (
	Followed Verdict = iota // it has not
	Misfit                  // the schedule asks for a step that cannot be taken
	TooLong
)

// Stalled says how a UE that has no step to take could go on all the same.
type Stalled uint8

// The ways.
const (
	NotStalled Stalled = iota
	Polling            // in a loop whose looks are steps
	Idling             // in a loop that looks at something that no step covers
	Timed              // in a wait with a deadline
)

// Guide is one process's view of a guided run. Only the holder of the turn uses it.
type Guide struct {
	*progress
	seats []seat
	trail []Step

	order []Actor
	hasty bool
	rules map[Moment][]Rule
}

type progress struct {
	steps, entries int32
	latest         int32 // the entry of the last step
	chosen, last   Actor // the first is Any once it has taken its step
	releases       int32
	released       int32 // the rank that was last
	verdict        Verdict
}

type seat struct {
	actors   [2]standing
	stalled  Stalled
	released bool
	deadline int64
	streak   streak
}

type standing struct {
	taken, since int32 // its steps, and the run's when it became able
	able, held   bool  // it could take a step; or it could, were it not for a rule's pick
}

// Bytes returns the room that a guide takes in the region.
func Bytes(ues int) int {
	return ues*region.SizeOf[seat]() + MaxTrail*region.SizeOf[Step]() + 4*region.HostLine
}

// NewGuide carves a guide from r.
func NewGuide(r *region.Region, ues int, s *Schedule, fresh bool) *Guide {
	g := &Guide{progress: &region.Carve[progress](r, 1)[0], seats: region.Carve[seat](r, ues), trail: region.Carve[Step](r, MaxTrail)}
	g.order, g.hasty, g.rules = s.Order, s.Hasty, map[Moment][]Rule{}
	for _, rule := range s.Rules {
		g.rules[rule.Step] = append(g.rules[rule.Step], rule)
	}
	if fresh {
		g.chosen = Any
	}
	return g
}

func (g *Guide) of(a Actor) *standing { return &g.seats[a/2].actors[a%2] }

func (g *Guide) rulesFor(a Actor) []Rule { return g.rules[Moment{a, g.of(a).taken + 1}] }

// Offer says whether s can be taken now, and reports whether it is to be. can is asked
// with the pick that the schedule wants, or Any, and fills in what the step would do.
func (g *Guide) Offer(s *Step, can func(*Step) bool) (chosen bool) {
	wanted := int32(Any)
	for _, r := range g.rulesFor(s.Actor) {
		if r.After.Nth == 0 {
			wanted = r.Pick
		}
	}
	a := g.of(s.Actor)
	if !a.able {
		a.since = g.steps
	}
	s.Pick = wanted
	a.able = can(s) && (wanted == Any || s.Kind.Picks())
	s.Pick, a.held = max(s.Pick, 0), false
	if !a.able && wanted != Any {
		s.Pick = Any
		a.held = can(s)
	}
	return a.able && g.chosen == s.Actor
}

// Withdraw says that an actor has no step to offer.
func (g *Guide) Withdraw(a Actor) { *g.of(a) = standing{taken: g.of(a).taken} }

// Take records a step that has been chosen. It calls wake for each UE that polls what the step changes.
func (g *Guide) Take(s *Step, wake func(rank int)) {
	g.Withdraw(s.Actor)
	g.of(s.Actor).taken++
	g.steps++
	g.chosen, g.last, g.releases = Any, s.Actor, 0
	g.follow(s, wake)
	g.latest = g.entries
	g.Note(s)
}

// Amend says that the latest step, which was taken for a look, has changed its span after all.
func (g *Guide) Amend(wake func(rank int)) {
	if g.latest < g.entries {
		s := &g.trail[g.latest]
		s.Changes = true
		g.follow(s, wake)
	}
}

// Note adds to the trail.
func (g *Guide) Note(s *Step) {
	if g.entries == MaxTrail || g.steps > MaxSteps {
		g.verdict = TooLong
		return
	}
	g.trail[g.entries] = *s
	g.entries++
}

// Stall says how a UE could go on without a step. A deadline orders those that are Timed.
func (g *Guide) Stall(rank int, how Stalled, deadline int64) {
	g.seats[rank].stalled, g.seats[rank].deadline, g.seats[rank].released = how, deadline, false
}

// Unstall ends a stall. Released still says how it ended.
func (g *Guide) Unstall(rank int) { g.seats[rank].stalled = NotStalled }

// Released reports whether a stalled UE is to go on.
func (g *Guide) Released(rank int) bool { return g.seats[rank].released }

// Next is called when no UE can run. It returns the one that is to, or Any if the run is stuck.
func (g *Guide) Next() (rank int) {
	if g.verdict != Followed {
		return Any
	}
	actor, hindered := g.choose()
	if actor != Any {
		g.chosen = actor
		return actor.Rank()
	}
	if g.releases++; g.releases <= briefReleases*int32(len(g.seats)) || !hindered && !g.hasty && g.releases <= maxReleases {
		if rank := g.release(hindered); rank != Any {
			return rank
		}
	}
	if hindered {
		g.verdict = Misfit
	}
	return Any
}

// choose returns who takes the next step. If that is Any, hindered says that the schedule is to blame.
func (g *Guide) choose() (best Actor, hindered bool) {
	// A matcher lets the programs go first for a while, so that it has all its senders to pick from.
	patience := int32(Unrolled + 4*len(g.seats))
	best, earliest := Any, int32(math.MaxInt32)
	for a := range Program(len(g.seats)) {
		due := g.of(a).since
		switch hindered = hindered || g.of(a).able || g.of(a).held; {
		case !g.of(a).able || !g.allowed(a):
			continue
		case a.Matches():
			due += patience
		case a == g.last && g.seats[a.Rank()].streak.count > 0:
			due = -1 // if it polls, that shows at once
		}
		if due < earliest {
			best, earliest = a, due
		}
	}
	return best, hindered
}

func (g *Guide) allowed(a Actor) bool {
	if int(g.steps) < len(g.order) {
		return a == g.order[g.steps]
	}
	for _, r := range g.rulesFor(a) {
		if g.of(r.After.Actor).taken < r.After.Nth {
			return false
		}
	}
	return true
}

// release picks a stalled UE: those that poll in turn, and the earliest deadline last of all.
func (g *Guide) release(hindered bool) (rank int) {
	onlyIdlers := hindered && int(g.steps) < len(g.order) // the order was found with no time passing here
	poller, timed := Any, Any
	for i := range g.seats {
		rank := (int(g.released) + 1 + i) % len(g.seats)
		switch s := &g.seats[rank]; {
		case s.stalled == NotStalled || onlyIdlers && s.stalled != Idling:
		case s.stalled != Timed && poller == Any:
			poller = rank
		case s.stalled == Timed && (timed == Any || s.deadline < g.seats[timed].deadline):
			timed = rank
		}
	}
	if rank = poller; poller == Any || timed != Any && g.releases%briefReleases == 0 {
		rank = timed
	} else {
		g.released = int32(poller)
	}
	if rank == Any {
		return Any
	}
	if g.seats[rank].stalled != Idling && (g.entries == 0 || g.trail[g.entries-1].Kind != Stall) {
		g.Note(&Step{Kind: Stall})
	}
	g.seats[rank].released = true
	return rank
}

// Trail returns the steps and notes so far, which last as long as the chip.
func (g *Guide) Trail() []Step { return g.trail[:g.entries] }

// Verdict says why the guide has stopped the run, if it has.
func (g *Guide) Verdict() Verdict { return g.verdict }

// Unfinished reports whether the schedule has a step that has not been taken.
func (g *Guide) Unfinished() bool {
	for m := range g.rules {
		if g.of(m.Actor).taken < m.Nth {
			return true
		}
	}
	return int(g.steps) < len(g.order)
}
