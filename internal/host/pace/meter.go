package pace

import (
	"runtime"
	"sync/atomic"
	"time"
)

// Meter counts how often goroutine UEs have to make way for each other.
type Meter struct {
	waits  atomic.Int64
	moved  chan struct{} // holds a token if waits has changed
	closed chan struct{}
	timer  *time.Timer // Pace's, kept since steady messaging allocates nothing
}

// waitsPerReport is how many waits a UE counts by itself before it adds them to
// the shared count, which the UEs would otherwise fight over.
const waitsPerReport = 16

// NewMeter returns a meter at zero.
func NewMeter() *Meter {
	return &Meter{moved: make(chan struct{}, 1), closed: make(chan struct{}), timer: time.NewTimer(0)}
}

// Count notes that a UE makes way for the others.
func (h *Habits) Count() {
	if h.waits++; h.waits%waitsPerReport == 0 && h.meter != nil {
		h.meter.add(waitsPerReport)
		h.oneThread = runtime.GOMAXPROCS(0) == 1
	}
}

func (m *Meter) add(waits int64) {
	m.waits.Add(waits)
	select {
	case m.moved <- struct{}{}:
	default:
	}
}

// Close says that the UEs have ended.
func (m *Meter) Close() { close(m.closed) }

// AwaitWaits blocks until the hosted UEs have made way for each other some more.
// It reports false if the meter is closed instead.
func (m *Meter) AwaitWaits() bool {
	select {
	case <-m.moved:
		return true
	case <-m.closed:
		return false
	}
}

// Pace sleeps for span, and returns how often per second the hosted UEs made way
// for each other meanwhile. If the meter is closed, it returns 0 at once.
func (m *Meter) Pace(span time.Duration) float64 {
	before, began := m.waits.Load(), time.Now()
	m.timer.Reset(span)
	select {
	case <-m.timer.C:
		return float64(m.waits.Load()-before) / time.Since(began).Seconds()
	case <-m.closed:
		return 0
	}
}
