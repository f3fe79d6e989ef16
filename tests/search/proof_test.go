package search

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gorcce/gorcce/chip/memmap"
	"github.com/gorcce/gorcce/gaspi"
	"github.com/gorcce/gorcce/rcce"
	"github.com/gorcce/gorcce/torus"
	"github.com/gorcce/gorcce/torus/directput"
	"github.com/gorcce/gorcce/torus/scu"
)

// This file is programs that aim at a false proof, and their twins, which aim at a false alarm.

// The ends of a search.
const proved, found, noProof = 0, 1, 4

func assert(holds bool) {
	if !holds {
		panic("the assertion fails")
	}
}

// exchange opens a message from UE 1 to UE 0.
func exchange(ue *rcce.UE, bytes int) *rcce.Request {
	if ue.Rank() == 1 {
		return got(rcce.Isend(ue, make([]byte, bytes), 0))
	}
	return got(rcce.Irecv(ue, make([]byte, bytes), 1))
}

// scene is a program for two UEs, how its search ends, and what that says.
type scene struct {
	name    string
	end     int
	says    string
	program func(*rcce.UE)
}

var sceptical = []scene{
	{"a test of a matched request", found, "still on its way", func(ue *rcce.UE) {
		r := exchange(ue, 20_000)
		must(ue.World().Barrier())
		assert(got(r.Test()))
	}},
	{"a hundred such tests", found, "", func(ue *rcce.UE) {
		r := exchange(ue, 20_000)
		must(ue.World().Barrier())
		assert(pollUpTo(100, func() bool { return got(r.Test()) }) < 100)
	}},
	{"a test after the other end has finished", proved, "", func(ue *rcce.UE) {
		r := exchange(ue, 20_000)
		if ue.Rank() == 0 {
			must(r.Wait())
		}
		must(ue.World().Barrier())
		assert(got(r.Test()))
	}},
	{"a test after a later message", proved, "", func(ue *rcce.UE) {
		first, second := exchange(ue, 20_000), exchange(ue, 1)
		must(second.Wait())
		assert(got(first.Test()))
	}},
	{"a probe for a second message", found, "", func(ue *rcce.UE) {
		if ue.Rank() == 1 {
			first, second := exchange(ue, 1), exchange(ue, 1)
			must(errors.Join(ue.World().Barrier(), rcce.WaitAll(first, second)))
			return
		}
		must(errors.Join(ue.World().Barrier(), exchange(ue, 1).Wait()))
		assert(got(ue.Probe(1)))
		must(exchange(ue, 1).Wait())
	}},
	{"the sender of an open wildcard", found, "", func(ue *rcce.UE) {
		if ue.Rank() == 1 {
			must(rcce.Send(ue, []int{0}, 0))
			return
		}
		r := got(rcce.IrecvAny(ue, []int{0}))
		assert(r.Peer() == rcce.NoRank)
		must(r.Wait())
	}},
	{"the envelope of an open receive", found, "", func(ue *rcce.UE) {
		if ue.Rank() == 1 {
			must(errors.Join(rcce.SendTag(ue.World(), []int{0}, 0, 7)))
			return
		}
		r := got(rcce.IrecvTag(ue.World(), []int{0, 0}, 1, rcce.AnyTag))
		got(ue.Counter(0).Load())
		assert(r.Envelope().Tag != 7)
		must(r.Wait())
	}},
	{"an accessor twice", proved, "", func(ue *rcce.UE) {
		if ue.Rank() == 1 {
			must(rcce.Send(ue, []int{0}, 0))
			return
		}
		r := got(rcce.IrecvAny(ue, []int{0}))
		peer := r.Peer()
		assert(peer == r.Peer())
		must(r.Wait())
	}},
	{"a test of a barrier", found, "", func(ue *rcce.UE) {
		r := got(ue.World().Ibarrier())
		assert(ue.Rank() == 1 || got(r.Test()))
		must(r.Wait())
	}},
	{"a barrier that is polled", proved, "", func(ue *rcce.UE) {
		got(ue.Counter(0).Add(1))
		for r, over := got(ue.World().Ibarrier()), false; !over; {
			over = got(r.Test())
		}
		assert(got(ue.Counter(0).Load()) == 2)
	}},
	{"a race beside an allreduce", found, "", func(ue *rcce.UE) {
		r := got(rcce.Iallreduce(ue.World(), []int32{0}, []int32{1}, rcce.Sum))
		assert(got(ue.Counter(0).Add(1)) == int64(ue.Rank()))
		must(r.Wait())
	}},
	{"a race after an empty allreduce", found, "", func(ue *rcce.UE) {
		if ue.Rank() == 0 {
			got(ue.Counter(0).Add(1))
		}
		must(got(rcce.Iallreduce[int32](ue.World(), nil, nil, rcce.Sum)).Wait())
		assert(got(ue.Counter(0).Load()) == 1)
	}},
	{"a collective that is left open", noProof, "half done", func(ue *rcce.UE) {
		r := got(ue.World().Ibarrier())
		if must(ue.World().Barrier()); ue.Rank() == 1 {
			must(r.Wait())
		}
	}},
	{"the first of two messages on one link", proved, "", func(ue *rcce.UE) {
		first, second := exchange(ue, 1), exchange(ue, 1)
		assert(got(rcce.WaitAny(second, first)) == 1)
		must(second.Wait())
	}},
	{"a receive that has ended before a send begins", proved, "", func(ue *rcce.UE) {
		if ue.Rank() == 1 {
			must(errors.Join(rcce.Send(ue, []int{0}, 0), rcce.Recv(ue, []int{0}, 0)))
			return
		}
		send, receive := got(rcce.Isend(ue, []int{0}, 1)), got(rcce.Irecv(ue, []int{0}, 1))
		assert(got(rcce.WaitAny(send, receive)) == 1)
		must(send.Wait())
	}},
	{"a send whose end may be noticed after a later receive's", found, "ends with its request", func(ue *rcce.UE) {
		if ue.Rank() == 1 {
			must(errors.Join(rcce.Recv(ue, []int{0}, 0), rcce.Send(ue, []int{0}, 0)))
			return
		}
		send, receive := got(rcce.Isend(ue, []int{0}, 1)), got(rcce.Irecv(ue, []int{0}, 1))
		assert(got(rcce.WaitAny(send, receive)) == 0)
		must(receive.Wait())
	}},
	{"a segment that is freed between two accesses", noProof, "may be deleting", func(ue *rcce.UE) {
		p := got(gaspi.Init(ue))
		s := got(p.CreateSegment(0, 8, p.World(), gaspi.Block))
		for id := range 2 * ue.Rank() {
			must(p.Queue(0).Notify(0, s.Notification(id, 1)))
		}
		if ue.Rank() == 0 {
			got(s.WaitSome(0, 1, gaspi.Block))
			must(s.Free())
		}
	}},
	{"a segment that is freed after the last access", proved, "", func(ue *rcce.UE) {
		p := got(gaspi.Init(ue))
		s := got(p.CreateSegment(0, 8, p.World(), gaspi.Block))
		for id := range 2 * ue.Rank() {
			must(p.Queue(0).Notify(0, s.Notification(id, 1)))
		}
		if ue.Rank() == 0 {
			got(s.WaitSome(1, 1, gaspi.Block))
			must(s.Free())
		}
	}},
	{"a new clock with the old voltage", found, "", func(ue *rcce.UE) {
		if ue.Rank() == 0 {
			must(ue.WaitPower(got(ue.IsetPower(8))))
		} else if p := got(ue.Power()); p.Divider == 8 {
			assert(p.Level == 0)
		}
	}},
	{"a clock that is refused after another UE lowers the voltage", found, "", func(ue *rcce.UE) {
		got(ue.SetFrequencyDivider(8))
		if must(ue.World().Barrier()); ue.Rank() == 1 {
			_ = ue.WriteRegister(memmap.PowerController, memmap.VoltageCommand(0, 0.7)) // which is refused in the other order
			return
		}
		_, err := ue.SetFrequencyDivider(3)
		assert(err == nil)
	}},
	{"a write that is seen half done", noProof, "half done", onSegment(func(p *gaspi.Process, s gaspi.Segment) {
		if p.Rank() == 1 {
			must(errors.Join(p.Queue(0).Write(0, gaspi.Transfer{Local: s.At(0), Remote: s.At(0), Size: 16}), p.Queue(0).Wait()))
		} else {
			got(p.FetchAdd(0, s.At(0), 0))
		}
	})},
	{"a read of two words that are written one by one", noProof, "half done", onSegment(func(p *gaspi.Process, s gaspi.Segment) {
		if p.Rank() == 1 {
			must(errors.Join(p.Queue(0).Read(0, gaspi.Transfer{Local: s.At(0), Remote: s.At(0), Size: 16}), p.Queue(0).Wait()))
		} else {
			got(p.FetchAdd(0, s.At(0), 1))
			got(p.FetchAdd(0, s.At(8), 1))
		}
	})},
	{"a read beside a single write", proved, "", onSegment(func(p *gaspi.Process, s gaspi.Segment) {
		if p.Rank() == 1 {
			must(errors.Join(p.Queue(0).Read(0, gaspi.Transfer{Local: s.At(0), Remote: s.At(0), Size: 16}), p.Queue(0).Wait()))
		} else {
			got(p.FetchAdd(0, s.At(0), 1))
		}
	})},
	{"a probe beside a cancel", proved, "", func(ue *rcce.UE) {
		cancelled := []bool{false}
		if ue.Rank() == 1 {
			r := exchange(ue, 1)
			cancelled[0] = r.Cancel()
			must(rcce.SendTag(ue.World(), cancelled, 0, 0))
			assert(errors.Is(r.Wait(), rcce.ErrCancelled) == cancelled[0])
			return
		}
		got(ue.Probe(1))
		if got(rcce.RecvTag(ue.World(), cancelled, 1, 0)); !cancelled[0] {
			must(exchange(ue, 1).Wait())
		}
	}},
	{"a test for a message that is cancelled", proved, "", func(ue *rcce.UE) {
		cancelled := []bool{false}
		if ue.Rank() == 1 {
			first, second := exchange(ue, 1), exchange(ue, 1)
			must(first.Wait())
			cancelled[0] = second.Cancel()
			must(rcce.SendTag(ue.World(), cancelled, 0, 0))
			assert(errors.Is(second.Wait(), rcce.ErrCancelled) == cancelled[0])
			return
		}
		must(rcce.Recv(ue, []byte{0}, 1))
		received := got(rcce.RecvTest(ue, []byte{0}, 1))
		if got(rcce.RecvTag(ue.World(), cancelled, 1, 0)); !cancelled[0] && !received {
			must(exchange(ue, 1).Wait())
		}
		assert(!cancelled[0] || !received)
	}},
	{"a broadcast that does not block", proved, "", func(ue *rcce.UE) {
		value := []int{ue.Rank()}
		must(got(rcce.Ibcast(ue.World(), value, 1)).Wait())
		assert(value[0] == 1)
	}},
	{"a cancel of a matched request", found, "", func(ue *rcce.UE) {
		r := exchange(ue, 1)
		must(ue.World().Barrier())
		assert(!r.Cancel())
		must(r.Wait())
	}},
	{"the same, and the request is opened again", proved, "", func(ue *rcce.UE) {
		r := exchange(ue, 1)
		if must(ue.World().Barrier()); r.Cancel() {
			r = exchange(ue, 1)
		}
		must(r.Wait())
	}},
	{"a send that is cancelled after its receive", found, "staged already", func(ue *rcce.UE) {
		r, cancelled := exchange(ue, 1), []bool{false}
		if ue.Rank() == 0 {
			cancelled[0] = r.Cancel()
			must(rcce.SendTag(ue.World(), cancelled, 1, 0))
		} else if got(rcce.RecvTag(ue.World(), cancelled, 0, 0)); cancelled[0] {
			assert(r.Cancel())
		}
		assert(errors.Is(r.Wait(), rcce.ErrCancelled) == cancelled[0])
	}},
	{"a request that is left open", noProof, "half done", func(ue *rcce.UE) {
		r := exchange(ue, 20_000)
		if must(ue.World().Barrier()); ue.Rank() == 0 {
			must(r.Wait())
		}
	}},
	{"a send from the buffer of an open receive", noProof, "buffer of an open request", func(ue *rcce.UE) {
		data, other := []int{0}, 1-ue.Rank()
		r := got(rcce.Irecv(ue, data, other))
		must(errors.Join(rcce.Send(ue, data, other), r.Wait()))
	}},
	{"a read of that buffer", noProof, "while that is open", func(ue *rcce.UE) {
		data, other := []int{0}, 1-ue.Rank()
		r := got(rcce.Irecv(ue, data, other))
		before := data[0]
		must(errors.Join(rcce.Send(ue, []int{1}, other), r.Wait()))
		assert(before == 0)
	}},
	{"a look that finds one of two messages", noProof, "while that is open", func(ue *rcce.UE) {
		first, second, other := []int{0}, []int{0}, 1-ue.Rank()
		all := []*rcce.Request{
			got(rcce.Irecv(ue, first, other)), got(rcce.Irecv(ue, second, other)), got(rcce.Isend(ue, []int{1}, other)), got(rcce.Isend(ue, []int{2}, other)),
		}
		must(ue.World().Barrier())
		between := first[0] == 1 && second[0] == 0
		must(rcce.WaitAll(all...))
		assert(!between)
	}},
	{"a look that finds half a message", noProof, "while that is open", func(ue *rcce.UE) {
		data, other := make([]int, 5000), 1-ue.Rank()
		r := got(rcce.Irecv(ue, data, other))
		half := data[0] == 1 && data[4999] == 0
		must(errors.Join(rcce.Send(ue, slices.Repeat([]int{1}, 5000), other), r.Wait()))
		assert(!half)
	}},
	{"a wire that is polled once", found, "", func(ue *rcce.UE) {
		unit := got(scu.Init[int](ue, got(torus.New(ue, ue.World(), 2))))
		must(unit.Start(
			scu.Transfer[int]{Buf: make([]int, 2000), Dir: torus.TP, Mode: scu.Send, BlockLen: 2000},
			scu.Transfer[int]{Buf: make([]int, 2000), Dir: torus.TM, Mode: scu.Recv, BlockLen: 2000}))
		must(ue.World().Barrier())
		assert(got(unit.Poll(torus.TM)) == scu.Idle)
		must(errors.Join(unit.CompleteAll(), unit.Free()))
	}},

	{"a barrier's timeout", found, "timing out", onSegment(func(p *gaspi.Process, _ gaspi.Segment) { assert(p.World().Barrier(time.Hour) == nil) })},
	{"the timeout of the torus's barrier", found, "timing out", func(ue *rcce.UE) {
		unit := got(directput.Init(ue, got(torus.New(ue, ue.World(), 2))))
		must(unit.EnterBarrier())
		assert(got(unit.PollBarrier(time.Second)))
		must(unit.Free())
	}},
	{"a timeout that cannot expire", proved, "", onSegment(func(p *gaspi.Process, s gaspi.Segment) {
		must(errors.Join(p.Queue(0).Notify(1-p.Rank(), s.Notification(0, 1)), p.Queue(0).Wait(), p.World().Barrier(gaspi.Block)))
		got(s.WaitSome(0, 1, time.Millisecond))
	})},

	{"a race after so many steps that the schedule is large", proved, "", onSegment(func(p *gaspi.Process, s gaspi.Segment) {
		for range 40_000 * p.Rank() {
			got(p.FetchAdd(1, s.At(8), 1))
		}
		must(p.World().Barrier(gaspi.Block))
		got(p.FetchAdd(0, s.At(0), 1))
	})},
}

