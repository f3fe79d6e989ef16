package search

import "github.com/gorcce/gorcce/internal/hw/choice"

// A search may go through a program several times. This file is the passes that follow the first.

// passMethod returns the method of the present pass.
func (s *Search) passMethod() choice.Method {
	method := s.method
	if s.extra > 0 && s.exposed {
		method.Ends = max(method.Ends, choice.WhenOpened)
	}
	return method
}

// The most runs of a second pass: if no failed poll is seen to leave a trace, and otherwise.
const sampledRuns, mostRuns = 128, 4096

// beginSecondPass follows a search that has left out failed polls, or requests that end at once, since they
// made no difference to the steps. The program may still remember them. So they are now tried in combination.
func (s *Search) beginSecondPass() bool {
	if s.extra > 0 || !s.pollsDropped && (s.remembers == nil || s.method.Ends != choice.WhenAsked) {
		return false
	}
	runs := sampledRuns
	if s.remembers != nil {
		runs = mostRuns
	}
	*s = Search{Count: s.Count, Repeats: s.Repeats, Gaps: s.Gaps, learnt: s.learnt, extra: runs}
	return true
}

// beginUnbuffered follows the search of an MPI program with buffering. That has tried every matching, and the checker
// has asked of each whether it needs the buffers. But only the program can tell what it does if a test keeps failing.
func (s *Search) beginUnbuffered() bool {
	if s.method.Buffering != choice.Buffered {
		return false
	}
	s.method.Buffering, s.earlier = choice.Unbuffered, s.Count
	s.restart()
	return true
}

// beginNative searches again with the algorithms of a native run, which order the UEs in other ways.
func (s *Search) beginNative() bool {
	if !s.otherAlgorithms || s.method.Native {
		return false
	}
	s.method.Native, s.earlier = true, s.Count
	clear(s.checked)
	s.restart()
	return true
}

// giveUp drops the passes that were still to come.
func (s *Search) giveUp() {
	s.checks, s.pollsDropped, s.exposed, s.remembers, s.otherAlgorithms, s.method.Buffering = nil, false, false, nil, false, choice.Unbuffered
}
