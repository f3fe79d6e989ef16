package report_test

import (
	"errors"
	"testing"

	"github.com/gorcce/gorcce/gaspi"
	"github.com/gorcce/gorcce/rcce"
	"github.com/gorcce/gorcce/torus"
	"github.com/gorcce/gorcce/torus/directput"
	"github.com/gorcce/gorcce/torus/scu"
)

// A meeting is a way for one of two UEs to wait for the other. Both call late before
// they do their part, and it delays the slow one.
type meeting func(ue *rcce.UE, slow bool, late func()) error

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// turns has the slow UE do one thing, and the other another.
func turns(slow bool, late func(), first, second func() error) error {
	if late(); slow {
		return first()
	}
	return second()
}

func inGASPI(meet func(p *gaspi.Process, s gaspi.Segment, slow bool) error) meeting {
	return func(ue *rcce.UE, slow bool, late func()) error {
		p := must(gaspi.Init(ue))
		s := must(p.CreateSegment(0, 64, p.World(), gaspi.Block))
		late()
		return meet(p, s, slow)
	}
}

func notification(wait func(gaspi.Segment) error) meeting {
	return inGASPI(func(p *gaspi.Process, s gaspi.Segment, slow bool) error {
		if slow {
			return p.Queue(0).Notify(1-p.Rank(), s.Notification(0, 1))
		}
		return wait(s)
	})
}

func ring(ue *rcce.UE) *torus.Grid { return must(torus.New(ue, ue.World(), 2)) }

var meetings = map[string]meeting{
	"barrier": func(ue *rcce.UE, _ bool, late func()) error { late(); return ue.World().Barrier() },
	"lock": func(ue *rcce.UE, slow bool, late func()) error {
		if slow {
			must(0, ue.Lock(0))
		}
		must(0, ue.World().Barrier())
		return turns(slow, late, func() error { return ue.Unlock(0) }, func() error { return ue.Lock(0) })
	},
	"GASPI barrier": inGASPI(func(p *gaspi.Process, _ gaspi.Segment, _ bool) error { return p.World().Barrier(gaspi.Block) }),
	"GASPI allreduce": inGASPI(func(p *gaspi.Process, _ gaspi.Segment, _ bool) error {
		return gaspi.Allreduce(p.World(), []int{0}, []int{1}, rcce.Sum, gaspi.Block)
	}),
	"GASPI segment": inGASPI(func(p *gaspi.Process, _ gaspi.Segment, _ bool) error {
		_, err := p.CreateSegment(1, 64, p.World(), gaspi.Block)
		return err
	}),
	"GASPI commit": inGASPI(func(p *gaspi.Process, _ gaspi.Segment, _ bool) error {
		return must(p.NewGroup(0, 1)).Commit(gaspi.Block)
	}),
	"GASPI passive send": inGASPI(func(p *gaspi.Process, s gaspi.Segment, slow bool) (err error) {
		if !slow {
			return p.PassiveSend(1-p.Rank(), s.At(0), 8, gaspi.Block)
		}
		_, _, err = p.PassiveRecv(s.At(0), 8, gaspi.Block)
		return err
	}),
	"GASPI notification": notification(func(s gaspi.Segment) error { _, err := s.WaitSome(0, 1, gaspi.Block); return err }),
	"GASPI notification, polled": notification(func(s gaspi.Segment) (err error) {
		for err = gaspi.ErrTimeout; errors.Is(err, gaspi.ErrTimeout); {
			_, err = s.WaitSome(0, 1, 0)
		}
		return err
	}),
	"request, polled": func(ue *rcce.UE, slow bool, late func()) error {
		return turns(slow, late, func() error { return rcce.Send(ue, []int{1}, 1-ue.Rank()) }, func() (err error) {
			request := must(rcce.Irecv(ue, []int{0}, 1-ue.Rank()))
			for done := false; !done && err == nil; {
				done, err = request.Test()
			}
			return err
		})
	},
	"tag": func(ue *rcce.UE, slow bool, late func()) error {
		return turns(slow, late, func() error { return rcce.SendTag(ue.World(), []int{1}, 1-ue.Rank(), 3) }, func() error {
			_, err := ue.World().Probe(rcce.AnySource, 3)
			_, _, received := rcce.RecvNew[int](ue.World(), rcce.AnySource, 3)
			return errors.Join(err, received)
		})
	},
	"counter": func(ue *rcce.UE, slow bool, late func()) error {
		counter := ue.Counter(0)
		return turns(slow, late, func() error { _, err := counter.Add(1); return err }, func() error {
			for {
				if value, err := counter.Load(); value > 0 || err != nil {
					return err
				}
			}
		})
	},
	"torus barrier": func(ue *rcce.UE, _ bool, late func()) error {
		unit := must(directput.Init(ue, ring(ue)))
		late()
		return unit.Barrier()
	},
	"torus counter": func(ue *rcce.UE, slow bool, late func()) error {
		unit := must(directput.Init(ue, ring(ue)))
		_, region, err := directput.Alloc[int64](unit, 1)
		counter, fifo := must(unit.NewCounter(1)), must(unit.NewFIFO(1))
		must(0, errors.Join(err, unit.SetBase(0, region, 0), counter.Reset(8), unit.Barrier()))
		return turns(slow, late, func() error {
			_, err := fifo.Inject(directput.Descriptor{Payload: region, Length: 8, Dest: 1 - ue.Rank(), Counter: 1})
			return err
		}, counter.Wait)
	},
	"torus wire": func(ue *rcce.UE, _ bool, late func()) error {
		unit := must(scu.Init[int](ue, ring(ue)))
		late()
		ends := []scu.Transfer[int]{{Dir: torus.TP, Mode: scu.Send}, {Dir: torus.TM, Mode: scu.Recv}}
		end := ends[ue.Rank()]
		end.Buf, end.BlockLen = make([]int, 1), 1
		return errors.Join(unit.Start(end), unit.CompleteAll())
	},
}

