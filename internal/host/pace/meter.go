package pace

import (
	"sync/atomic"
	"time"
)

// Meter counts how often goroutine UEs have to make way for each other.
type Meter struct {
	waits atomic.Int64
	moved chan struct{} // holds a token if waits has changed
}

// waitsPerReport is how many waits a UE counts by itself before it adds them to
// the shared count, which the UEs would otherwise fight over.
const waitsPerReport = 16

// NewMeter returns a meter at zero.
func NewMeter() *Meter { return &Meter{moved: make(chan struct{}, 1)} }

// Count notes that a UE makes way for the others.
func (h *Habits) Count() {
	if h.waits++; h.waits%waitsPerReport == 0 && h.meter != nil {
		h.meter.add(waitsPerReport)
	}
}

func (m *Meter) add(waits int64) {
	m.waits.Add(waits)
	select {
	case m.moved <- struct{}{}:
	default:
	}
}

// AwaitWaits blocks until the hosted UEs have made way for each other some more.
func (m *Meter) AwaitWaits() { <-m.moved }

// Pace sleeps for span, and returns how often per second the hosted UEs made way
// for each other meanwhile.
func (m *Meter) Pace(span time.Duration) float64 {
	before, began := m.waits.Load(), time.Now()
	time.Sleep(span)
	return float64(m.waits.Load()-before) / time.Since(began).Seconds()
}
