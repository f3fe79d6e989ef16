package main

// #include "gaspi_bridge.h"
import "C"

import (
	"errors"
	"os"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/gorcce/gorcce/comm"
	"github.com/gorcce/gorcce/internal/hw/event"
	"github.com/gorcce/gorcce/internal/hw/sched"
	"github.com/gorcce/gorcce/internal/hw/timing"
	"github.com/gorcce/gorcce/internal/lib/pgas"
)

// gaspiProcess is the rank's GASPI, from gaspi_proc_init to gaspi_proc_term.
type gaspiProcess struct {
	*pgas.Process
	sim      bool
	pids     []int // by rank
	counters [C.COUNTERS][]atomic.Uint64
}

var gaspi atomic.Pointer[gaspiProcess]

// starting is a gaspi_proc_init that has timed out.
var starting struct {
	sync.Mutex
	outcome chan error
}

//export gorcceGaspiInit
func gorcceGaspiInit(from C.gorcce_origin, timeout C.gaspi_timeout_t) C.int {
	sim := join().Core().Spec().Sim
	if sim { // the host's time means nothing there
		timeout = C.GASPI_BLOCK
	}
	if timeout != C.GASPI_BLOCK { // the program may run on while startGaspi sleeps
		guest.Chip.Board().AllowThreads()
	}
	starting.Lock()
	defer starting.Unlock()
	if starting.outcome == nil {
		if gaspi.Load() != nil {
			return C.GASPI_ERR_INITED
		}
		outcome := make(chan error, 1)
		starting.outcome = outcome
		go func() { outcome <- startGaspi(from) }()
	}
	select {
	case err := <-starting.outcome:
		if starting.outcome = nil; err != nil {
			return gaspiCode(from, err)
		}
		return C.GASPI_SUCCESS
	case <-time.After(max(patience(timeout), time.Microsecond)):
		return C.GASPI_TIMEOUT
	}
}

func startGaspi(from C.gorcce_origin) error {
	turn.Lock()
	defer turn.Unlock()
	turn.at = from.site
	core := self.Core()
	if err := core.Enter(callName(from)); err != nil {
		return err
	}
	defer core.Leave()
	config := configuration()
	engine, err := pgas.Init(self, callName(from), limitsOf(&config))
	if err != nil {
		return err
	}
	engine.SetEquip(equipCall)
	p := &gaspiProcess{Process: engine, sim: core.Spec().Sim, pids: make([]int, core.Size())}
	for i := range p.counters {
		p.counters[i] = make([]atomic.Uint64, core.Size())
	}
	if err := comm.Allgather(self.Endpoint().World(), p.pids, []int{os.Getpid()}); err != nil {
		return err
	}
	gaspi.Store(p)
	return nil
}

// equipCall lets a call name its line in C, and keeps deadlock detection on for
// as long as the program sleeps without a second thread.
func equipCall(c *pgas.Call) {
	c.Core().SetLocator(func() event.Text { return locate(C.gorcce_site(c.Site())) })
	_, err := os.Stat("/proc/self/task")
	unknown, allowed := err != nil, false // only Linux tells
	c.Core().ShareWhileAsleep(func(sleep func()) {
		if !allowed && (unknown || hasThreads()) {
			allowed = true
			guest.Chip.Board().AllowThreads()
		}
		sleep()
	})
}

//export gorcceGaspiTerm
func gorcceGaspiTerm(from C.gorcce_origin) C.int {
	return gaspiCall(from, 0, func(c *pgas.Call) error {
		c.Close()
		gaspi.Store(nil)
		return nil
	})
}

//export gorcceGaspiInitialized
func gorcceGaspiInitialized() C.int { return truth(gaspi.Load() != nil) }

// gaspiFact answers a question that needs no turn, so that any thread may ask at any time.
func gaspiFact(result *C.gaspi_rank_t, fact func(*pgas.Process) int) C.int {
	p := gaspi.Load()
	switch {
	case p == nil:
		return C.GASPI_ERR_NOINIT
	case result == nil:
		return C.GASPI_ERR_NULLPTR
	}
	*result = C.gaspi_rank_t(fact(p.Process))
	return C.GASPI_SUCCESS
}

//export gorcceGaspiRank
func gorcceGaspiRank(rank *C.gaspi_rank_t) C.int { return gaspiFact(rank, (*pgas.Process).Rank) }

//export gorcceGaspiSize
func gorcceGaspiSize(size *C.gaspi_rank_t) C.int { return gaspiFact(size, (*pgas.Process).Size) }

//export gorcceGaspiKill
func gorcceGaspiKill(from C.gorcce_origin, target C.gaspi_rank_t) C.int {
	p, rank := gaspi.Load(), int(target)
	return gaspiCall(from, 0, func(c *pgas.Call) error {
		if err := c.CheckRank(rank); err != nil {
			return err
		}
		if rank == c.Rank() {
			return c.Errorf(pgas.ErrRank, "a rank cannot kill itself; call exit")
		}
		board := guest.Chip.Board()
		if board.State(rank) < sched.Exited { // else its pid may be somebody else's by now
			if err := syscall.Kill(p.pids[rank], syscall.SIGKILL); err != nil && !errors.Is(err, syscall.ESRCH) {
				return c.Errorf(err, "killing UE %d", rank)
			}
		}
		for board.State(rank) < sched.Exited && board.Stopped() == sched.NotStopped {
			time.Sleep(100 * time.Microsecond) // until rccerun has seen it go
		}
		c.Killed(rank)
		return nil
	})
}

//export gorcceGaspiStates
func gorcceGaspiStates(from C.gorcce_origin, states *C.gaspi_state_t) C.int {
	return gaspiCall(from, 0, func(c *pgas.Call) error {
		if states == nil {
			return nullResult(c)
		}
		vector := array(states, c.Size())
		clear(vector)
		for _, rank := range c.Corrupt() {
			vector[rank] = C.GASPI_STATE_CORRUPT
		}
		return nil
	})
}

//export gorcceGaspiPing
func gorcceGaspiPing(from C.gorcce_origin, rank C.gaspi_rank_t) C.int {
	return gaspiCall(from, 0, func(c *pgas.Call) error { return c.Ping(int(rank)) })
}

//export gorcceGaspiDisconnect
func gorcceGaspiDisconnect(from C.gorcce_origin, rank C.gaspi_rank_t) C.int {
	return gaspiCall(from, 0, func(c *pgas.Call) error { return c.CheckRank(int(rank)) })
}

//export gorcceGaspiDelay
func gorcceGaspiDelay(from C.gorcce_origin) {
	gaspiCall(from, 0, func(c *pgas.Call) error { c.Core().Yield(); return nil })
}

//export gorcceGaspiSeconds
func gorcceGaspiSeconds() C.double {
	core := join().Core()
	if !core.Spec().Sim || !turn.TryLock() { // only the thread with the turn may spend virtual time
		return C.double(float64(core.Now()) / float64(timing.Second))
	}
	defer turn.Unlock()
	return C.double(core.Wtime())
}

//export gorcceGaspiMHz
func gorcceGaspiMHz() C.double { return C.double(join().Core().Spec().ClockGHz * 1000) }

//export gorcceGaspiCore
func gorcceGaspiCore() C.int {
	core := join().Core()
	return C.int(core.Spec().Cores[core.Rank()])
}
