package core

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"runtime"
	"strconv"
	"testing"

	"github.com/gorcce/gorcce/rcce"
)

func TestRandomPrograms(t *testing.T) {
	for _, n := range []int{2, 3, 7, 16} {
		inBothModes(t, "random", n)
		run(t, rcce.Config{UEs: n, Sim: true}, randomPrograms)
	}
}

func randomPrograms(ue *rcce.UE) error {
	for seed := range uint64(rounds(20)) {
		randomProgram(ue, seed, 40)
	}
	return nil
}

// TestSoak is short unless GORCCE_SOAK gives the number of operations that the UEs make between them.
func TestSoak(t *testing.T) { inBothModes(t, "soak", 48) }

func soak(ue *rcce.UE) error { return soakWith(ue, func() {}) }

var errLeak = errors.New("the heap has grown")

// soakWith runs each program twice, with plant in between. The first time makes
// all the links and scratch memory that it needs, so the second must leave nothing behind.
func soakWith(ue *rcce.UE, plant func()) error {
	const noise = 32 << 10 // bytes: the runtime's own records of goroutines and timers
	target, _ := strconv.Atoi(os.Getenv("GORCCE_SOAK"))
	for seed, done := uint64(0), 0; seed < 2 || done < target; seed++ {
		done += ue.Size() * randomProgram(ue, seed, 20)
		if seed%64 != 1 {
			continue
		}
		before := liveBytes(ue)
		plant()
		done += ue.Size() * randomProgram(ue, seed, 20)
		if after := liveBytes(ue); after > before+noise {
			return fmt.Errorf("seed %d: %w from %d to %d bytes", seed, errLeak, before, after)
		}
	}
	return nil
}

// liveBytes measures the heap while all UEs stand still. One UE of each process does.
func liveBytes(ue *rcce.UE) uint64 {
	var memory runtime.MemStats
	if must(ue.World().Barrier()); ue.Rank() == 0 || os.Getenv(envScenario) != "" {
		runtime.GC()
		runtime.ReadMemStats(&memory)
	}
	must(ue.World().Barrier())
	return memory.HeapAlloc
}

func TestTheSoakNoticesALeak(t *testing.T) {
	leaked := make([][]byte, 48)
	err := try(rcce.Config{UEs: 48}, func(ue *rcce.UE) error {
		return soakWith(ue, func() { leaked[ue.Rank()] = make([]byte, 2<<10) })
	})
	if runtime.KeepAlive(leaked); !errors.Is(err, errLeak) {
		t.Errorf("got %v", err)
	}
}

// randomProgram makes the calls that a seed decides, and returns how many steps
// that was. All UEs draw the same numbers, so all know the whole program.
func randomProgram(ue *rcce.UE, seed uint64, steps int) int {
	defer func() {
		if failure := recover(); failure != nil {
			panic(fmt.Errorf("seed %d: %v", seed, failure))
		}
	}()
	p := program{ue: ue, random: rand.New(rand.NewPCG(seed, 1))}
	comms := []*rcce.Comm{ue.World()}
	var blocks []*rcce.Block
	for range steps {
		c, length, choice := comms[p.random.IntN(len(comms))], p.length(), p.random.IntN(1000)
		switch p.random.IntN(12) {
		case 0:
			must(c.SetBarrier(barrierNames()[choice%8]))
			must(c.SetBcast([]string{"auto", "linear", "binomial", "pipelined", "flat", "scatter-allgather"}[choice%6]))
		case 1, 2:
			must(c.Barrier())
		case 3:
			rooted(c, length, choice%c.Size())
		case 4:
			rootless(c, length/4)
		case 5:
			comms = append(comms, get(c.Split(c.Rank()%(1+choice%3), c.Rank()*choice%5)))
		case 6:
			if len(blocks) < 3 {
				blocks = append(blocks, get(ue.Malloc(32*(1+choice%70))))
			}
		case 7:
			p.complete()
		default:
			for range 1 + choice%ue.Size() {
				p.message()
			}
		}
	}
	p.complete()
	for _, b := range blocks {
		must(ue.Free(b))
	}
	return steps
}

// program is the messages that a random program has open.
type program struct {
	ue       *rcce.UE
	random   *rand.Rand
	requests []*rcce.Request
	checks   []func()
}

func (p *program) length() int { return 1 + p.random.IntN([]int{10, 10, 600, 5000}[p.random.IntN(4)]) }

// message sends one message, each end of which blocks or does not.
func (p *program) message() {
	ue := p.ue
	from, to, length, salt := p.random.IntN(ue.Size()), p.random.IntN(ue.Size()), p.length(), p.random.IntN(1000)
	if ue.Rank() == from {
		if out := pattern(from, length, salt); salt%3 == 0 && from != to {
			must(rcce.Send(ue, out, to))
		} else {
			p.requests = append(p.requests, get(rcce.Isend(ue, out, to)))
		}
	}
	if ue.Rank() == to {
		in := make([]int32, length)
		if salt%4 == 0 {
			must(rcce.Recv(ue, in, from))
		} else {
			p.requests = append(p.requests, get(rcce.Irecv(ue, in, from)))
		}
		p.checks = append(p.checks, func() { same("message", in, pattern(from, length, salt)) })
	}
}

func (p *program) complete() {
	if p.random.IntN(2) == 0 {
		must(rcce.WaitAll(p.requests...))
	} else {
		for range p.requests {
			get(rcce.WaitAny(p.requests...))
		}
	}
	for _, check := range p.checks {
		check()
	}
	p.requests, p.checks = nil, nil
}