func TestWaitingIsWaitingInEveryModel(t *testing.T) {
	const cycles, picoseconds = 533_333, 1_000_000_000 // at 533 MHz
	for name, meet := range meetings {
		for slow := range 2 {
			s := newSaved(t)
			_, err := rcce.Run(t.Context(), rcce.Config{UEs: 2, Sim: true, TraceFile: s.trace}, func(ue *rcce.UE) error {
				return meet(ue, ue.Rank() == slow, func() {
					if ue.Rank() == slow {
						ue.Compute(cycles)
					}
				})
			})
			if err != nil {
				t.Fatalf("%s: %v", name, err)
			}
			// Setting up, and the meeting itself, take some tens of microseconds.
			if got := s.read(t).UEs[1-slow]; got.Waiting < picoseconds*95/100 || got.Transferring > picoseconds*5/100 {
				t.Errorf("%s: UE %d waits for a millisecond, and has %+v", name, 1-slow, got)
			}
		}
	}
}

func TestARelayPassesOnOnlyWhatItHas(t *testing.T) {
	for _, algorithm := range []string{"pipelined", "binomial"} {
		s := newSaved(t)
		_, err := rcce.Run(t.Context(), rcce.Config{UEs: 48, Sim: true, Bcast: algorithm, TraceFile: s.trace}, func(ue *rcce.UE) error {
			if ue.Rank() == 0 {
				ue.Compute(50_000)
			}
			return rcce.Bcast(ue.World(), make([]byte, 1000), 0)
		})
		must(0, err)
		_, arrows := s.viewed(t)
		has := map[int]float64{}
		for _, a := range arrows {
			has[a.in.Tid] = a.in.Ts
		}
		for _, a := range arrows {
			if a.out.Ts < has[a.out.Tid] || len(arrows) != 47 {
				t.Fatalf("%s: one of %d arrows starts at %+v, whose UE has the data at %v", algorithm, len(arrows), a.out, has[a.out.Tid])
			}
		}
	}
}