func TestScepticalPrograms(t *testing.T) { searchScenes(t, sceptical) }

func searchScenes(t *testing.T, scenes []scene) {
	for _, c := range scenes {
		t.Run(c.name, func(t *testing.T) {
			result, err := exhaust(t, rcce.Config{UEs: 2}, c.program)
			end, text := proved, fmt.Sprint(err)
			if strings.Contains(text, "the assertion fails") {
				end = found
			} else if err != nil {
				end = noProof
			}
			namesTheLine := errors.Is(err, rcce.ErrUnfinished) && result.Unseen && strings.Contains(text, "_test.go:")
			if end != c.end || !strings.Contains(text, c.says) || end == noProof && !namesTheLine {
				t.Fatalf("want end %d and %q, got after %d schedules: %v", c.end, c.says, result.Schedules, err)
			}
			if end == found {
				if _, err := exhaust(t, rcce.Config{UEs: 2, Schedule: result.Schedule}, c.program); !strings.Contains(fmt.Sprint(err), "the assertion fails") {
					t.Errorf("the replay of %q: %v", result.Schedule, err)
				}
			}
		})
	}
}

// Some of a search's runs leave the checker out, or have a long schedule. The chip's memory then has another size.
func TestACounterIsTheSameInEveryRun(t *testing.T) {
	_, err := exhaust(t, rcce.Config{UEs: 2, Check: true}, func(ue *rcce.UE) {
		r := exchange(ue, 100_000)
		got(ue.Counter(0).Add(1))
		until(func() bool { return got(ue.Counter(0).Load()) == 2 })
		must(r.Wait())
	})
	if err != nil {
		t.Error(err)
	}
}

