package launch

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"sync"
	"time"

	"github.com/gorcce/gorcce/internal/call"
	"github.com/gorcce/gorcce/internal/host/cpus"
	"github.com/gorcce/gorcce/internal/host/inherit"
	"github.com/gorcce/gorcce/internal/hw/region"
	"github.com/gorcce/gorcce/internal/hw/sched"
	"github.com/gorcce/gorcce/internal/hw/spec"
	"github.com/gorcce/gorcce/internal/machine"
	"github.com/gorcce/gorcce/internal/run/lines"
)

// ErrNoLauncher means that the program was not started by rccerun.
var ErrNoLauncher = inherit.ErrNothing

// Guest is a program's side of rccerun: the chip that it has inherited.
type Guest struct {
	Machine *machine.Machine
	Rank    int // of this process, or sched.Nobody if it hosts all UEs as goroutines

	// Nil unless the UE is a process under the virtual clock.
	pipes *OutputPipes
	pin   func()
	Unpin func() // lets the UE's thread run on any host CPU, until BeforeHandoff

	examiner examiner
	endRelay func() // of a host
}

// threadDelay puts off a host's waits that hold a thread each. Most runs of a search are over sooner.
const threadDelay = 10 * time.Millisecond

// Join attaches to the chip that rccerun has made. If the error is
// region.ErrVersion, rccerun reports it, and the program should exit in silence.
func Join() (*Guest, error) {
	files, err := inherit.Take()
	if err != nil {
		return nil, err
	}
	m, err := machine.Attach(files.Chip, nil)
	if err != nil {
		return nil, err
	}
	if !m.Spec().Processes {
		time.AfterFunc(threadDelay, func() { cpus.WillBlock(); files.DieWithLauncher() })
	}
	g := &Guest{Machine: m, Rank: sched.Nobody}
	if m.Spec().Processes {
		text := os.Getenv(spec.EnvRank)
		if g.Rank, err = strconv.Atoi(text); err != nil || g.Rank < 0 || g.Rank >= m.Spec().UEs {
			return nil, fmt.Errorf("%s=%q is not a rank; only rccerun should set it", spec.EnvRank, text)
		}
		go g.attend(files) // at once, since package futex counts on this goroutine
		if m.Spec().Sim {
			g.pipes = NewOutputPipes(m.Board(), files.Stdout, files.Stderr)
			g.pin, g.Unpin = cpus.PinTogether(&region.Carve[cpus.Choice](m.Region(), 1)[0], m.Board().Epoch(), m.Spec().UEs)
		}
	}
	if m.Board().Hosted() || g.Rank != sched.Nobody && m.Board().State(g.Rank) != sched.Starting {
		return nil, errors.New("another program has already been this UE: a wrapper may start only one; use a second rccerun for the next")
	}
	return g, nil
}

// attend is the one goroutine that a process UE has besides its own.
func (g *Guest) attend(files *inherit.Files) {
	for isExamined(g.Machine.Spec()) && files.LauncherLasts(examinerPause) {
		g.Machine.Board().Examine(func(holder int) bool { return holder == g.Rank && g.examiner.waits(holder) })
	}
	files.DieWithLauncher()
}

// Drain keeps the output of process UEs in order under the virtual clock: it
// returns when rccerun has taken what this one wrote. Call it before the UE's
// end is recorded on the board. On the native clock it does nothing.
func (g *Guest) Drain() {
	if g.pipes != nil {
		g.pipes.Drain(g.Rank)
	}
}

// BeforeHandoff is what a process UE does before it gives up its turn. Context
// installs it; a function that replaces it must call it last.
func (g *Guest) BeforeHandoff() {
	if g.pipes != nil {
		g.pipes.Drain(g.Rank)
		g.pin()
	}
}

// Context returns that of this process's one UE.
func (g *Guest) Context() *call.Context {
	g.Drain() // what the program printed before it became a UE
	return call.New(g.Machine, g.Rank, call.Hooks{BeforeHandoff: g.BeforeHandoff, Unpin: g.Unpin})
}

// Host declares that this process runs all the UEs, as goroutines.
func (g *Guest) Host() {
	board, examined := g.Machine.Board(), isExamined(g.Machine.Spec())
	board.Host()
	relayed := make(chan struct{})
	relay := time.AfterFunc(threadDelay, func() {
		var examining sync.WaitGroup
		quit := make(chan struct{})
		if examined {
			examining.Go(func() { g.examiner.serve(board, quit) })
		}
		board.Relay()
		close(quit)
		examining.Wait()
		close(relayed)
	})
	g.endRelay = func() {
		if !relay.Stop() {
			board.EndRelay()
			<-relayed
		}
	}
	if s := g.Machine.Spec(); s.Sim || s.Oversubscribed() {
		go cpus.TuneGOMAXPROCS(board.Meter())
	}
}

// Leave closes the chip of a host whose UEs have all ended, so that it can host another.
func (g *Guest) Leave() error {
	g.endRelay()
	return g.Machine.Close()
}

// Refuse has rccerun say why a host cannot run its UEs, and returns the exit status
// for that. The message completes "UE 0 (core 00) ...".
func (g *Guest) Refuse(message string) int {
	const usage = 2
	g.Machine.Board().Fail(sched.Failure{Status: usage, Message: message})
	return usage
}

// Run runs this process's UE, or all of them, and returns its exit status.
// Failures are on the board, for rccerun to report.
func (g *Guest) Run(body Body) int {
	board, body := g.Machine.Board(), g.examiner.follow(body)
	if g.Rank == sched.Nobody {
		if g.Host(); os.Getenv(lines.EnvTag) != "" {
			return g.Refuse("cannot tag its lines: -tag needs -mode process for a Go program, whose goroutines share one output")
		}
		<-startGroup(g.Machine, body).ended
		if _, failed := board.FirstFailure(); failed {
			return 1
		}
		return 0
	}
	status := 0
	runBody(g.Context(), body, func(err error) {
		g.Drain()
		if err != nil {
			status = 1
		}
	})
	return status
}
