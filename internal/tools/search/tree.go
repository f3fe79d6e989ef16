package search

import "slices"

// This file is the path of the present run, with a sleep set and a wakeup tree at each of its states.

// state is a point on the path.
type state struct {
	move     move      // that the path goes on with
	sleepSet []*move   // every class that can start with one of these has been run
	branches []*branch // the wakeup tree: what is still to be run from here
}

// branch is a move, and the ways on from it.
type branch struct {
	move     move
	branches []*branch
}

// extend makes the path as long as the run.
func (s *Search) extend(steps []*step) {
	for i, step := range steps {
		if i == len(s.path) {
			s.path = append(s.path, state{})
		}
		s.path[i].move = step.move
		s.inheritSleepSet(i)
	}
}

// inheritSleepSet keeps in a new state's sleep set the moves that commute with the one before it.
func (s *Search) inheritSleepSet(i int) {
	if i > s.fork {
		before := &s.path[i-1]
		s.path[i].sleepSet = slices.DeleteFunc(slices.Clone(before.sleepSet), before.move.conflicts)
	}
}

// backtrack backs up to the last state with a branch, and goes down that. ran says that
// the last state's move has been made.
func (s *Search) backtrack(ran bool) bool {
	for ; len(s.path) > 0; s.path, ran = s.path[:len(s.path)-1], true {
		last := &s.path[len(s.path)-1]
		if len(last.branches) == 0 {
			continue
		}
		if ran {
			last.sleepSet = append(last.sleepSet, new(last.move))
		}
		s.fork = len(s.path) - 1
		b := last.branches[0]
		last.move, last.branches = b.move, last.branches[1:]
		for s.planned--; len(b.branches) > 0; b = b.branches[0] {
			s.planned--
			s.path = append(s.path, state{move: b.branches[0].move, branches: b.branches[1:]})
		}
		return true
	}
	return false
}

// plan sees to it that a run goes on from here with moves, or with an equivalent. It returns
// how many branches that has added.
func (s *state) plan(moves []*move) int {
	branches, rest := s.place(moves)
	for _, m := range rest {
		b := &branch{move: *m}
		*branches, branches = append(*branches, b), &b.branches
	}
	return len(rest)
}

// place returns where the rest of moves would leave the tree, or nil if they need no run.
func (s *state) place(moves []*move) (branches *[]*branch, rest []*move) {
	for _, m := range s.sleepSet {
		if _, can := m.isWeakInitial(moves); can {
			return nil, nil
		}
	}
	branches = &s.branches
	for i := 0; i < len(*branches); i++ {
		b := (*branches)[i]
		if rest, can := b.move.isWeakInitial(moves); can {
			if len(b.branches) == 0 || len(rest) == 0 {
				return nil, nil // that run's own races lead on from there
			}
			branches, moves, i = &b.branches, rest, -1
		}
	}
	return branches, moves
}

// isWeakInitial reports whether some run that is equivalent to one with moves starts with m,
// and returns what is left of them then.
func (m *move) isWeakInitial(moves []*move) (rest []*move, can bool) {
	i := slices.IndexFunc(moves, m.conflicts)
	switch {
	case i < 0:
		return moves, true
	case moves[i].Actor == m.Actor && moves[i].Pick == m.Pick:
		return slices.Concat(moves[:i], moves[i+1:]), true
	}
	return nil, false
}

func leaves(branches []*branch) (n int) {
	for _, b := range branches {
		n += max(leaves(b.branches), 1)
	}
	return n
}

// size returns how many branches some trees have.
func size(branches []*branch) (n int) {
	for _, b := range branches {
		n += 1 + size(b.branches)
	}
	return n
}
