package sched

// What follows is for a process UE that waits for its launcher, not for a UE.

// Reprieve restarts the watchdog, if the UE holds the turn.
func (b *Board) Reprieve(rank int) {
	if rank >= 0 && b.Holder() == rank {
		b.sim.turn.steps++
	}
}
