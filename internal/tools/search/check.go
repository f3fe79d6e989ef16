package search

import (
	"slices"

	"github.com/gorcce/gorcce/internal/hw/choice"
	"github.com/gorcce/gorcce/internal/hw/event"
)

// The search leaves out what most programs ignore: how many turns a loop has polled, and
// whether a request in C has ended before the program asked. This file checks that this
// program does ignore them. A check repeats a run with one such thing changed, and expects the
// same steps. If it gets others, the search begins again with that thing as a choice.

// Gap is something that the search cannot cover.
type Gap struct {
	At   choice.Moment
	Line event.Text // in the texts of the run that has shown it; 0 if that was not recorded
	Why  string     // with the remedy
}

func (s *step) gap(reason, remedy string) Gap { return Gap{s.moment(), s.Site, reason + "; " + remedy} }

func (l *spin) gap(reason, remedy string) Gap { return Gap{l.before, l.Site, reason + "; " + remedy} }

// gapAt blames an actor's first step from an index on, or else its last.
func (h *History) gapAt(a choice.Actor, from int, reason, remedy string) Gap {
	at := &step{move: move{Step: choice.Step{Actor: a}}}
	for _, at = range h.byActor[a] {
		if at.index >= from {
			break
		}
	}
	return at.gap(reason, remedy)
}

// LineOf returns that of a step of a recorded run, or else of that UE's range over a map or its polling loop, or 0.
func (h *History) LineOf(m choice.Moment) event.Text {
	if s := h.at(m); s != nil {
		return s.Site
	}
	if i := slices.IndexFunc(h.ranges, func(n note) bool { return n.before == m }); i >= 0 {
		return h.ranges[i].Site
	}
	if i := slices.IndexFunc(h.steps, func(s *step) bool { return s.Actor == m.Actor && s.Loop != 0 }); i >= 0 { // m is of a run with more turns
		return h.steps[i].Site
	}
	return 0
}

func (s *Search) addGap(g Gap) { s.Gaps, s.uncovered = append(s.Gaps, g), true }

// check is a run that does not count.
type check struct {
	schedule *choice.Schedule
	names    []checked
	expected []*step
	differs  func(*History)
	agrees   func(*History) // may be nil
}

// checked names a check, so that each is made once.
type checked struct {
	loop choice.Loop
	at   choice.Moment
	spin int32
	pretence
}

// first reports whether a check is new. If so, it becomes part of the next that is planned.
func (s *Search) first(c checked) bool {
	done := s.checked[c]
	if !done {
		s.checked[c], s.names = true, append(s.names, c)
	}
	return !done
}

// check plans a check, and returns it.
func (s *Search) check(steps []*step, method choice.Method, differs func(*History)) *check {
	moves := make([]*move, len(steps))
	for i, step := range steps {
		moves[i] = &step.move
	}
	s.checks = append(s.checks, check{schedule: scheduleOf(moves, method), names: s.names, expected: steps, differs: differs})
	s.names = nil
	return &s.checks[len(s.checks)-1]
}

// conclude takes the history of the first check.
func (s *Search) conclude(h *History) {
	c := s.checks[0]
	usesBuffer := h.altered || h.Uncovered && c.schedule.Shows != choice.Real
	if s.checks = s.checks[1:]; !h.Passed || usesBuffer || !slices.EqualFunc(h.steps, c.expected, func(a, b *step) bool { return a.is(&b.move) }) {
		c.differs(h)
		return
	}
	if c.agrees != nil {
		c.agrees(h)
	}
	for _, loop := range h.spins {
		if loop.Traces && s.remembers == nil {
			s.remembers = new(loop.gap("the program may remember whether this loop has polled in vain, and there are too many such polls to try every combination",
				"change no variable in the loop, wait instead of polling, or make the program smaller"))
			s.remembers.Line = 0 // it is of this run
		}
		if loop.Counts {
			s.addGap(loop.keepsChanging())
		}
	}
	if h.resultKept != nil && s.remembers == nil {
		s.remembers = &Gap{At: *h.resultKept, Why: "the program may remember whether this request has ended at once, and there are too many such requests to try every combination; " +
			"leave the call's result unused, which the search can see on x86-64, and best with probes; or make the program smaller"}
	}
}

func (l *spin) keepsChanging() Gap {
	return l.gap("the loop counts its turns, or allocates or changes something else in each, and the search cannot try every count",
		"move that out of the loop, or give the loop a limit of 2,000 turns or fewer")
}

// Once for each line, a loop is checked with each of checkedTurns, and with choice.LongSpin.
var checkedTurns = []int32{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 24, 36, 54, 80, 120, 180}

// manyTurns is what it is checked with wherever a UE comes to it.
const manyTurns = 1 << 14

