// Package launch starts UEs, watches over them, and says how their run ended.
package launch

import (
	"runtime"
	"sync"
	"time"

	"github.com/gorcce/gorcce/internal/base/fault"
	"github.com/gorcce/gorcce/internal/hw/event"
	"github.com/gorcce/gorcce/internal/hw/sched"
	"github.com/gorcce/gorcce/internal/machine"
)

// Supervisor watches one run, whatever its mode and clock: it stops a run that
// cannot go on, and hands the events to their consumers.
type Supervisor struct {
	machine *machine.Machine
	quit    chan struct{}
	working sync.WaitGroup
	stopped chan struct{}
	remark  func(text string)

	asking sync.Mutex // one inquiry at a time
	stuck  *StuckError
}

// StuckError is a deadlock, or a UE that the watchdog has caught.
type StuckError struct {
	fault.Worded
	UEs    []Doing // by rank
	Cycle  []int   // each waits for the next, and the last for the first; may be empty
	Remedy string  // of a deadlock
	Holder int     // of the turn, whom the watchdog has caught
}

// Supervise starts watching. The chip must record events if there are consumers.
// remark shows the user a line while the run goes on.
func Supervise(m *machine.Machine, remark func(text string), consumers ...event.Consumer) *Supervisor {
	s := &Supervisor{machine: m, remark: remark, quit: make(chan struct{}), stopped: make(chan struct{})}
	s.working.Go(s.watch)
	if m.Log() != nil {
		s.working.Go(func() { s.deliver(consumers) })
	}
	return s
}

// Stopped is closed soon after the run has been stopped, for any reason.
func (s *Supervisor) Stopped() <-chan struct{} { return s.stopped }

// Finish ends the watch, once the consumers have had every event so far. It
// returns why the supervisor stopped the run, or nil if it did not.
func (s *Supervisor) Finish() *StuckError {
	close(s.quit)
	s.working.Wait()
	return s.stuck
}

// rest waits, and reports false if the watch is over instead. It reuses a timer, since a steady run allocates nothing.
func (s *Supervisor) rest(timer *time.Timer, d time.Duration) bool {
	timer.Reset(d)
	select {
	case <-s.quit:
		return false
	case <-timer.C:
		return true
	}
}

func (s *Supervisor) watch() {
	board := s.machine.Board()
	remarkOnce := sync.OnceFunc(s.remarkOnDelay)
	watcher, timer := sched.NewWatcher(board), time.NewTimer(time.Hour)
	for pause := 2 * time.Millisecond; s.rest(timer, pause); pause = min(2*pause, 100*time.Millisecond) {
		if board.Stopped() == sched.NotStopped {
			if why := watcher.Scan(); why != sched.NotStopped {
				if stuck := s.explain(why); board.Stop(why) {
					s.stuck = stuck
				}
			} else if watcher.Overdue() {
				remarkOnce()
			}
		}
		if board.Stopped() != sched.NotStopped {
			close(s.stopped)
			return
		}
	}
}

func (s *Supervisor) explain(why sched.Reason) *StuckError {
	say := s.machine.Board().Terms().Say
	if why == sched.ByWatchdog {
		ues := s.Inquire()
		return &StuckError{Worded: fault.Worded{Code: fault.Watchdog, Text: s.watchdogText(ues)}, UEs: ues, Holder: s.machine.Board().Holder()}
	}
	ues := s.inquire(5 * time.Second) // all are in the library, so all will answer
	cycle := findCycle(ues)
	heading := "deadlock: no UE can continue\n"
	if run := s.machine.Spec(); run.Sim && (run.Schedule != nil || runtime.GOOS != "linux") && s.machine.Board().AnsweredWithThreads() {
		heading = "no UE can continue, though that may be no deadlock: this run does not wait for a UE's other threads; " +
			"if several threads call the library, run natively, or use nonblocking calls in one\n"
	}
	text := say(heading) + Table(ues) + say(describeCycle(cycle))
	stuck := &StuckError{Worded: fault.Worded{Code: fault.Deadlock, Text: text[:len(text)-1]}, UEs: ues, Cycle: cycle}
	if stuck.Remedy = say(stuck.remedy()); !s.machine.Spec().Check { // the checker may know a better one
		stuck.Text += "\nremedy: " + stuck.Remedy
	}
	return stuck
}

// deliver reads the log until the watch is over and the log is empty.
func (s *Supervisor) deliver(consumers []event.Consumer) {
	log, texts := s.machine.Log(), s.machine.Texts()
	defer log.Close()
	consume := func(e *event.Event) {
		for _, c := range consumers {
			c.Consume(e, texts)
		}
	}
	const pause, timeout = time.Millisecond, 1000
	for idle, timer := 0, time.NewTimer(time.Hour); ; {
		if log.Read(consume) > 0 {
			idle = 0
			continue
		}
		if !s.rest(timer, pause) {
			break
		}
		// A UE that is killed while it appends leaves a hole that nobody will fill.
		if idle++; idle > timeout {
			if _, failed := s.machine.Board().FirstFailure(); failed {
				log.Skip()
			}
			idle = 0
		}
	}
	for more := true; more; {
		more = log.Read(consume) > 0 || log.Skip()
	}
}
