package choice

import (
	"math"
	"slices"

	"github.com/gorcce/gorcce/internal/hw/event"
	"github.com/gorcce/gorcce/internal/hw/region"
)

// Limits of one run.
const (
	MaxSteps = 100_000
	MaxTrail = 1 << 20 // steps and notes

	// When nobody can take a step, UEs that poll are released for UsualSpin more turns,
	// in case their loops end by themselves.
	briefReleases = 64 // in a row for each UE, before a schedule is found not to fit
)

// Verdict is why a guide has stopped a run.
type Verdict uint8

// The verdicts.
const (
	Followed Verdict = iota // it has not
	Misfit                  // the schedule asks for a step that cannot be taken
	TooLong
	Polled // nobody can take a step, and some loop has neither ended nor been shown to be endless
)

// Stalled says how a UE that has no step to take could go on all the same.
type Stalled uint8

// The ways.
const (
	NotStalled Stalled = iota
	Polling            // in a loop whose looks are steps
	Idling             // in a loop that looks at something that no step covers
)

// Guide is one process's view of a guided run. Only the holder of the turn uses it.
type Guide struct {
	*progress
	seats []seat
	trail []Step

	order       []Actor
	maxReleases int32 // in a row
	brief       bool
	rules       map[Moment][]Rule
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
	line     event.Text // of its loop, or else of its latest call, if that is known
	reads    readSet
}

type standing struct {
	taken, since int32 // its steps, and the run's when it became able
	able, held   bool  // it could take a step; or it could, were it not for a rule's pick
	expires      bool  // that step would be a timeout
}

// Bytes returns the room that a guide takes in the region.
func Bytes(ues int) int {
	return ues*region.SizeOf[seat]() + MaxTrail*region.SizeOf[Step]() + 4*region.HostLine
}

// NewGuide carves a guide from r.
func NewGuide(r *region.Region, ues int, s *Schedule, fresh bool) *Guide {
	g := &Guide{progress: &region.Carve[progress](r, 1)[0], seats: region.Carve[seat](r, ues), trail: region.Carve[Step](r, MaxTrail)}
	g.order, g.brief, g.rules = s.Order, s.Brief, map[Moment][]Rule{}
	g.maxReleases = s.MostTurns() / UsualSpin
	for _, rule := range s.Rules {
		g.rules[rule.Step] = append(g.rules[rule.Step], rule)
	}
	if fresh {
		g.chosen = Any
	}
	return g
}

func (g *Guide) of(a Actor) *standing { return &g.seats[a/2].actors[a%2] }

// NextOf returns an actor's next step.
func (g *Guide) NextOf(a Actor) Moment { return Moment{a, g.of(a).taken + 1} }

func (g *Guide) rulesFor(a Actor) []Rule { return g.rules[g.NextOf(a)] }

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
	repeats, _ := g.HasRead(s.Actor.Rank(), s.Place())
	s.Pick, a.held, a.expires = max(s.Pick, 0), false, s.Expires && !repeats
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

// Note adds to the trail, and returns the entry.
func (g *Guide) Note(s *Step) *Step {
	if g.entries == MaxTrail || g.steps > MaxSteps {
		g.verdict = TooLong
		return new(*s)
	}
	g.trail[g.entries] = *s
	g.entries++
	return &g.trail[g.entries-1]
}

// Full reports whether the next step is the last that a run may take.
func (g *Guide) Full() bool { return g.steps+1 >= MaxSteps }

// Stall says how a UE could go on without a step, and in the loop on which line.
func (g *Guide) Stall(rank int, how Stalled, line event.Text) {
	s := &g.seats[rank]
	s.stalled, s.line, s.released = how, line, false
}

// PollingAt reports whether a UE is stalled in a loop, and returns the line that Stall was last given.
func (g *Guide) PollingAt(rank int) (line event.Text, polls bool) {
	return g.seats[rank].line, g.seats[rank].stalled != NotStalled
}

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
	g.releases++
	patient := !hindered && !g.brief
	if g.releases <= briefReleases*int32(len(g.seats)) || patient && g.releases <= g.maxReleases {
		if rank := g.release(patient); rank != Any {
			return rank
		}
	}
	if hindered {
		g.verdict = Misfit
	} else if slices.ContainsFunc(g.seats, func(s seat) bool { return s.stalled != NotStalled }) {
		g.verdict = Polled
	}
	return Any
}

// choose returns who takes the next step. If that is Any, hindered says that the schedule is to blame.
func (g *Guide) choose() (best Actor, hindered bool) {
	// A matcher lets the programs go first for a while, so that it has all its senders to pick from.
	patience := int32(64 + 4*len(g.seats))
	best, earliest := Any, int32(math.MaxInt32)
	for a := range Program(len(g.seats)) {
		due := g.of(a).since
		switch hindered = hindered || g.of(a).able || g.of(a).held; {
		case !g.of(a).able || !g.allowed(a):
			continue
		case a.Matches():
			due += patience
		case g.of(a).expires: // only when nothing else can happen
			due += 2 * MaxSteps
		case a == g.last && g.seats[a.Rank()].reads.count > 0:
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

// release picks the stalled UEs in turn: all of them, or only those that are Idling.
func (g *Guide) release(all bool) (rank int) {
	for i := range g.seats {
		rank := (int(g.released) + 1 + i) % len(g.seats)
		if s := &g.seats[rank]; s.stalled == Idling || all && s.stalled == Polling {
			g.released, s.released = int32(rank), true
			return rank
		}
	}
	return Any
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
