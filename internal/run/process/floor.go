package process

import "github.com/gorcce/gorcce/internal/hw/sched"

// Under the virtual clock the output of processes has one order, in three parts:
//
//	prologues   what each prints before it enters the library, by rank
//	turns       what the UEs print, in the order of their turns
//	epilogues   what each prints after it has left, or the run was stopped, by rank
//
// Nothing is stored to get that order. The pump reads only those who have the
// floor, and a UE goes from one part or turn to the next only when its pipes are
// empty (launch.Outlet).

// hasFloor reports whether a rank's output may be read now.
func (o *output) hasFloor(rank int) bool {
	switch {
	case !o.inTurns:
		return true
	case o.board.Stopped() != sched.NotStopped:
		return rank <= o.spent
	case o.begun < len(o.sources):
		return rank == o.begun && o.board.State(rank) == sched.Starting
	case o.board.State(rank) == sched.Running:
		return true
	}
	return rank <= o.spent && o.turnsOver()
}

// advance gives the floor to the next rank, if its holder is done.
func (o *output) advance() {
	if !o.inTurns {
		return
	}
	for ; o.begun < len(o.sources) && o.board.State(o.begun) != sched.Starting; o.begun++ {
		if src := o.sources[o.begun]; src.neverBegan.Load() {
			o.exhaust(src)
			src.finishLines()
		}
	}
	for ; o.spent < len(o.sources) && o.sources[o.spent].gone.Load() && o.turnsOver(); o.spent++ {
		o.exhaust(o.sources[o.spent])
		o.sources[o.spent].finishLines()
	}
}

func (o *output) turnsOver() bool {
	if o.board.Stopped() != sched.NotStopped {
		return true
	}
	for rank := range o.sources {
		if o.board.State(rank) < sched.Exited {
			return false
		}
	}
	return o.begun == len(o.sources)
}

// floorPause returns the milliseconds after which the floor may have moved on
// without anybody waking the pump.
func (o *output) floorPause() int {
	if o.begun < len(o.sources) {
		return 2
	}
	return 50
}
