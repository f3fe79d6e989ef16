package sched

import (
	"slices"
	"time"

	"github.com/gorcce/gorcce/internal/hw/event"
	"github.com/gorcce/gorcce/internal/hw/spec"
	"github.com/gorcce/gorcce/internal/hw/timing"
)

// Activity is a UE's own account of what it is doing.
type Activity struct {
	Call, Site event.Text
	For        event.Goal // zero if it is not in a wait
	What       event.Text // the same in words, which complete "waits for UE 3 ..."
	Peer       int32      // whom it waits for, or Nobody
}

// answer describes the UE, if the supervisor has asked. Nothing is written down
// until then, so an ordinary wait pays nothing for the deadlock report.
func (u *Unit) answer() {
	if u.Asked == nil {
		u.Answer()
	} else if u.head.inquiry.Load() != u.slot.answered.Load() && len(u.Asked) == 0 {
		u.Asked <- struct{}{}
	}
}

// Answer describes the UE, if the supervisor has asked. Call it on the UE's own goroutine.
func (u *Unit) Answer() {
	if asked := u.head.inquiry.Load(); asked != u.slot.answered.Load() {
		if b := u.board; b.hasThreads != nil && b.hasThreads() {
			if b.head.threaded.Store(asked); b.sim != nil && b.mayAct() {
				b.sim.turn.busy.Store(asked)
			}
		}
		u.slot.activity = u.describe()
		u.slot.answered.Store(asked)
	}
}

// Inquire asks every UE what it is doing, and gives them patience to answer.
// The entry of a UE that has ended, or that stays outside the library, is nil.
func (b *Board) Inquire(patience time.Duration) []*Activity {
	asked := b.head.inquiry.Add(1)
	b.RingAll()
	answers := make([]*Activity, len(b.slots))
	giveUp := time.Now().Add(patience)
	for rank := range b.slots {
		s := &b.slots[rank]
		for s.answered.Load() != asked && b.State(rank) == Running && time.Now().Before(giveUp) {
			time.Sleep(200 * time.Microsecond)
		}
		if s.answered.Load() == asked {
			answers[rank] = new(s.activity)
		}
	}
	return answers
}

// AnsweredWithThreads reports whether some UE had other threads at the latest inquiry.
func (b *Board) AnsweredWithThreads() bool { return b.head.threaded.Load() == b.head.inquiry.Load() }

// AllowRawStores declares that programs may write to MPBs behind the library's
// back. Such stores ring nobody, so the supervisor rings everybody now and then.
func (b *Board) AllowRawStores() { b.head.rawStores.Store(true) }

// AllowThreads declares that a UE may have threads that the library has not
// seen, any of which could end a wait. That turns deadlock detection off.
func (b *Board) AllowThreads() { b.head.threads.Store(true) }

// MayHaveThreads gives a way to learn whether this process has such threads now. That
// is slow, so it waits until a deadlock is suspected. Call it before the first wait.
// Under the virtual clock, mayAct is asked whether one of them could yet make a call.
func (b *Board) MayHaveThreads(has, mayAct func() bool) {
	b.hasThreads, b.mayAct = has, mayAct
	b.head.mayThread.Store(true)
}

// Watcher looks for runs that cannot go on. One goroutine uses it.
type Watcher struct {
	board   *Board
	suspect []sleeper // all were asleep like this, and have since been rung once
	asked   bool      // and before that ring, none had threads

	steps   uint64    // of the simulator
	since   time.Time // when steps last moved
	scanned time.Time // the last scan
}

// sleeper identifies one sleep of one UE.
type sleeper struct{ rank, sleeps, bell uint32 }

// NewWatcher returns a watcher of b.
func NewWatcher(b *Board) *Watcher { return &Watcher{board: b, since: time.Now(), scanned: time.Now()} }

