package child

import (
	"fmt"
	"os"
	"path/filepath"
)

// AddUsage adds that of the process's threads to sum.
func (p Process) AddUsage(sum *Usage) {
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", p.pid)) // the pattern is well formed
	for _, thread := range threads {
		var u Usage
		text, _ := os.ReadFile(thread) // one that has ended adds nothing
		_, _ = fmt.Sscan(string(text), &u.Ran, &u.Queued, &u.Slices)
		sum.Ran, sum.Queued, sum.Slices = sum.Ran+u.Ran, sum.Queued+u.Queued, sum.Slices+u.Slices
	}
}
