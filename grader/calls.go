package grader

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

// checkCalls refuses a trace that has a call which the exercise does not allow.
func (g *Grader) checkCalls(traceFile string) error {
	if g.Calls == nil {
		return nil
	}
	text, err := os.ReadFile(traceFile)
	if err != nil {
		return err
	}
	var trace struct {
		TraceEvents []struct {
			Cat, Name string
			Args      struct{ Site string }
		}
	}
	if err := json.Unmarshal(text, &trace); err != nil {
		return err
	}
	for _, e := range trace.TraceEvents {
		if e.Cat == "call" && e.Name != "Wtime" && !slices.Contains(g.Calls, e.Name) {
			return fmt.Errorf("%s: this exercise does without %s; it allows %v", filepath.Base(e.Args.Site), e.Name, g.Calls)
		}
	}
	return nil
}
