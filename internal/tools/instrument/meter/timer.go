package meter

import (
	"iter"
	"math"
	"reflect"
	"runtime"
	"sync"
	"time"
	"weak"
)

// A timer that a UE makes is one of Go's, and any other goroutine gets that. When the UE
// itself receives from it, it is given another channel, which goes by its own clock.

// timer is such a twin of one of Go's timers or tickers.
type timer struct {
	owner *UE

	mu          sync.Mutex
	due, period time.Duration // due is never once it has been stopped, or has rung for good
}

const never time.Duration = math.MaxInt64

var timers sync.Map // from a weak pointer to the channel, to its *timer

func channelOf(c <-chan time.Time) *byte { return (*byte)(reflect.ValueOf(c).UnsafePointer()) }

func timerOf(c <-chan time.Time) *timer {
	found, _ := timers.Load(weak.Make(channelOf(c)))
	t, _ := found.(*timer)
	return t
}

// Arm notes that a channel is to ring after d, and then at every period, unless that is 0.
func Arm(c <-chan time.Time, d, period time.Duration) {
	u, key := Here(), weak.Make(channelOf(c))
	if !u.hasClock() || c == nil {
		timers.Delete(key)
		return
	}
	now := u.readClock()
	if _, known := timers.Swap(key, &timer{owner: u, due: now + min(max(d, 0), never-now), period: period}); !known {
		runtime.AddCleanup(channelOf(c), timers.Delete, any(key))
	}
}

// Disarm stops a channel's twin. It reports whether the UE has not yet had all that was to come.
func Disarm(c <-chan time.Time) (pending bool) {
	t := timerOf(c)
	if t == nil {
		return true
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	pending, t.due = t.due != never, never
	return pending
}

func (t *timer) next() time.Duration {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.due
}

// ring brings the UE's clock to the time at which the timer is due, and winds it again.
func (t *timer) ring() {
	due := t.next()
	if due == never { // another goroutine has just stopped it
		return
	}
	Sleep(due - t.owner.readClock())
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.due = never; t.period > 0 { // a ticker drops what nobody took
		t.due = due + (max(t.owner.now()-due, 0)/t.period+1)*t.period
	}
}

// Rivals is what else may end a select, beside its channels of time.
type Rivals uint8

// The rivals.
const (
	Nothing  Rivals = iota
	Channels        // which other goroutines serve, in real time
	Default
)

// Select is a select statement's cases that receive a time.
type Select struct {
	cases  []twin
	others bool        // some of them are not this UE's timers
	host   *time.Timer // stands for the earliest, while other goroutines have their chance
}

type twin struct {
	timer   *timer
	channel chan time.Time
}

// Case returns the channel for case i of n to receive from, in the place of c.
func (u *UE) Case(s *Select, i, n int, rivals Rivals, c <-chan time.Time) <-chan time.Time {
	if u == nil {
		return c
	}
	if i == 0 {
		s.cases, s.others = s.cases[:0], false
	}
	var mine twin
	if t := timerOf(c); t != nil && t.owner == u && u.hasClock() {
		mine = twin{t, make(chan time.Time, 1)}
		c = mine.channel
	} else if c != nil {
		s.others = true
	}
	if s.cases = append(s.cases, mine); i == n-1 {
		s.offer(u, rivals)
	}
	return c
}

// offer makes the earliest timer's case ready: at once, unless a rival could come first.
func (s *Select) offer(u *UE, rivals Rivals) {
	first, due := twin{}, never
	for _, c := range s.cases {
		if c.timer != nil && c.timer.next() < due {
			first, due = c, c.timer.next()
		}
	}
	if s.host != nil {
		s.host.Stop()
	}
	if due == never {
		return
	}
	send := func() { first.channel <- date(due) }
	switch left := due - u.readClock(); {
	case left <= 0, rivals == Nothing && !s.others:
		send()
	case rivals != Default:
		s.host = time.AfterFunc(left, send)
	}
}

// Chosen comes first in the body of case i.
func (u *UE) Chosen(s *Select, i int) {
	if u != nil && s.cases[i].timer != nil {
		s.cases[i].timer.ring()
	}
}

// Await returns the channel for a plain receive, in the place of c.
func (u *UE) Await(c <-chan time.Time) <-chan time.Time {
	var s Select
	c = u.Case(&s, 0, 1, Nothing, c)
	u.Chosen(&s, 0)
	return c
}

// Ticks is the same for a range loop.
func (u *UE) Ticks(c <-chan time.Time) iter.Seq[time.Time] {
	return func(yield func(time.Time) bool) {
		for {
			if t, open := <-u.Await(c); !open || !yield(t) {
				return
			}
		}
	}
}
