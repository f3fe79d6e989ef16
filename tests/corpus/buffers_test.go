package corpus

import (
	"errors"
	"testing"

	"github.com/gorcce/gorcce/rcce"
)

// Local concurrency: two operations on one buffer. All bytes are 0, so no content tells.

var buffers = class{config: rcce.Config{UEs: 2}, programs: []program{
	sendFromOpenReceive, receiveIntoOpenSend, windowsOverlapByOne, taggedIntoOpenSend, reduceFromOpenReceive,
	bcastIntoOpenSend, getIntoOpenSend,
}}

func sendFromOpenReceive(ue *rcce.UE, buggy bool) {
	in := line()
	r := got(rcce.Irecv(ue, in, 1-ue.Rank()))                       // <- buffer-overlap
	must(rcce.Send(ue, choose(ue, buggy, in, line()), 1-ue.Rank())) // <- buffer-overlap
	must(r.Wait())
	must(rcce.SendRecv(ue, in, 1-ue.Rank(), in, 1-ue.Rank()))
}

func receiveIntoOpenSend(ue *rcce.UE, buggy bool) {
	out := line()
	r := got(rcce.Isend(ue, out, 1-ue.Rank()))                       // <- buffer-overlap
	must(rcce.Recv(ue, choose(ue, buggy, out, line()), 1-ue.Rank())) // <- buffer-overlap
	must(r.Wait())
}

func windowsOverlapByOne(ue *rcce.UE, buggy bool) {
	in, out := line(), line()[:16]
	first := got(rcce.Irecv(ue, in[16:], 1-ue.Rank()))                               // <- buffer-overlap
	second := got(rcce.Irecv(ue, choose(ue, buggy, in[1:17], in[:16]), 1-ue.Rank())) // <- buffer-overlap: stays
	must(rcce.WaitAll(got(rcce.Isend(ue, out, 1-ue.Rank())), got(rcce.Isend(ue, out, 1-ue.Rank())), first, second))
}

func taggedIntoOpenSend(ue *rcce.UE, buggy bool) {
	out := line()
	r := got(rcce.IsendTag(ue.World(), out, 1-ue.Rank(), 7))                         // <- buffer-overlap
	got(rcce.RecvTag(ue.World(), choose(ue, buggy, out, line()), rcce.AnySource, 7)) // <- buffer-overlap
	must(r.Wait())
}

func reduceFromOpenReceive(ue *rcce.UE, buggy bool) {
	in := line()
	unused := choose(ue, true, in, line())                                            // only the root has a result
	r := got(rcce.Irecv(ue, in, 1-ue.Rank()))                                         // <- buffer-overlap
	must(rcce.Reduce(ue.World(), unused, choose(ue, buggy, in, line()), rcce.Sum, 0)) // <- buffer-overlap
	must(rcce.Send(ue, line(), 1-ue.Rank()))
	must(r.Wait())
}

func bcastIntoOpenSend(ue *rcce.UE, buggy bool) {
	out := line()
	r := got(rcce.Isend(ue, out, 1-ue.Rank())) // <- buffer-overlap
	if ue.Rank() == 1 && !buggy {
		out = line()
	}
	must(rcce.Bcast(ue.World(), out, 0)) // <- buffer-overlap
	must(rcce.Recv(ue, line(), 1-ue.Rank()))
	must(r.Wait())
}

func getIntoOpenSend(ue *rcce.UE, buggy bool) {
	box, out := got(ue.Malloc(32)), line()
	r := got(rcce.Isend(ue, out, 1-ue.Rank())) // <- buffer-overlap
	must(rcce.Put(ue, box, 0, out, ue.Rank()))
	must(rcce.Get(ue, choose(ue, buggy, out, line()), box, 0, ue.Rank())) // <- buffer-overlap
	must(rcce.Recv(ue, line(), 1-ue.Rank()))
	must(r.Wait())
}

// Parameter matching: the two ends of a message disagree in something other than its length.

var elements = class{config: rcce.Config{UEs: 2}, programs: []program{intAsFloat, laterRequestAsFloat, taggedAsFloat, otherCommunicator}}