func TestACancelledMessageIsNotLost(t *testing.T) {
	_, err := exhaust(t, rcce.Config{UEs: 2, Check: true}, func(ue *rcce.UE) {
		assert(got(rcce.IsendTag(ue.World(), []int{1}, 1-ue.Rank(), 1)).Cancel())
	})
	if err != nil {
		t.Error(err)
	}
}

func TestRoundsCountCalls(t *testing.T) {
	_, err := exhaust(t, rcce.Config{UEs: 2}, onSegment(func(p *gaspi.Process, s gaspi.Segment) {
		for round := range 3 {
			if p.Rank() == 0 { // each call has two steps of one kind
				must(p.Queue(0).Write(1, gaspi.Transfer{Local: s.At(0), Remote: s.At(0), Size: 8}, gaspi.Transfer{Local: s.At(0), Remote: s.At(8 * (round / 2)), Size: 8}))
			}
		}
		assert(p.Rank() == 0 || got(p.FetchAdd(1, s.At(8), 1)) != 0 || got(p.FetchAdd(1, s.At(8), 0)) != 0)
	}))
	if text := fmt.Sprint(err); !strings.Contains(text, "round 3)") {
		t.Error(text)
	}
}

func TestAnExitHidesNoFailure(t *testing.T) {
	p := plainPrograms(t)[0]
	replay(t, p.run(t, 2, "-exhaustive", "exit fails").Expect(t, 1, "-mode process -schedule"), "")
	p.run(t, 2, "-exhaustive", "exit passes").Expect(t, 4, "UE 0: it exits the process")
}

func TestTheUsualOrderIsThatOfAPlainRun(t *testing.T) {
	for late, usual := range map[string]bool{"0": false, "1": true} {
		r := plainPrograms(t)[0].run(t, 2, "-exhaustive", "second "+late).Expect(t, 1)
		if strings.Contains(r.Stderr, "usual order") != usual {
			t.Errorf("with UE %s late: %v", late, r)
		}
	}
}
