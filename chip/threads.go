package chip

import (
	"math/bits"
	"sync/atomic"
)

// threads numbers the calls that a UE's threads are in at once, so that a trace can
// tell their events apart. It has a bit for each open call.
type threads struct{ open atomic.Uint64 }

// lastThread is shared by the calls that find every other number taken.
const lastThread = 64

// enter returns the lowest number that no open call has.
func (t *threads) enter() uint8 {
	for {
		open := t.open.Load()
		free := bits.TrailingZeros64(^open)
		if free == lastThread || t.open.CompareAndSwap(open, open|1<<free) {
			return uint8(free)
		}
	}
}

func (t *threads) leave(number uint8) { t.open.And(^(1 << number)) }