func intAsFloat(ue *rcce.UE, buggy bool) {
	switch {
	case ue.Rank() == 0:
		must(rcce.Send(ue, []int{42}, 1)) // <- type-mismatch
	case buggy:
		must(rcce.Recv(ue, []float64{0}, 0)) // <- type-mismatch
	default:
		must(rcce.Recv(ue, line()[:8], 0))
	}
}

func laterRequestAsFloat(ue *rcce.UE, buggy bool) {
	if ue.Rank() == 0 {
		must(rcce.Send(ue, []float64{1}, 1))
		must(rcce.Send(ue, []int{2}, 1)) // <- type-mismatch
		must(rcce.Send(ue, []float64{3}, 1))
		return
	}
	requests := []*rcce.Request{got(rcce.Irecv(ue, []float64{0}, 0)), nil}
	if buggy {
		requests[1] = got(rcce.Irecv(ue, []float64{0}, 0)) // <- type-mismatch
	} else {
		requests[1] = got(rcce.Irecv(ue, []int{0}, 0))
	}
	must(rcce.Recv(ue, []float64{0}, 0))
	must(rcce.WaitAll(requests...))
}

func taggedAsFloat(ue *rcce.UE, buggy bool) {
	if ue.Rank() == 0 {
		first := got(rcce.IsendTag(ue.World(), []int32{1}, 1, 1)) // <- type-mismatch
		must(rcce.SendTag(ue.World(), []float32{2}, 1, 2))
		must(first.Wait())
		return
	}
	got(rcce.RecvTag(ue.World(), []float32{0}, 0, 2))
	if buggy {
		got(rcce.RecvTag(ue.World(), []float32{0, 0}, 0, 1)) // <- type-mismatch
	} else {
		got(rcce.RecvTag(ue.World(), []int32{0, 0}, 0, 1))
	}
}

func otherCommunicator(ue *rcce.UE, buggy bool) {
	twin := got(ue.Split(func(int) int { return 0 }))
	if ue.Rank() == 0 {
		must(rcce.SendTo(twin, line(), 1)) // <- communicator-mismatch
		must(rcce.SendTo(twin, line(), 1))
		return
	}
	must(rcce.RecvFrom(choose(ue, buggy, ue.World(), twin), line(), 0)) // <- communicator-mismatch
	must(rcce.Recv(ue, line(), 0))
}

// judge returns how the checker grades a message.
func judge[S, R any](t *testing.T, out []S, in []R) (severity string) {
	result, err := rcce.Run(t.Context(), rcce.Config{UEs: 2, Check: true}, func(ue *rcce.UE) error {
		if ue.Rank() == 0 {
			return rcce.Send(ue, out, 1)
		}
		return rcce.Recv(ue, in, 0)
	})
	if err != nil && !errors.Is(err, rcce.ErrFinding) {
		t.Fatal(err)
	}
	for _, f := range result.Findings {
		severity += string(f.Severity)
	}
	return severity
}

func TestTypesAreComparedByTheirNumbers(t *testing.T) {
	type (
		celsius float64
		point   struct{ X, Y float64 }
		record  struct {
			ID    int32
			Value [2]float64
		}
		swapped struct {
			Value [2]float64
			ID    int32
		}
	)
	for want, grades := range map[string][]string{
		"": {
			judge(t, []celsius{1}, []float64{0}), judge(t, []int{1}, []int64{0}), judge(t, []point{{}}, []float64{0, 0}),
			judge(t, []complex128{1}, []point{{}}), judge(t, [][1000]float32{{}}, make([]float32, 1000)),
			judge(t, make([]byte, 24), []record{{}}), judge(t, []record{{}}, [][24]byte{{}}),
		},
		"warning": {judge(t, []int{1}, []uint64{0})},
		"error":   {judge(t, []int32{1, 2}, []int64{0}), judge(t, []float32{1, 2}, []float64{0}), judge(t, []record{{}}, []swapped{{}})},
	} {
		for i, grade := range grades {
			if grade != want {
				t.Errorf("case %d is graded %q, want %q", i, grade, want)
			}
		}
	}
}
