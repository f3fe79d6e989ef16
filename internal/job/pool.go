package job

import (
	"context"
	"fmt"
	"iter"
	"maps"
	"sync"
	"sync/atomic"

	"github.com/gorcce/gorcce/internal/hw/choice"
)

// aheadPerWorker limits the runs that wait for the search to come to them.
const aheadPerWorker = 16

// pool makes a search's runs. While the search waits for one, spare workers make those
// that it has planned. It takes them in its own order, so it ends the same with any number.
type pool struct {
	job     Job
	workers int
	warm    int                     // those that have made a run
	runs    map[string]chan *Result // by keyOf
	busy    atomic.Int32
	freed   chan struct{} // a worker has ended its run
	running sync.WaitGroup
}

func newPool(j Job, workers int) *pool {
	return &pool{job: j, workers: workers, warm: 1, runs: map[string]chan *Result{}, freed: make(chan struct{}, 1)}
}

// run returns the run of a schedule.
func (p *pool) run(ctx context.Context, s *choice.Schedule, planned iter.Seq[*choice.Schedule]) *Result {
	if p.workers == 1 {
		return p.job.guided(ctx, s)
	}
	wanted := keyOf(s)
	for p.runs[wanted] == nil && int(p.busy.Load()) >= p.workers { // one more would have to start a process of its own
		<-p.freed
	}
	if p.runs[wanted] == nil {
		p.start(ctx, wanted, s)
	}
	defer delete(p.runs, wanted)
	for {
		if int(p.busy.Load()) < p.workers {
			p.runAhead(ctx, wanted, planned)
		}
		select {
		case r := <-p.runs[wanted]:
			return r
		case <-p.freed:
		}
	}
}

// runAhead gives each spare worker a run. To make room, it forgets those that are not due soon: the search may have begun again.
func (p *pool) runAhead(ctx context.Context, wanted string, planned iter.Seq[*choice.Schedule]) {
	room, soon := aheadPerWorker*p.workers, map[string]bool{wanted: true}
	var furthest *choice.Schedule
	for later := range planned {
		busy := int(p.busy.Load())
		if busy >= p.workers {
			return
		}
		key := keyOf(later)
		if p.runs[key] == nil && busy < p.warm {
			p.start(ctx, key, later)
		} else if p.runs[key] == nil {
			furthest = later
		}
		if soon[key] = true; len(soon) == room {
			break
		}
	}
	if furthest != nil { // a worker's first run is slow, so let it be one that nobody waits for
		p.warm++
		p.start(ctx, keyOf(furthest), furthest)
	}
	if len(p.runs) > 2*room {
		maps.DeleteFunc(p.runs, func(key string, _ chan *Result) bool { return !soon[key] })
	}
}

func (p *pool) start(ctx context.Context, key string, s *choice.Schedule) {
	result := make(chan *Result, 1)
	p.runs[key] = result
	p.busy.Add(1)
	p.running.Go(func() {
		r := p.job.guided(ctx, s)
		p.busy.Add(-1)
		result <- r
		select {
		case p.freed <- struct{}{}:
		default:
		}
	})
}

// keyOf adds what a schedule's text leaves out.
func keyOf(s *choice.Schedule) string { return fmt.Sprint(s, s.Order, s.Shows, s.Maps) }
