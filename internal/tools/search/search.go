// Package search finds one schedule of each class of equivalent ones.
//
// Two schedules are equivalent if one turns into the other by swapping neighbouring
// steps that commute. The method is optimal dynamic partial-order reduction (Abdulla,
// Aronis, Jonsson and Sagonas, JACM 2017). It looks in each run for pairs of steps that
// could have come the other way round (race.go), and keeps the way there in a wakeup
// tree (tree.go). Only the present run's path is kept, with the branches that leave it.
//
// As in the model checker Must (Enea and others, OOPSLA 2024), sends of different UEs
// commute, and the choice of a message lies with the receive (mail.go).
//
// The package runs nothing: its user runs each Schedule, and hands back the History.
package search

import (
	"slices"

	"github.com/gorcce/gorcce/internal/hw/choice"
)

// Search is the state of a search. New makes one.
type Search struct {
	// Count is the classes that have been run.
	Count int
	// Repeats is the runs of later passes: see pass.go.
	Repeats int
	// Gaps is what it cannot cover. Each is added by the Advance of the run that shows it.
	Gaps []Gap

	learnt
	path    []state
	fork    int     // where the path leaves that of the last run
	planned int     // the branches in all of the path's wakeup trees
	over    bool    // the pass has no path left
	checks  []check // see check.go
	names   []checked
	extra   int // above 0 in the second pass: the runs that it has left

	longest, growths int // the steps of the longest run, and how often that has been a new one

	doubted [][]spin // see doubts

	// See poll.go.
	rerun        *History // the run that is being made again, without its failed polls
	pollsDropped bool
	tentatives   []tentative
	feasible     map[uint64]bool
}

// learnt is what a search keeps when it begins again.
type learnt struct {
	method           choice.Method
	failedPollsCount bool // a failed poll has made a difference, so all of them count
	exposed          bool // some request's end can be seen without asking
	uncovered        bool
	remembers        *Gap // for a loop whose failed polls leave a trace
	unrollings       int
	otherAlgorithms  bool // some collective would run in another way on the host's clock
	earlier          int  // the Count of the passes that are over, with another Buffering or other algorithms
	checked          map[checked]bool
}

// New returns a search that gives a polling loop so many turns to end by itself, or with 0, choice.LongSpin.
func New(turns int) *Search {
	return &Search{learnt: learnt{method: choice.Method{Most: int32(turns)}, checked: map[checked]bool{}}}
}

// restart is for when the steps are different ones from now on.
func (s *Search) restart() {
	for _, c := range s.checks { // they are dropped, and must be planned again
		for _, name := range c.names {
			delete(s.checked, name)
		}
	}
	*s = Search{Count: s.earlier, Gaps: s.Gaps, learnt: s.learnt}
}

// Schedule returns the schedule to run next.
func (s *Search) Schedule() *choice.Schedule {
	switch {
	case len(s.checks) > 0:
		return s.checks[0].schedule
	case len(s.tentatives) > 0:
		return s.schedule(s.tentatives[0].from, s.tentatives[0].moves)
	}
	return s.schedule(len(s.path), nil)
}

// Counts reports whether that run is meant to add to Count or Repeats. There is only a limited number of others for each.
func (s *Search) Counts() bool { return len(s.checks) == 0 && len(s.tentatives) == 0 }

// Planned yields schedules that Schedule will return later, the sooner ones first,
// unless the search begins again. They may be run meanwhile.
func (s *Search) Planned(yield func(*choice.Schedule) bool) {
	var descend func(from int, moves []*move, branches []*branch) bool
	descend = func(from int, moves []*move, branches []*branch) bool {
		return !slices.ContainsFunc(branches, func(b *branch) bool {
			if len(b.branches) == 0 {
				return !yield(s.schedule(from, append(moves, &b.move)))
			}
			return !descend(from, append(moves, &b.move), b.branches)
		})
	}
	if slices.ContainsFunc(s.checks, func(c check) bool { return !yield(c.schedule) }) {
		return
	}
	for i := len(s.path) - 1; i >= 0; i-- {
		if !descend(i, nil, s.path[i].branches) {
			return
		}
	}
}

// schedule follows the path up to a state, and then makes some moves.
func (s *Search) schedule(from int, moves []*move) *choice.Schedule {
	var all []*move
	for i := range from {
		all = append(all, &s.path[i].move)
	}
	return scheduleOf(append(all, moves...), s.passMethod())
}

func scheduleOf(moves []*move, method choice.Method) *choice.Schedule {
	schedule, taken := &choice.Schedule{Method: method}, map[choice.Actor]int32{}
	for _, m := range moves {
		schedule.Order = append(schedule.Order, m.Actor)
		if taken[m.Actor]++; m.Kind.Picks() {
			schedule.Rules = append(schedule.Rules, choice.Rule{Step: choice.Moment{Actor: m.Actor, Nth: taken[m.Actor]}, Pick: m.Pick})
		}
	}
	return schedule
}

