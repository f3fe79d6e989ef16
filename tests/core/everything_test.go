package core

import (
	"fmt"
	"slices"
	"testing"

	"github.com/gorcce/gorcce/chip"
	"github.com/gorcce/gorcce/rcce"
)

func TestEveryOperationOnEverySize(t *testing.T) {
	for _, n := range sizes() {
		// The algorithms are the same in both modes, and many processes are slow beside other tests.
		if n <= 9 || n%16 == 0 || n%15 == 2 {
			inBothModes(t, "everything", n)
		} else {
			run(t, rcce.Config{UEs: n}, everything)
		}
	}
}

func TestEveryOperationWithOtherSettings(t *testing.T) {
	for _, config := range []rcce.Config{
		{UEs: 1, Sim: true}, {UEs: 2, Sim: true}, {UEs: 17, Sim: true}, {UEs: 9, BitFlags: true},
		{UEs: 11, Bcast: "linear", Barrier: "rcce"}, {UEs: 11, Bcast: "binomial", Barrier: "6"}, {UEs: 19, Bcast: "pipelined"},
		{UEs: 11, Bcast: "scatter-allgather"}, {UEs: 9, Bcast: "flat", Sim: true},
		{UEs: 5, MPBSize: 1024}, {UEs: 3, MPBSize: 64 << 10}, {Cores: []chip.CoreID{47, 0, 13}},
	} {
		run(t, config, everything)
	}
	asProcesses(t, "everything", 5, "-sim")
	asProcesses(t, "everything", 5, "-mode", "goroutine")
}

// everything makes every kind of call, and compares each with a serial reference.
func everything(ue *rcce.UE) error {
	// In 4-byte elements: nothing, around a line, and around the transfer buffer.
	lengths := []int{0, 1, 8, 9, 1959, 1960, 1961, 4100}
	if n := ue.Size(); n > 19 && n < 48 { // these are slow, so they take turns
		lengths = []int{lengths[n%4], lengths[4+n/4%4]}
	}
	for _, length := range lengths {
		messages(ue, length)
		for _, root := range slices.Compact([]int{0, ue.Size() - 1}) {
			rooted(ue.World(), length, root)
		}
		rootless(ue.World(), length)
	}
	communicators(ue)
	goryCalls(ue)
	sharedMemory(ue)
	return nil
}

func messages(ue *rcce.UE, length int) {
	n, me := ue.Size(), ue.Rank()
	left, right := (me+n-1)%n, (me+1)%n
	out, want := pattern(me, length, 1), pattern(left, length, 1)
	in := slices.Clone(out)
	must(rcce.SendRecv(ue, in, right, in, left))
	same("SendRecv in place", in, want)
	if n == 1 {
		return
	}
	poll := func(ue *rcce.UE, buf []int32, source int) error {
		for !get(rcce.RecvTest(ue, buf, source)) {
			ue.Compute(20000)
		}
		return nil
	}
	type call func(*rcce.UE, []int32, int) error
	for i, pair := range [][2]call{{rcce.Send[int32], rcce.Recv[int32]}, {rcce.SendPipelined[int32], rcce.RecvPipelined[int32]}, {rcce.Send[int32], poll}} {
		clear(in)
		inRingOrder(me, func() error { return pair[0](ue, out, right) }, func() error { return pair[1](ue, in, left) })
		same(fmt.Sprint("ring ", i), in, want)
	}
}

func inRingOrder(rank int, send, recv func() error) {
	if rank%2 == 1 {
		send, recv = recv, send
	}
	must(send())
	must(recv())
}

// all returns every rank's pattern, one after the other.
func all(n, length, salt int) []int32 {
	var whole []int32
	for rank := range n {
		whole = append(whole, pattern(rank, length, salt)...)
	}
	return whole
}

// fold is the serial reference for a reduction over ranks 0 to n-1.
func fold(n, length, salt int, f func(a, b int32) int32) []int32 {
	acc := pattern(0, length, salt)
	for rank := 1; rank < n; rank++ {
		for i, v := range pattern(rank, length, salt) {
			acc[i] = f(acc[i], v)
		}
	}
	return acc
}

func add(a, b int32) int32 { return a + b }

// ordered is neither commutative nor associative.
func ordered(a, b int32) int32 { return 3*a - b }

func rooted(c *rcce.Comm, length, root int) {
	n, me := c.Size(), c.Rank()
	src, buf := pattern(me, length, 2), pattern(me, length, 2)
	must(rcce.Bcast(c, buf, root))
	same("Bcast", buf, pattern(root, length, 2))

	var sum, folded, whole []int32
	if me == root {
		sum, folded, whole = make([]int32, length), slices.Clone(src), make([]int32, n*length)
	}
	must(rcce.Reduce(c, sum, src, rcce.Sum, root))
	must(rcce.Gather(c, whole, src, root))
	if me == root {
		must(rcce.ReduceFunc(c, folded, folded, ordered, root))
		same("Reduce", sum, fold(n, length, 2, add))
		same("ReduceFunc in place", folded, fold(n, length, 2, ordered))
		same("Gather", whole, all(n, length, 2))
	} else {
		must(rcce.ReduceFunc(c, nil, src, ordered, root))
	}
	must(rcce.Scatter(c, buf, whole, root))
	same("Scatter", buf, src)
	same("src afterwards", src, pattern(me, length, 2))
}

