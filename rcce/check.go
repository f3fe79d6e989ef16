package rcce

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/gorcce/gorcce/chip"
	"github.com/gorcce/gorcce/internal/base/fault"
	"github.com/gorcce/gorcce/internal/tools/check"
)

// ErrFinding is the kind of error that Run returns when Check has found a bug.
// Warnings alone are no error.
const ErrFinding = fault.Finding

type (
	// Finding is a bug that the checker has found: its Kind, such as "mpb-race", its
	// Severity, "error" or "warning", the UEs and Accesses that make it, how often it
	// happened, an Explanation and a Remedy. docs/checker.md lists the kinds.
	Finding = check.Finding
	// Access is one of the steps that make a Finding: which UE did what, to which
	// Place, at what virtual Time, and at which Site, or "file:line", of the program.
	Access = check.Access
)

// addChecker listens for bugs.
func addChecker(j *job) error {
	if err := check.ValidateKinds(j.config.Silence); err != nil || !j.config.Check {
		return err
	}
	settings := *j.spec
	if err := settings.Complete(); err != nil {
		return err
	}
	checker := check.New(settings.UEs, j.config.Silence)
	j.consumers = append(j.consumers, checker)
	j.afterwards = append(j.afterwards, func(c *chip.Chip) {
		j.result.Findings = checker.Finish(c.Texts(), j.err)
		if check.Errors(j.result.Findings) == 0 {
			return
		}
		lines := []string{check.Summary(j.result.Findings)}
		for _, f := range j.result.Findings {
			lines = append(lines, f.String())
		}
		j.err = errors.Join(j.err, fmt.Errorf("%w: %s", ErrFinding, strings.Join(lines, "\n")))
	})
	return nil
}

// explore runs each schedule that the settings ask for. It runs one at a time,
// since they share whatever variables the UEs' function has captured.
func explore(ctx context.Context, config *Config, run func(context.Context, *Config) (Result, error)) (Result, error) {
	seeds := check.Seeds{First: config.Seed, Count: config.Explore}
	if err := seeds.Check(); err != nil {
		return Result{}, err
	}
	if seeds.Count == 0 {
		return run(ctx, config)
	}
	var result Result
	var warnings []Finding
	for i := range seeds.Count {
		one := *config
		one.Seed += uint64(i)
		var err error
		if result, err = run(ctx, &one); errors.Is(err, ErrConfig) {
			return result, err
		} else if err != nil {
			return result, fmt.Errorf("with Seed %d: %w", one.Seed, err)
		}
		warnings = check.Merge(warnings, result.Findings)
	}
	result.Findings = warnings
	return result, nil
}
