package sweep

import (
	"github.com/gorcce/gorcce/chip"
	"github.com/gorcce/gorcce/internal/hw/event"
	"github.com/gorcce/gorcce/internal/hw/spec"
	"github.com/gorcce/gorcce/internal/job"
	"github.com/gorcce/gorcce/internal/tools/report"
)

// Split is how the UEs have spent the time that was measured, as shares that add up to 1.
type Split [4]float64

// The parts of a Split.
const (
	computing = iota
	transferring
	waiting
	idle // not yet started, or done before the slowest
)

func partNames() []string { return []string{"computing", "transferring", "waiting", "idle"} }

// follow is a job.Tool that fills s in.
func (s *Split) follow(settings *spec.Spec) (event.Consumer, job.Conclusion) {
	recorder := new(report.Outputs).Record(settings) // with no outputs it keeps only totals
	return recorder, func(_ *chip.Chip, r *job.Result) {
		s.share(recorder.Finish(&report.Ending{Elapsed: r.Elapsed}).UEs, r)
	}
}

func (s *Split) share(ues []report.UETotals, r *job.Result) {
	for _, ue := range ues {
		s[computing] += float64(ue.Computing)
		s[transferring] += float64(ue.Transferring)
		s[waiting] += float64(ue.Waiting)
	}
	busy := s[computing] + s[transferring] + s[waiting]
	s[idle] = max(0, float64(len(ues))*float64(r.Timed)-busy)
	whole := max(1, busy+s[idle])
	for part := range s {
		s[part] /= whole
	}
}