// Scan returns ByDeadlock or ByWatchdog if the run should be stopped for that
// reason, and otherwise NotStopped. It needs several calls to be sure.
func (w *Watcher) Scan() Reason {
	if w.board.sim != nil {
		return w.scanTurn()
	}
	b := w.board
	now := b.sleepers()
	if now == nil || b.head.threads.Load() {
		if b.head.rawStores.Load() {
			b.RingAll()
			w.suspect = nil
		}
		return NotStopped
	}
	// If each UE is in the same wait and has heard no ring but ours, then each has
	// looked at its condition again, found it false, and written to nobody who waits.
	stuck := slices.Equal(now, w.suspect) && slices.Equal(now, b.sleepers())
	if stuck && (w.asked || !b.head.mayThread.Load()) {
		return ByDeadlock
	}
	rings := uint32(1)
	if w.asked = false; stuck {
		// A thread may end just before its UE is asked, so all must then look once more.
		w.asked = b.noThreads(now)
		rings++
	}
	for i := range now {
		now[i].bell += rings
	}
	w.suspect = now
	b.RingAll()
	return NotStopped
}

// inquiryPatience is how long UEs have to say whether they have threads.
const inquiryPatience = time.Second

// noThreads reports whether the sleepers all answer, and none has threads. It rings each once.
func (b *Board) noThreads(asleep []sleeper) bool {
	before := b.head.inquiry.Load()
	answers := b.Inquire(inquiryPatience)
	return b.head.threaded.Load() <= before && !slices.ContainsFunc(asleep, func(s sleeper) bool { return answers[s.rank] == nil })
}

// sleepers lists the live UEs if all are in an untimed sleep, and else is nil.
func (b *Board) sleepers() []sleeper {
	var list []sleeper
	for rank := range b.slots {
		if b.State(rank) >= Exited {
			continue
		}
		s := &b.slots[rank]
		bell := s.bell.Load()
		if s.asleep.Load() != 1<<32|uint64(bell) {
			return nil
		}
		list = append(list, sleeper{uint32(rank), s.sleeps.Load(), bell})
	}
	return list
}

func (w *Watcher) scanTurn() Reason {
	b, sim := w.board, w.board.sim
	if gap := time.Since(w.scanned); gap > time.Second { // the host has stood still, and no UE is to blame
		w.since = w.since.Add(gap)
	}
	w.scanned = time.Now()
	holder := b.Holder()
	switch {
	case holder == Nobody:
		for rank := range b.slots {
			if b.State(rank) >= Exited {
				continue
			}
			if b.threadsMayAct() {
				break
			}
			return ByDeadlock
		}
	case holder < 0: // being passed on
	case b.State(holder) >= Exited: // it was killed before its turn came
		b.retire(holder)
	case sim.turn.steps != w.steps || b.State(holder) == Starting:
		w.steps, w.since = sim.turn.steps, time.Now()
	case b.spec.Watchdog < 0 || sim.agenda.first().due == timing.Never && sim.guide == nil: // it holds nobody up
		w.since = time.Now()
	case b.spec.Watchdog > 0 && time.Since(w.since) > b.spec.Watchdog, sim.turn.convicted.Load() == w.steps+1:
		return ByWatchdog
	case sim.guide != nil && w.Overdue(): // a search shows no output, so nobody could tell work from a loop that polls
		return ByWatchdog
	case b.spec.Watchdog == 0 && time.Since(w.since) > spec.WatchdogPatience:
		sim.turn.suspected.Store(w.steps + 1)
	}
	return NotStopped
}

// Overdue reports whether a UE has kept its turn for long after it was examined.
func (w *Watcher) Overdue() bool {
	sim := w.board.sim
	return sim != nil && sim.turn.suspected.Load() == w.steps+1 && time.Since(w.since) > spec.WatchdogLimit
}

// Examine answers the watchdog, if it has asked whether the holder of the turn is waiting for something.
func (b *Board) Examine(waits func(holder int) bool) {
	turn := b.sim.turn
	asked := turn.suspected.Load()
	if asked != turn.steps+1 || b.hasThreads != nil && b.hasThreads() { // it may wait for one of those
		return
	}
	if waits(b.Holder()) {
		turn.convicted.Store(asked)
	}
}

// Holder returns the UE whose turn it is under the virtual clock.
func (b *Board) Holder() int { return int(b.sim.turn.holder.Load()) }
