package check

import (
	"maps"
	"slices"

	"github.com/gorcce/gorcce/internal/hw/event"
)

// A suspicion is a Misuse that the UE's later calls may yet excuse. With Count 1
// the event raises suspicion number Addr, and with Count -1 it withdraws that.
// What still stands when the UE ends is a finding.
type suspicions map[int64]Finding

// suspect deals with any Misuse event.
func (c *Checker) suspect(u *ue, e *event.Event) {
	switch {
	case e.Count == 0:
		c.misuse(u, e)
	case e.Count < 0:
		delete(u.suspicions, e.Addr)
	default:
		if u.suspicions == nil {
			u.suspicions = suspicions{}
		}
		u.suspicions[e.Addr] = Finding{
			Kind: c.texts.String(e.Text), Severity: Error, Explanation: c.texts.String(e.Detail),
			Accesses: []Access{c.at(u.now, "makes the call", "")},
		}
	}
}

// convict reports the suspicions that a UE has not withdrawn.
func (c *Checker) convict(u *ue) {
	for _, number := range slices.Sorted(maps.Keys(u.suspicions)) {
		f := u.suspicions[number]
		at := f.Accesses[0]
		f.Accesses = nil
		c.report(f, at)
	}
	u.suspicions = nil
}
