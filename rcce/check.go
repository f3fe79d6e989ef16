package rcce

import (
	"fmt"
	"strings"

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

// findingsError returns ErrFinding with all the findings, unless they are only warnings.
func findingsError(findings []Finding) error {
	if check.Errors(findings) == 0 {
		return nil
	}
	lines := []string{check.Summary(findings)}
	for _, f := range findings {
		lines = append(lines, f.String())
	}
	return fmt.Errorf("%w: %s", ErrFinding, strings.Join(lines, "\n"))
}
