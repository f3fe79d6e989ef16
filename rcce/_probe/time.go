package probe

import (
	"time"

	"github.com/gorcce/gorcce/internal/tools/instrument/meter"
)

// Now is time.Now, on the virtual clock.
func Now() time.Time { return meter.Now() }

// Since is time.Since, on the virtual clock.
func Since(t time.Time) time.Duration { return Now().Sub(t) }

// Until is time.Until, on the virtual clock.
func Until(t time.Time) time.Duration { return t.Sub(Now()) }

// Sleep is time.Sleep, on the virtual clock.
func Sleep(d time.Duration) { meter.Sleep(d) }

// OnHost returns the time on the host's clock that is as far away as a deadline.
func OnHost(deadline time.Time) time.Time {
	if deadline.IsZero() {
		return deadline
	}
	return time.Now().Add(Until(deadline))
}

// After is time.After, on the virtual clock.
func After(d time.Duration) <-chan time.Time { return NewTimer(d).C }

// NewTimer is time.NewTimer, on the virtual clock.
func NewTimer(d time.Duration) *time.Timer {
	t := time.NewTimer(d)
	meter.Arm(t.C, d, 0)
	return t
}

// Tick is time.Tick, on the virtual clock.
func Tick(d time.Duration) <-chan time.Time {
	c := time.Tick(d)
	meter.Arm(c, d, d)
	return c
}

// NewTicker is time.NewTicker, on the virtual clock.
func NewTicker(d time.Duration) *time.Ticker {
	t := time.NewTicker(d)
	meter.Arm(t.C, d, d)
	return t
}

// Timer has the methods of time.Timer.
type Timer struct{ host *time.Timer }

// TimerOf stands between a timer and the call of its method.
func TimerOf(t *time.Timer) Timer { return Timer{t} }

// Stop stops it on both clocks.
func (t Timer) Stop() bool {
	pending := meter.Disarm(t.host.C)
	return t.host.Stop() && pending
}

// Reset sets it on both clocks.
func (t Timer) Reset(d time.Duration) bool {
	pending := meter.Disarm(t.host.C)
	meter.Arm(t.host.C, d, 0)
	return t.host.Reset(d) && pending
}

// Ticker has the methods of time.Ticker.
type Ticker struct{ host *time.Ticker }

// TickerOf stands between a ticker and the call of its method.
func TickerOf(t *time.Ticker) Ticker { return Ticker{t} }

// Stop stops it on both clocks.
func (t Ticker) Stop() {
	t.host.Stop()
	meter.Disarm(t.host.C)
}

// Reset sets it on both clocks.
func (t Ticker) Reset(d time.Duration) {
	t.host.Reset(d)
	meter.Arm(t.host.C, d, d)
}
