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

// After stands for the statement <-time.After(d). It is given that function so
// that the program still uses its import.
func After(_ func(time.Duration) <-chan time.Time, d time.Duration) <-chan struct{} {
	Sleep(d)
	over := make(chan struct{})
	close(over)
	return over
}
