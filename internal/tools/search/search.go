// Package search finds one schedule of each class of equivalent ones.
//
// Two schedules are equivalent if one turns into the other by swapping neighbouring
// steps that commute. The method is optimal dynamic partial-order reduction (Abdulla,
// Aronis, Jonsson and Sagonas, JACM 2017). It looks in each run for pairs of steps that
// could have come the other way round (race.go), and keeps the way there in a tree
// (this file). Only the present run's path is kept, with the branches that leave it.
//
// The package runs nothing: its user runs each Schedule, and hands back the History.
package search

import (
	"fmt"
	"slices"

	"github.com/gorcce/gorcce/internal/base/fault"
	"github.com/gorcce/gorcce/internal/hw/choice"
)

// state is a point on the path.
type state struct {
	move     move      // that the path goes on with
	asleep   []*move   // every class that can start with one of these has been run
	branches []*branch // that are still to be run from here
}

// branch is a move, and the ways on from it.
type branch struct {
	move     move
	branches []*branch
}

// Search is the state of a search. The zero value is at its start.
type Search struct {
	// Count is the classes that have been run.
	Count int
	// Unseen says that some loop has ended for a reason that no step shows.
	Unseen bool

	path  []state
	fork  int // where the path leaves that of the last run
	loops []choice.Loop
}

// Schedule returns the schedule to run next.
func (s *Search) Schedule() *choice.Schedule {
	schedule := &choice.Schedule{Loops: s.loops}
	taken := map[choice.Actor]int32{}
	for i := range s.path {
		m := &s.path[i].move
		schedule.Order = append(schedule.Order, m.Actor)
		if taken[m.Actor]++; m.Kind.Picks() {
			schedule.Rules = append(schedule.Rules, choice.Rule{Step: choice.Moment{Actor: m.Actor, Nth: taken[m.Actor]}, Pick: m.Pick})
		}
	}
	return schedule
}

// Advance takes the history of that schedule's run, and reports whether there is
// another to run. It fails if the run has not done as earlier ones did.
func (s *Search) Advance(h *History) (more bool, err error) {
	if len(h.loops) > 0 { // the steps are different ones from now on
		*s = Search{loops: slices.Concat(s.loops, h.loops)}
		return true, nil
	}
	s.Unseen = s.Unseen || h.idled || h.escaped
	if at := s.departure(h); at < len(s.path) {
		m := &s.path[at].move
		if guessed := m.Kind == choice.Await && !m.Valued; at < s.fork || !guessed && !s.Unseen {
			return false, &Misfit{fault.Worded{Code: fault.Config, Text: fmt.Sprintf("the program does not repeat, so it cannot be searched: "+
				"after the same %d steps, UE %d has not done as it did in an earlier run. Look for random numbers, clocks, the order of a map, "+
				"variables that outlive a run, and races on memory, which need -instrument", at, m.Actor.Rank())}}
		}
		s.path = s.path[:at+1] // there is no such run
		s.extend(h.steps[:at])
		s.inherit(at)
		return s.turn(false), nil
	}
	s.Count++
	s.extend(h.steps)
	for _, e := range h.steps {
		for rival := range h.rivals(e) {
			s.path[e.index].plan(append(h.rest(e), &rival))
		}
	}
	return s.turn(true), nil
}

// departure returns the first step at which a run has left the path.
func (s *Search) departure(h *History) int {
	for i := range s.path {
		if m := &s.path[i].move; i == len(h.steps) || h.steps[i].Actor != m.Actor || h.steps[i].Kind != m.Kind || h.steps[i].At != m.At {
			return i
		}
	}
	return len(s.path)
}

// extend makes the path as long as the run.
func (s *Search) extend(steps []*step) {
	for i, step := range steps {
		if i == len(s.path) {
			s.path = append(s.path, state{})
		}
		s.path[i].move = step.move
		s.inherit(i)
	}
}

// inherit leaves asleep at a new state what the move before it has not woken.
func (s *Search) inherit(i int) {
	if i > s.fork {
		before := &s.path[i-1]
		s.path[i].asleep = slices.DeleteFunc(slices.Clone(before.asleep), before.move.conflicts)
	}
}

// turn backs up to the last state with a branch, and goes down that. ran says that
// the last state's move has been made.
func (s *Search) turn(ran bool) bool {
	for ; len(s.path) > 0; s.path, ran = s.path[:len(s.path)-1], true {
		last := &s.path[len(s.path)-1]
		if len(last.branches) == 0 {
			continue
		}
		if ran {
			last.asleep = append(last.asleep, new(last.move))
		}
		s.fork = len(s.path) - 1
		b := last.branches[0]
		last.move, last.branches = b.move, last.branches[1:]
		for ; len(b.branches) > 0; b = b.branches[0] {
			s.path = append(s.path, state{move: b.branches[0].move, branches: b.branches[1:]})
		}
		return true
	}
	return false
}

// plan sees to it that a run goes on from here with moves, or with an equivalent.
func (s *state) plan(moves []*move) {
	for _, m := range s.asleep {
		if _, can := m.leads(moves); can {
			return
		}
	}
	branches := &s.branches
	for i := 0; i < len(*branches); i++ {
		b := (*branches)[i]
		if rest, can := b.move.leads(moves); can {
			if len(b.branches) == 0 || len(rest) == 0 {
				return // that run's own races lead on from there
			}
			branches, moves, i = &b.branches, rest, -1
		}
	}
	for _, m := range moves {
		b := &branch{move: *m}
		*branches, branches = append(*branches, b), &b.branches
	}
}

// leads reports whether some run that is equivalent to one with moves starts with m,
// and returns what is left of them then.
func (m *move) leads(moves []*move) (rest []*move, can bool) {
	i := slices.IndexFunc(moves, m.conflicts)
	switch {
	case i < 0:
		return moves, true
	case moves[i].Actor == m.Actor && moves[i].Pick == m.Pick:
		return slices.Concat(moves[:i], moves[i+1:]), true
	}
	return nil, false
}

// Pending returns how many runs are planned. Each may lead to more.
func (s *Search) Pending() int {
	var leaves func([]*branch) int
	leaves = func(branches []*branch) (n int) {
		for _, b := range branches {
			n += max(leaves(b.branches), 1)
		}
		return n
	}
	n := 1
	for i := range s.path {
		n += leaves(s.path[i].branches)
	}
	return n
}
