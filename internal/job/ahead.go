package job

import (
	"context"
	"fmt"
	"iter"
	"sync"
	"sync/atomic"

	"github.com/gorcce/gorcce/internal/hw/choice"
)

// heldPerWorker limits the runs that wait for the search to come to them.
const heldPerWorker = 16

// crew makes a search's runs. While the search waits for one, spare workers make those
// that it has planned. It takes them in its own order, so it ends the same with any number.
type crew struct {
	job     Job
	workers int
	runs    map[string]chan *Result // by schedule
	busy    atomic.Int32
	running sync.WaitGroup
}

// run returns the run of a schedule.
func (c *crew) run(ctx context.Context, s *choice.Schedule, planned iter.Seq[*choice.Schedule]) *Result {
	if c.workers == 1 {
		return c.job.guided(ctx, s)
	}
	wanted := c.start(ctx, s)
	for later := range planned {
		if int(c.busy.Load()) >= c.workers || len(c.runs) >= heldPerWorker*c.workers {
			break
		}
		c.start(ctx, later)
	}
	defer delete(c.runs, wanted)
	return <-c.runs[wanted]
}

func (c *crew) start(ctx context.Context, s *choice.Schedule) (key string) {
	if key = fmt.Sprint(s, s.Order); c.runs[key] == nil {
		result := make(chan *Result, 1)
		c.runs[key] = result
		c.busy.Add(1)
		c.running.Go(func() {
			r := c.job.guided(ctx, s)
			c.busy.Add(-1)
			result <- r
		})
	}
	return key
}