func rootless(c *rcce.Comm, length int) {
	n, me := c.Size(), c.Rank()
	src, dst := pattern(me, length, 3), make([]int32, length)
	op := []rcce.Op{rcce.Sum, rcce.Prod, rcce.Min, rcce.Max}[(length+n)%4]
	must(rcce.Allreduce(c, dst, src, op))
	same("Allreduce "+op.String(), dst, fold(n, length, 3, map[rcce.Op]func(a, b int32) int32{
		rcce.Sum: add, rcce.Prod: func(a, b int32) int32 { return a * b },
		rcce.Min: func(a, b int32) int32 { return min(a, b) }, rcce.Max: func(a, b int32) int32 { return max(a, b) },
	}[op]))
	must(rcce.AllreduceFunc(c, dst, src, ordered))
	same("AllreduceFunc", dst, fold(n, length, 3, ordered))
	same("src afterwards", src, pattern(me, length, 3))
	must(rcce.Scan(c, src, src, rcce.Sum))
	same("Scan in place", src, fold(me+1, length, 3, add))

	// These move n parts, so their parts are shorter on many UEs.
	part := length
	if length > 9 && n > 4 {
		part = length/n + 1
	}
	whole := make([]int32, n*part)
	mine := whole[me*part:][:part]
	copy(mine, pattern(me, part, 4))
	must(rcce.Allgather(c, whole, mine))
	same("Allgather in place", whole, all(n, part, 4))

	whole = pattern(me, n*part, 5)
	must(rcce.ReduceScatter(c, dst[:part], whole, rcce.Sum))
	same("ReduceScatter", dst[:part], fold(n, n*part, 5, add)[me*part:][:part])
	must(rcce.Alltoall(c, whole, whole))
	for rank := range n {
		same("Alltoall in place", whole[rank*part:][:part], pattern(rank, n*part, 5)[me*part:][:part])
	}
}

func communicators(ue *rcce.UE) {
	n, me := ue.Size(), ue.Rank()
	thirds := get(ue.Split(func(rank int) int { return rank%3 - 1 }))
	equal("rank after RCCE's split", thirds.Rank(), me/3)
	equal("size after RCCE's split", thirds.Size(), (n-me%3+2)/3)
	reversed := get(thirds.Split(0, -me))
	equal("rank after MPI's split", reversed.Rank(), thirds.Size()-1-thirds.Rank())
	equal("world rank", reversed.WorldRank(reversed.Rank()), me)
	rooted(reversed, 9, reversed.Size()-1)
	rootless(reversed, 9)
	if buf := []int{me}; reversed.Rank() == 1 {
		must(rcce.SendTo(reversed, buf, 0))
	} else if reversed.Rank() == 0 && reversed.Size() > 1 {
		must(rcce.RecvFrom(reversed, buf, 1))
		equal("RecvFrom", buf[0], me-3)
	}
	must(reversed.Free())
	must(thirds.Free())
	odd := get(ue.World().Split(me%2-1, 0))
	equal("a negative color gives nil", odd == nil, me%2 == 0)
}

func goryCalls(ue *rcce.UE) {
	n, me := ue.Size(), ue.Rank()
	left, right := (me+n-1)%n, (me+1)%n
	g := rcce.Gory{Buffer: get(ue.MallocUpTo(200)), Ready: get(ue.AllocFlag()), Sent: get(ue.AllocFlag())}
	equal("MallocUpTo rounds up", g.Buffer.Size(), 224)
	in := make([]int32, 16)
	must(rcce.Get(ue, in, g.Buffer, 32, left))
	same("a new block", in, make([]int32, 16))
	equal("a new flag", get(ue.ReadFlag(g.Sent, left)), false)
	must(ue.World().Barrier())

	must(rcce.Put(ue, g.Buffer, 32, pattern(me, 16, 6), me))
	must(ue.Copy(rcce.Place{UE: right, Block: g.Buffer, Offset: 128}, rcce.Place{UE: me, Block: g.Buffer, Offset: 32}, 64))
	must(ue.PutByte(g.Buffer, 1, byte(me), right))
	must(ue.WriteFlag(g.Sent, true, right))
	must(ue.WaitFlag(g.Sent, true))
	equal("the flag's neighbour", get(ue.ReadFlag(g.Ready, me)), false)
	must(ue.WriteFlag(g.Sent, false, me))
	must(rcce.Get(ue, in, g.Buffer, 128, me))
	same("Put, Copy and Get", in, pattern(left, 16, 6))
	equal("GetByte", get(ue.GetByte(g.Buffer, 1, me)), byte(left))
	must(ue.World().Barrier())

	if in = make([]int32, 131); n > 1 {
		inRingOrder(me, func() error { return rcce.SendGory(ue, g, pattern(me, 131, 7), right) }, func() error {
			for !get(rcce.RecvTestGory(ue, g, in, left)) {
				ue.Compute(20000)
			}
			return nil
		})
		same("SendGory", in, pattern(left, 131, 7))
	}
	// Messages still work in what little is left.
	rest := get(ue.MallocUpTo(1 << 20))
	messages(ue, 2000)
	must(ue.Free(rest))
	must(ue.FreeFlag(g.Ready))
	must(ue.FreeFlag(g.Sent))
	must(ue.Free(g.Buffer))
}

func sharedMemory(ue *rcce.UE) {
	const each = 5
	total := get(rcce.Shmalloc[int](ue, 1))
	tickets := make([]int64, each)
	for i := range each {
		must(ue.Lock(ue.Size() - 1))
		before := total[0]
		must(ue.Shflush()) // lets the others run
		total[0] = before + 1
		must(ue.Unlock(ue.Size() - 1))
		tickets[i] = get(ue.Counter(95).Add(1))
	}
	everyones := make([]int64, each*ue.Size())
	must(rcce.Allgather(ue.World(), everyones, tickets))
	equal("increments under a lock", total[0], len(everyones))
	equal("the counter", get(ue.Counter(95).Load()), int64(len(everyones)))
	slices.Sort(everyones)
	equal("distinct tickets", len(slices.Compact(everyones)), each*ue.Size())
	must(rcce.Shfree(ue, total))
}
