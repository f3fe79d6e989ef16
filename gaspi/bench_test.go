package gaspi_test

import (
	"fmt"
	"strconv"
	"testing"

	"github.com/gorcce/gorcce/gaspi"
	"github.com/gorcce/gorcce/internal/testkit"
	"github.com/gorcce/gorcce/rcce"
)

// BenchmarkPingPong times the round trip of 8 bytes, as notified writes and as
// RCCE messages. The aim is a gaspi/rcce of 1 or less.
func BenchmarkPingPong(b *testing.B) {
	run(b, rcce.Config{UEs: 2}, gaspi.Config{}, func(r *rig) {
		roundTrip := func(send, receive func()) func() {
			if r.me == 0 {
				return func() { send(); receive() }
			}
			return func() { receive(); send() }
		}
		word, message := r.span(0, 16, 1), []int64{0}
		ours, theirs := testkit.Alternate(b.N, 200,
			roundTrip(
				func() { ok(r.q.WriteNotify(r.right, r.note(0), word)); ok(r.q.Wait()) },
				func() { r.take(0); r.words[0] = r.words[16] + 1 }),
			roundTrip(
				func() { ok(rcce.Send(r.ue, message, r.right)) },
				func() { ok(rcce.Recv(r.ue, message, r.right)); message[0]++ }))
		if r.me == 0 {
			equal([]int64{r.words[0], message[0]}, []int64{2 * int64(b.N), 2 * int64(b.N)})
			b.ReportMetric(ours, "ns/op")
			b.ReportMetric(theirs, "rcce-ns/op")
			b.ReportMetric(ours/theirs, "gaspi/rcce")
		}
	})
}

// BenchmarkWrite times a write of 1 MiB to another UE, and a plain copy of as much.
// The aim is 80% or more of the copy's speed.
func BenchmarkWrite(b *testing.B) {
	const size = 1 << 20
	fill := func(mem []byte) []byte {
		for i := range mem {
			mem[i] = byte(i)
		}
		return mem
	}
	run(b, rcce.Config{UEs: 2}, gaspi.Config{}, func(r *rig) {
		s := must(r.CreateSegment(1, size, r.World(), block))
		fill(must(gaspi.Slice[byte](s)))
		if r.barrier(); r.me != 0 {
			return
		}
		all := gaspi.Transfer{Local: s.At(0), Remote: s.At(0), Size: size}
		dst, src := fill(make([]byte, size)), fill(make([]byte, size))
		ours, theirs := testkit.Alternate(b.N, 10, func() { ok(r.q.Write(1, all)); ok(r.q.Wait()) }, func() { copy(dst, src) })
		b.ReportMetric(ours, "ns/op")
		b.ReportMetric(theirs, "copy-ns/op")
		b.ReportMetric(100*theirs/ours, "%-of-copy-speed")
	})
}

func BenchmarkBarrier(b *testing.B) {
	for _, ues := range []int{2, 48} {
		b.Run(fmt.Sprint(ues), func(b *testing.B) {
			run(b, rcce.Config{UEs: ues}, gaspi.Config{}, func(r *rig) {
				for range b.N {
					r.barrier()
				}
			})
		})
	}
}

// BenchmarkTakeAll shows that ten times the notifications take about ten times as long.
func BenchmarkTakeAll(b *testing.B) {
	for _, n := range []int{6000, 60000} {
		b.Run(strconv.Itoa(n), func(b *testing.B) {
			run(b, rcce.Config{UEs: 1}, gaspi.Config{}, func(r *rig) {
				for b.Loop() {
					for id := range n {
						ok(r.q.Notify(0, r.note(id)))
						ok(r.q.Wait())
					}
					for range n {
						ok(third(r.s.Take(0, n, block)))
					}
				}
			})
		})
	}
}
