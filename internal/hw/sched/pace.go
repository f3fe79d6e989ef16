package sched

import (
	"sync/atomic"
	"time"
)

// pace counts how often goroutine UEs have to make way for each other.
type pace struct {
	waits atomic.Int64
	moved chan struct{} // holds a token if waits has changed
}

// waitsPerReport is how many waits a UE counts by itself before it adds them to
// the shared count, which the UEs would otherwise fight over.
const waitsPerReport = 16

func (u *Unit) countWait() {
	if u.waits++; u.waits%waitsPerReport == 0 {
		u.board.pace.add(waitsPerReport)
	}
}

func (p *pace) add(waits int64) {
	p.waits.Add(waits)
	select {
	case p.moved <- struct{}{}:
	default:
	}
}

// AwaitWaits blocks until the hosted UEs have made way for each other some more.
func (b *Board) AwaitWaits() { <-b.pace.moved }

// Pace sleeps for span, and returns how often per second the hosted UEs made way
// for each other meanwhile.
func (b *Board) Pace(span time.Duration) float64 {
	before, began := b.pace.waits.Load(), time.Now()
	time.Sleep(span)
	return float64(b.pace.waits.Load()-before) / time.Since(began).Seconds()
}
