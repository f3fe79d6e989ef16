package grader

import (
	"fmt"
	"maps"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/gorcce/gorcce/internal/run/launch"
	"github.com/gorcce/gorcce/rcce"
)

// roll knows the goroutine of each UE that has not returned. The library can tell the
// line only of a UE that calls it; the others' lines are in their stacks.
type roll struct {
	mu    sync.Mutex
	ranks map[string]int // by goroutine
}

func (r *roll) enrol(app func(*rcce.UE) error) func(*rcce.UE) error {
	r.ranks = map[string]int{}
	return func(ue *rcce.UE) error {
		self := goroutineOf(stacks(64, false))
		r.mu.Lock()
		r.ranks[self] = ue.Rank()
		r.mu.Unlock()
		defer func() {
			r.mu.Lock()
			defer r.mu.Unlock()
			delete(r.ranks, self)
		}()
		return app(ue)
	}
}

// answerFrame matches a function of the answer, its file and its line.
var answerFrame = regexp.MustCompile(`(?m)^.*/exercise\.(.+)\(.*\)\n\t.*/([^/]+\.go)(:\d+)`)

// stragglers says where in the answer the UEs are that have outlasted their run, each after a line break.
func (r *roll) stragglers() (text string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	at := map[string][]int{}
	for stack := range strings.SplitSeq(stacks(1<<20, true), "\n\n") {
		rank, isUE := r.ranks[goroutineOf(stack)]
		if frame := answerFrame.FindStringSubmatch(stack); isUE && frame != nil {
			// Go gives a loop with an empty body no line, and calls that line 1.
			place := frame[1] + ", " + strings.TrimSuffix(frame[2]+frame[3], ":1")
			at[place] = append(at[place], rank)
		}
	}
	for _, line := range slices.Sorted(maps.Keys(at)) {
		text += fmt.Sprintf("\nstill in %s: %s", line, launch.Ranks(slices.Sorted(slices.Values(at[line]))))
	}
	return text
}

func stacks(limit int, all bool) string {
	text := make([]byte, limit)
	return string(text[:runtime.Stack(text, all)])
}

// goroutineOf returns the "goroutine 7" with which a stack starts.
func goroutineOf(stack string) string {
	name, _, _ := strings.Cut(stack, " [")
	return name
}
