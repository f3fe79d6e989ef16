package sched

import "github.com/gorcce/gorcce/internal/hw/timing"

// timer adds up the parts of a UE's life that its program wants to be measured by.
type timer struct {
	total, since  timing.Time
	used, running bool
}

func (t *timer) read(now timing.Time) timing.Time {
	if t.running {
		return t.total + now - t.since
	}
	return t.total
}

// SetTimer starts or stops a UE's timer.
func (b *Board) SetTimer(rank int, running bool, now timing.Time) {
	t := &b.timers[rank]
	*t = timer{total: t.read(now), since: now, used: t.used || running, running: running}
}

// Timed returns the most that any UE's timer shows, or Elapsed if none has been
// used. Call it when the UEs have ended.
func (b *Board) Timed() (longest timing.Time, used bool) {
	for rank, t := range b.timers {
		longest, used = max(longest, t.read(b.slots[rank].clock)), used || t.used
	}
	if !used {
		return b.Elapsed(), false
	}
	return longest, true
}