// Advance takes the history of that schedule's run, and reports whether there is
// another to run.
func (s *Search) Advance(h *History) (more bool) {
	if s.doubts(h) {
		return true
	}
	h.pollsAreWaits = !s.failedPollsCount && s.extra == 0
	switch pretended := len(s.checks) > 0 && s.checks[0].schedule.Pretends(); {
	case !pretended && s.learn(h):
		s.restart()
		return true
	case len(s.checks) > 0:
		s.conclude(h)
	case len(s.tentatives) > 0:
		s.planChecks(h)
		s.recordFeasibility(h)
		s.over = !s.resolveTentatives() && !s.backtrack(true)
	default:
		s.planChecks(h)
		if s.extra == 1 && s.remembers != nil {
			s.addGap(*s.remembers)
		}
		s.over = s.extra == 1 || !s.explore(h)
	}
	return !s.over || len(s.checks) > 0 || s.beginSecondPass() || s.beginUnbuffered() || s.beginNative()
}

// explore takes the run of the path.
func (s *Search) explore(h *History) (more bool) {
	at, kept := s.divergence(h.steps), h.withoutFailedPolls()
	switch hasFailedPolls := len(kept) < len(h.steps); {
	case s.rerun != nil && (hasFailedPolls || at < len(s.path) || len(h.steps) > len(s.path)),
		hasFailedPolls && slices.ContainsFunc(h.steps[:at], h.isFailedPoll):
		s.failedPollsCount = true
		s.restart()
		return true
	case at < len(s.path):
		return s.diverged(h, at)
	case hasFailedPolls:
		s.extend(kept)
		s.rerun, s.pollsDropped = h, true
		return true
	case s.extra > 0:
		s.extra, s.Repeats = s.extra-1, s.Repeats+1
	case s.method.Native:
		s.Repeats++
	default:
		s.Count++
	}
	if s.growsWithoutEnd(h) {
		return false
	}
	s.rerun = nil
	s.extend(h.steps)
	s.planAlternatives(h)
	return s.resolveTentatives() || s.backtrack(true)
}

// growsWithoutEnd gives up on a program whose runs get longer and longer. A loop that writes as it polls is no wait, and each of its turns is a new class.
func (s *Search) growsWithoutEnd(h *History) bool {
	const mostGrowths = 200
	plain := len(slices.DeleteFunc(slices.Clone(h.steps), func(s *step) bool { return s.Loop != 0 }))
	if plain > s.longest {
		s.longest, s.growths = plain, s.growths+1
	}
	if s.growths < mostGrowths {
		return false
	}
	steps := slices.MaxFunc(h.byActor, func(a, b []*step) int { return len(a) - len(b) })
	s.addGap(steps[len(steps)/2].gap("the loop writes or sends as it polls, so there is always a run with one more turn", "only read in the loop, wait for a flag instead, or give the loop a small limit"))
	s.giveUp()
	return true
}

// maxPlanned limits a search's memory. The way to each race may be as long as the run.
const maxPlanned = 1_000_000

// planAlternatives plans a run for each race of the path's run, as far as there is room.
func (s *Search) planAlternatives(h *History) {
	for _, e := range h.steps {
		for alternative := range h.alternatives(e) {
			if s.planned >= maxPlanned {
				s.addGap(e.gap("it is one of too many races, since the runs that wait to be made have a million steps in all",
					"make the program smaller, or order its accesses with a lock or a barrier"))
				return
			}
			if moves := append(h.independentOf(e), &alternative); alternative.tentativeID != 0 {
				s.tentatives = append(s.tentatives, tentative{e.index, moves})
			} else {
				s.planned += s.path[e.index].plan(moves)
			}
		}
	}
}

// divergence returns the first step at which a run has left the path.
func (s *Search) divergence(steps []*step) int {
	for i := range s.path {
		if i == len(steps) || !steps[i].is(&s.path[i].move) {
			return i
		}
	}
	return len(s.path)
}

// diverged deals with a run that has left the path. If the program does something
// that no step shows, a new branch may well be impossible.
func (s *Search) diverged(h *History, at int) (more bool) {
	if at < s.fork || !s.uncovered {
		s.addGap(h.gapAt(s.path[at].move.Actor, at, "the program does not repeat, since after the same steps it has not done as in an earlier run",
			"look for random numbers, clocks, threads, the order of a map, and variables that outlive a run"))
		s.giveUp()
		return false
	}
	for _, dropped := range s.path[at+1:] {
		s.planned -= size(dropped.branches)
	}
	s.path = s.path[:at+1]
	s.extend(h.steps[:at])
	s.inheritSleepSet(at)
	return s.backtrack(false)
}

// Pending returns how many runs are planned. Each may lead to more.
func (s *Search) Pending() int {
	n := 1
	for i := range s.path {
		n += leaves(s.path[i].branches)
	}
	return n
}

// Busiest names the step of a class's run that has the most other orders still to be tried.
func (s *Search) Busiest(class *History) (_ Gap, known bool) {
	if len(class.steps) == 0 {
		return Gap{}, false
	}
	if s.extra > 0 && s.remembers != nil {
		return *s.remembers, true
	}
	shared := min(s.fork+1, len(s.path), len(class.steps)) // with the path
	most, orders := max(shared-1, 0), 0
	if shared <= 1 { // the search is still learning of the loops
		most = max(slices.IndexFunc(class.steps, func(s *step) bool { return s.Loop != 0 }), 0)
	}
	for i := range shared {
		if n := leaves(s.path[i].branches); n > orders {
			most, orders = i, n
		}
	}
	return class.steps[most].gap("not every order or outcome of this has been tried", "raise the budget, use fewer UEs or rounds, or wait instead of testing"), true
}
