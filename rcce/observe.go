package rcce

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/gorcce/gorcce/chip"
	"github.com/gorcce/gorcce/internal/base/fault"
	"github.com/gorcce/gorcce/internal/tools/report"
)

// addObservers records the trace and the report.
func addObservers(j *job) error {
	outputs := report.Outputs{TraceFile: j.config.TraceFile, ReportFile: j.config.ReportFile}
	if !outputs.Wanted() {
		return nil
	}
	if err := outputs.Check(); err != nil {
		return &fault.Worded{Code: fault.Config, Text: err.Error()}
	}
	recorder := outputs.Record(j.spec)
	j.consumers = append(j.consumers, recorder)
	j.afterwards = append(j.afterwards, func(c *chip.Chip) {
		// Not the arguments: those of a test or a server say nothing about this run.
		command := []string{filepath.Base(os.Args[0])}
		trace := recorder.Finish(&report.Ending{Command: command, Elapsed: c.Board().Elapsed(), Err: j.err, Findings: j.result.Findings})
		if err := outputs.Write(trace); err != nil {
			j.err = errors.Join(j.err, err)
		}
	})
	return nil
}