// planChecks plans those that a run is the first to allow.
func (s *Search) planChecks(h *History) {
	if !h.Passed {
		return
	}
	var fresh *spin
	for _, loop := range h.spins {
		known := s.method.Loops[s.loopIndex(loop.Loop)]
		for _, turns := range checkedTurns {
			if s.first(checked{loop: known, spin: turns}) {
				s.checkSpin(h, loop, turns, choice.Moment{})
			}
		}
		if here := s.first(checked{loop: known, at: loop.before}); s.first(checked{loop: choice.Loop{Site: known.Site}, spin: choice.LongSpin}) {
			s.checkSpin(h, loop, 0, loop.before)
		} else if here {
			fresh = &loop
		}
	}
	if fresh != nil {
		s.checkSpin(h, *fresh, min(manyTurns, s.method.MostTurns()), choice.Moment{})
	}
	if len(h.exposed)+len(h.lent)+len(h.ranges) > 0 {
		s.planPretences(h)
	}
}

func (s *Search) checkSpin(h *History, loop spin, turns int32, long choice.Moment) {
	const mostTurns = 4 // that a few tests before a loop would explain
	method := s.passMethod()
	method.Spin, method.Long, method.Rewinds = turns, long, h.rewinds
	s.check(h.steps, method, func(other *History) {
		switch unrolled := s.method.Loops[s.loopIndex(loop.Loop)].Unrolled; {
		case s.uncovered:
		case turns > 0 && unrolled+turns <= mostTurns && s.unroll(loop.Loop, unrolled+turns):
			s.restart()
		default:
			loop.Site = 0 // it is of another run
			if i := slices.IndexFunc(other.spins, func(t spin) bool { return t.Loop == loop.Loop }); i >= 0 {
				loop = other.spins[i]
			}
			s.addGap(loop.gap("what the program does next depends on how often this loop has polled", "do not act on that count, or give the loop a limit"))
		}
	})
}

func (s *Search) loopIndex(site choice.LoopSite) int {
	return slices.IndexFunc(s.method.Loops, func(l choice.Loop) bool { return l.Site == site })
}

// unroll reports false if a loop is unrolled that far already, or if the search has begun again too often.
func (s *Search) unroll(site choice.LoopSite, turns int32) bool {
	const mostUnrollings = 64
	i := s.loopIndex(site)
	if turns <= s.method.Loops[i].Unrolled || s.unrollings == mostUnrollings {
		return false
	}
	s.method.Loops = slices.Clone(s.method.Loops) // runs may be reading the old one
	s.method.Loops[i].Unrolled = turns
	s.unrollings++
	return true
}

// maxUnrolled is choice.MostRacingTurns for a loop that races with no other UE.
const maxUnrolled = choice.MaxSteps / 4

// doubts reports whether a run is to be made again, because some loop seems to change a variable. A stack also holds
// what the host's runtime has left there by chance, so only what three runs agree on is believed.
func (s *Search) doubts(h *History) bool {
	const runs = 3
	for _, earlier := range s.doubted {
		for i := range min(len(earlier), len(h.spins)) {
			loop := &h.spins[i]
			loop.Traces, loop.Settles = loop.Traces && earlier[i].Traces, min(loop.Settles, earlier[i].Settles)
		}
	}
	isNews := func(l spin) bool { return l.Settles > 0 || l.Traces && s.remembers == nil && len(s.checks) > 0 }
	if s.doubted = append(s.doubted, h.spins); len(s.doubted) == runs || !slices.ContainsFunc(h.spins, isNews) {
		s.doubted = nil
	}
	return s.doubted != nil
}

// learn takes in what a run shows of the program's loops, and reports whether the search must begin again.
func (s *Search) learn(h *History) (again bool) {
	if h.mayBuffer && s.method.Buffering == choice.Unannounced {
		s.method.Buffering, again = choice.Buffered, true
	}
	for _, site := range h.loops {
		if s.loopIndex(site) < 0 {
			s.method.Loops, again = append(slices.Clip(s.method.Loops), choice.Loop{Site: site}), true
		}
	}
	for link := range h.contested {
		if !slices.Contains(s.method.Contested, link) {
			s.method.Contested, again = append(slices.Clip(s.method.Contested), link), true
		}
	}
	if again { // a loop that has only just been found has had steps before its spin
		return true
	}
	s.uncovered = s.uncovered || h.Uncovered
	for _, loop := range h.givenUp {
		switch fits := loop.Pick <= choice.MostRacingTurns || loop.Pick <= maxUnrolled && !h.races(loop); {
		case fits && s.unroll(loop.Loop, loop.Pick):
			again = true
		case !again && !h.Uncovered:
			s.addGap(loop.gap("the loop ends by itself, after more turns than the search can try", "for the search, lower its limit to 2,000 turns or fewer"))
		}
	}
	for _, loop := range h.spins {
		switch {
		case loop.Settles == 0 || again:
		case s.unroll(loop.Loop, loop.Settles):
			again = true
		default:
			s.addGap(loop.keepsChanging())
		}
	}
	s.otherAlgorithms = s.otherAlgorithms || h.otherAlgorithm && !h.mayBuffer // MPI's search covers any
	s.Gaps = append(s.Gaps, h.Gaps...)
	return again
}

// races reports whether a loop's last read depends on the order of the UEs.
func (h *History) races(loop spin) bool {
	last := h.at(choice.Moment{Actor: loop.Actor, Nth: loop.before.Nth - 1})
	return last.Kind == choice.Test || len(last.follows) > 0 || slices.ContainsFunc(h.steps, func(s *step) bool { return slices.Contains(s.follows, last) })
}
