package report

// Spent returns a UE's totals up to its latest event.
func (r *Recorder) Spent(ue int) UETotals {
	if r.ues == nil {
		return UETotals{}
	}
	return r.trace.UEs[ue]
}
