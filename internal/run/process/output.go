package process

import (
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gorcce/gorcce/internal/host/pipe"
	"github.com/gorcce/gorcce/internal/hw/sched"
	"github.com/gorcce/gorcce/internal/run/dump"
	"github.com/gorcce/gorcce/internal/run/lines"
)

// output carries what the children print to the launcher's streams. One
// goroutine, pump, does all the reading and writing.
type output struct {
	board   *sched.Board
	streams []*lines.Stream // stdout, then stderr unless both lead to the same place
	sources []*source       // by rank
	inTurns bool            // the UEs are processes under the virtual clock
	tagged  bool

	// Set by the run, which then calls wake.
	notes     chan string // the launcher's own lines
	allExited atomic.Bool // every child has ended
	closing   atomic.Bool // nobody is left to write: take what there is, and end
	poller    *pipe.Poller
	broken    chan error    // receives the first failed write
	ended     chan struct{} // closed when the pump has written everything
	progress  atomic.Int64  // counts the pump's rounds

	// The pump's own.
	launcher        *lines.Producer
	begun, finished int // how many ranks are past their prologue, and their epilogue
	buffer          *[bufferSize]byte
}

const bufferSize = 64 << 10

// buffers spares a search one for each of its runs.
var buffers = sync.Pool{New: func() any { return new([bufferSize]byte) }}

// source is the output of one child.
type source struct {
	pipes      []*childPipe // one for each stream
	gone       atomic.Bool  // the child has ended
	neverBegan atomic.Bool  // it ended without entering the library
}

// childPipe is the pipe from one child to one stream.
type childPipe struct {
	reader, writer pipe.End
	dump           *dump.Filter // only for errors
	producer       *lines.Producer
	eof            bool // all writers have closed it, and it is empty
}

func (s *source) stdout() *childPipe { return s.pipes[0] }
func (s *source) stderr() *childPipe { return s.pipes[len(s.pipes)-1] }

func (s *source) closeWriters() {
	for _, p := range s.pipes {
		p.writer.Close()
	}
}

func newOutput(job *Job, children int) (o *output, err error) {
	settings := job.Machine.Spec()
	o = &output{
		board: job.Machine.Board(), inTurns: settings.Sim && settings.Processes, tagged: job.Tag && settings.Processes,
		notes: make(chan string, 16), broken: make(chan error, 1), ended: make(chan struct{}),
	}
	// With one pipe for both, a UE's errors stay in order with its output.
	o.streams = []*lines.Stream{{To: job.Stdout, Timeless: settings.Sim}}
	if !lines.SamePlace(job.Stdout, job.Stderr) {
		o.streams = append(o.streams, &lines.Stream{To: job.Stderr, Timeless: settings.Sim})
	}
	o.launcher = o.stderr().NewProducer("", true)
	if o.poller, err = pipe.NewPoller(); err != nil {
		return nil, err
	}
	for rank := 0; rank < children && err == nil; rank++ {
		err = o.addSource(rank)
	}
	if err != nil {
		o.close()
		return nil, err
	}
	return o, nil
}

func (o *output) addSource(rank int) error {
	src, tag := new(source), ""
	o.sources = append(o.sources, src)
	if o.tagged {
		tag = fmt.Sprintf("[%d] ", rank)
	}
	for _, s := range o.streams {
		reader, writer, err := pipe.Open()
		if err != nil {
			return fmt.Errorf("making a pipe for the UEs' output: %w; raise ulimit -n, or use -mode goroutine", err)
		}
		src.pipes = append(src.pipes, &childPipe{reader: reader, writer: writer, producer: s.NewProducer(tag, rank == 0)})
	}
	src.stderr().dump = newDumpFilter()
	return nil
}

func (o *output) stderr() *lines.Stream { return o.streams[len(o.streams)-1] }

// close frees the pipes, once the pump has ended.
func (o *output) close() {
	o.poller.Close()
	for _, src := range o.sources {
		src.closeWriters()
		for _, p := range src.pipes {
			p.reader.Close()
		}
	}
}

func (o *output) wake() { o.poller.Wake() }

// say prints lines of the launcher's between those of the UEs.
func (o *output) say(text string) {
	select {
	case o.notes <- text:
		o.wake()
	default: // nobody reads stderr
	}
}

// pump runs until the children are gone and their pipes at eof, or closing is set.
func (o *output) pump() {
	defer close(o.ended)
	o.buffer = buffers.Get().(*[bufferSize]byte)
	defer buffers.Put(o.buffer)
	var polled []pipe.End
	var ranks []int
	var pipes []*childPipe
	for !o.closing.Load() {
		o.advance()
		pause := o.flush()
		polled, ranks, pipes = polled[:0], ranks[:0], pipes[:0]
		open := false
		for rank, src := range o.sources {
			for _, p := range src.pipes {
				open = open || !p.eof
				if !p.eof && o.mayRead(rank) {
					polled = append(polled, p.reader)
					ranks, pipes = append(ranks, rank), append(pipes, p)
				}
			}
		}
		if !open && o.allExited.Load() {
			break
		}
		o.poller.Wait(polled, pause, func(i int) {
			if o.mayRead(ranks[i]) {
				o.read(pipes[i])
			}
		})
	}
	for _, src := range o.sources {
		o.readRest(src)
		src.finishLines()
		o.flush()
	}
}

// read takes what a pipe holds, and reports whether there may be more.
func (o *output) read(p *childPipe) bool {
	var n int
	if n, p.eof = p.reader.Take(o.buffer[:]); n > 0 {
		p.producer.Write(p.dump.Pass(o.buffer[:n]), time.Now())
	} else if p.eof && !o.inTurns { // in turns, the moment at which a process ends must not show
		p.finish()
	}
	return n > 0
}

// readRest takes what a child has written so far. It stops after the most that a
// pipe can hold, in case something that the child left behind writes for ever.
func (o *output) readRest(src *source) {
	const largestPipe = 1 << 20
	for _, p := range src.pipes {
		for range largestPipe / bufferSize {
			if p.eof || !o.read(p) {
				break
			}
		}
	}
}

func (p *childPipe) finish() {
	if rest := p.dump.Rest(); rest != nil {
		p.producer.Write(rest, time.Now())
	}
	p.producer.Finish(time.Now())
}

func (s *source) finishLines() {
	for _, p := range s.pipes {
		p.finish()
	}
}

// flush writes what is due, and returns the milliseconds for which the pump may
// then sleep, or -1 for as long as nothing happens.
func (o *output) flush() (pause int) {
	now := time.Now()
	for len(o.notes) > 0 {
		o.launcher.Write([]byte(<-o.notes), now)
		o.stderr().Urgent = true
	}
	pause = -1
	if o.inTurns {
		pause = o.orderPause()
	}
	for _, s := range o.streams {
		if s.Flush(now) && pause < 0 {
			pause = int(lines.Tick.Milliseconds())
		}
		if s.Err != nil && len(o.broken) == 0 {
			o.broken <- s.Err
		}
	}
	o.progress.Add(1)
	return pause
}

// conclude ends a last line that lacks its newline, if it has a tag or the
// launcher is about to speak after it. The pump must have ended.
func (o *output) conclude(moreToSay bool) {
	for _, s := range o.streams {
		if o.tagged || moreToSay && s == o.stderr() {
			s.EndLine()
		}
	}
	o.flush()
}
