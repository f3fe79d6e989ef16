// Gaspirecover finishes a job although one of its UEs is killed. The last UE is a
// spare: the survivors hand it the dead UE's share, and form a new group with it.
//
//	rccerun -nue 4 -keep-going ./examples/gaspirecover -kill 1
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"

	"github.com/gorcce/gorcce/gaspi"
	"github.com/gorcce/gorcce/rcce"
)

const steps, fatalStep = 10, 5

// The spare is called by a notification, whose value says why.
const (
	jobDone  = 1
	takeOver = 2 // plus the dead UE's rank
)

func main() {
	victim := flag.Int("kill", -1, "the rank that is killed half way; it needs a process of its own")
	flag.Parse()
	rcce.Main(func(ue *rcce.UE) error { return app(ue, *victim) })
}

// job is one UE's view of the work. Every worker holds all of the state, so
// whichever survives can pass it on.
type job struct {
	p       *gaspi.Process
	segment gaspi.Segment
	state   []int64 // in the segment: the step, and then a number for each share
	group   gaspi.Group
	share   int
	spare   int
}

func app(ue *rcce.UE, victim int) error {
	if ue.Size() < 3 {
		return errors.New("two workers and a spare need at least 3 UEs")
	}
	p, err := gaspi.Init(ue)
	if err != nil {
		return err
	}
	j := &job{p: p, share: p.Rank(), spare: p.Size() - 1}
	if j.segment, err = p.CreateSegment(0, 8*p.Size(), p.World(), gaspi.Block); err != nil {
		return err
	}
	if j.state, err = gaspi.Slice[int64](j.segment); err != nil {
		return err
	}
	absent := j.spare
	if p.Rank() == j.spare {
		_, why, err := j.segment.Take(0, 1, gaspi.Block)
		if err != nil || why == jobDone {
			return err
		}
		j.share = int(why - takeOver)
		absent = j.share
	}
	if err := j.regroup(absent); err != nil {
		return err
	}
	for j.state[0] < steps {
		if j.state[0] == fatalStep && p.Rank() == victim {
			return die()
		}
		err := j.step()
		if errors.Is(err, rcce.ErrPeerDied) {
			err = j.recover()
		}
		if err != nil {
			return err
		}
	}
	return j.conclude()
}

// regroup forms the group of all UEs but one.
func (j *job) regroup(absent int) (err error) {
	var ranks []int
	for rank := range j.p.Size() {
		if rank != absent {
			ranks = append(ranks, rank)
		}
	}
	if j.group, err = j.p.NewGroup(ranks...); err != nil {
		return err
	}
	return j.group.Commit(gaspi.Block)
}

// step changes the state only if it succeeds, so it can be done again.
func (j *job) step() error {
	next := make([]int64, len(j.state)-1)
	next[j.share] = work(j.state[1:], j.share)
	if err := gaspi.Allreduce(j.group, next, next, rcce.Sum, gaspi.Block); err != nil {
		return err
	}
	j.state[0]++
	copy(j.state[1:], next)
	return nil
}

func work(shares []int64, share int) int64 {
	return (31*shares[share] + shares[(share+1)%len(shares)] + int64(share) + 1) % 1000003
}

func (j *job) recover() error {
	dead := j.p.Failed()
	ranks, err := j.group.Ranks()
	if err != nil || len(dead) != 1 {
		return errors.Join(err, fmt.Errorf("UEs %v are dead, and there is one spare", dead))
	}
	if survivors := slices.DeleteFunc(ranks, func(rank int) bool { return rank == dead[0] }); j.p.Rank() == survivors[0] {
		fmt.Printf("UE %d is dead at step %d; UE %d takes over\n", dead[0], j.state[0], j.spare)
		queue, all := j.p.Queue(0), gaspi.Transfer{Local: j.segment.At(0), Remote: j.segment.At(0), Size: 8 * len(j.state)}
		if err := errors.Join(queue.WriteNotify(j.spare, j.segment.Notification(0, takeOver+uint32(dead[0])), all), queue.Wait()); err != nil {
			return err
		}
	}
	if err := j.group.Free(); err != nil {
		return err
	}
	return j.regroup(dead[0])
}

// conclude checks the result against a serial run, and dismisses an unused spare.
func (j *job) conclude() error {
	want := make([]int64, len(j.state)-1)
	for range steps {
		now := slices.Clone(want)
		for share := range want {
			want[share] = work(now, share)
		}
	}
	if !slices.Equal(j.state[1:], want) {
		return fmt.Errorf("the result is %v, not %v", j.state[1:], want)
	}
	if j.share != 0 {
		return nil
	}
	fmt.Printf("%d steps: verified\n", steps)
	return j.p.Queue(0).Notify(j.spare, j.segment.Notification(0, jobDone))
}

// die ends this UE's process as a failing core would: without a word.
func die() error {
	self, err := os.FindProcess(os.Getpid())
	if err != nil {
		return err
	}
	return self.Kill()
}
