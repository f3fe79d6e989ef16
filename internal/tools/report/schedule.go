package report

import (
	"fmt"
	"strings"
)

// Follows says that a run which has ended had a schedule, and what its rules mean.
func (r *Recorder) Follows(schedule string, choices []string) {
	if r.ues == nil {
		r.start()
	}
	r.trace.Schedule = &Schedule{Text: schedule, Choices: choices}
}

// MarkStep adds a step that those rules name. Its words start as "UE 2's" does.
func (r *Recorder) MarkStep(ue int, time int64, site, words string) {
	r.trace.Schedule.Marks = append(r.trace.Schedule.Marks, Mark{
		UE: ue, Time: min(time, r.trace.End), Peer: nobody, Site: r.sites.index(site),
		Label: "in " + strings.TrimPrefix(words, fmt.Sprintf("UE %d's ", ue)),
	})
}
