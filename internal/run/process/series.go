package process

import (
	"os"
	"os/signal"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"

	"github.com/gorcce/gorcce/internal/host/child"
	"github.com/gorcce/gorcce/internal/host/files"
	"github.com/gorcce/gorcce/internal/host/inherit"
	"github.com/gorcce/gorcce/internal/hw/region"
)

// Series is runs of one program, without input, that differ only in their seed or schedule.
// To start them takes longer than to run them, so each leaves its worker to a later one.
type Series struct {
	Stock region.Stock // gets the memory of each run that a host has left

	reloads bool
	signals chan os.Signal

	mu   sync.Mutex
	idle []*worker
}

// NewSeries returns a series, which must be closed after its last run. Set reloads if the
// program can put its UEs back as they were loaded, and so make many runs in one process.
func NewSeries(reloads bool) *Series {
	s := &Series{reloads: reloads, signals: make(chan os.Signal, 1)}
	notify(s.signals) // only the first to ask for a signal has to wait for the runtime
	return s
}

// Close ends the processes that the series has kept.
func (s *Series) Close() {
	signal.Stop(s.signals)
	for _, w := range s.idle {
		w.close()
	}
	s.Stock.Close()
}

// take returns a worker for one run, and best the one that has its memory mapped. A run that is in no series gets a new one.
func (s *Series) take(job *Job) (*worker, error) {
	if s != nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		if len(s.idle) > 0 {
			i := max(slices.IndexFunc(s.idle, func(w *worker) bool { return w.mapped == job.Machine.Region().File() }), 0)
			w := s.idle[i]
			s.idle = slices.Delete(s.idle, i, i+1)
			return w, nil
		}
	}
	return newWorker(job)
}

// release takes a worker back, and kills what its run has left behind.
func (s *Series) release(w *worker, memory *region.Region) {
	if s == nil || !w.tidy() {
		w.close()
		return
	}
	if w.link != nil {
		w.mapped = memory.File()
		memory.KeepIn(&s.Stock)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.idle = append(s.idle, w)
}

// worker is what a run starts its processes with.
type worker struct {
	group  *child.Group
	starts chan func() // run on a thread that lasts as long as the worker, as Group.Start needs

	link      *inherit.Link // to host, or nil if there is none
	host      child.Process // it holds all UEs, and may outlast a run
	mapped    *os.File      // the region of its last run
	signalled atomic.Bool   // so host may be stopped or dying, whatever it has said

	telling  sync.Mutex
	usesFile func(files.Use) // of its present run
}

// newWorker returns one for a job, and for the others of its series.
func newWorker(job *Job) (*worker, error) {
	group, err := child.NewGroup()
	if err != nil {
		return nil, err
	}
	w := &worker{group: group, starts: make(chan func())}
	inSeries, watches, watchesAll := job.Series != nil, job.UsesFile != nil, job.Machine.Spec().WatchesFiles
	go func() {
		runtime.LockOSThread() // it ends with the goroutine
		if watches {
			_ = files.Watch(watchesAll, w.report) // not every host can
		}
		if inSeries {
			child.LetSleepLate()
		}
		for start := range w.starts {
			start()
		}
	}()
	return w, nil
}

// tell says who is to hear of files from now on.
func (w *worker) tell(usesFile func(files.Use)) {
	w.telling.Lock()
	defer w.telling.Unlock()
	w.usesFile = usesFile
}

func (w *worker) report(use files.Use) {
	w.telling.Lock()
	defer w.telling.Unlock()
	if w.usesFile != nil {
		w.usesFile(use)
	}
}

// start starts a member of the group.
func (w *worker) start(c *child.Command) (p child.Process, err error) {
	started := make(chan struct{})
	w.starts <- func() {
		p, err = w.group.Start(c)
		close(started)
	}
	<-started
	return p, err
}

// startHost is start for a program that reloads its UEs. It uses the last run's process if it can.
func (w *worker) startHost(c *child.Command) (child.Process, error) {
	if w.link != nil && w.link.Begin(c.Chip, c.Stdout, c.Stderr) == nil {
		return w.host, nil
	}
	w.killHost()
	link, far, err := inherit.NewLink()
	if err != nil {
		return w.host, err
	}
	defer far.Close() //nolint:errcheck // a socket has nothing to flush
	c.Link = far
	if w.host, err = w.start(c); err != nil {
		link.Close()
		return w.host, err
	}
	w.link = link
	return w.host, nil
}

// wait returns when a child has ended, or has ended its run and waits for another.
func (w *worker) wait(p child.Process) child.Exit {
	if w.link != nil {
		if w.link.AwaitEnd() {
			return child.Exit{}
		}
		w.link.Close()
		w.link = nil
	}
	return p.Wait()
}

// signal reaches every member of the group.
func (w *worker) signal(sig syscall.Signal) {
	w.signalled.Store(true)
	w.group.Signal(sig)
}

// tidy reports whether it has made the worker fit for another run.
func (w *worker) tidy() bool {
	// A host cannot start processes, so it leaves none behind.
	return !w.signalled.Load() && (w.link != nil || w.group.Clear())
}

func (w *worker) killHost() {
	if w.link != nil {
		w.link.Close()
		w.link = nil
		w.host.Kill()
		w.host.Wait()
	}
}

func (w *worker) close() {
	w.killHost()
	w.group.Close()
	close(w.starts)
}
