package assembly

import (
	"slices"
	"strings"

	"github.com/gorcce/gorcce/internal/hw/cpu"
)

// schedule corrects the mixes of a block's instructions for what a P54C does with
// neighbours, as Agner Fog's "How to optimize for the Pentium family" has it.
func schedule(block []*instruction) {
	pair(block)
	overlap(block)
}

// pair lets two simple instructions share a cycle.
func pair(block []*instruction) {
	before := new(instruction)
	alone := false // before has left the second pipe free
	for _, in := range block {
		switch {
		case in.memory != "" && before.target != "%rsp" && mentions(before.target, in.memory):
			in.mix[cpu.Integer]++ // an address is needed a cycle early
			alone = in.simple
		case alone && in.simple && !mentions(before.target, in.operands...):
			in.mix, alone = cpu.Mix{}, false
		default:
			alone = in.simple
		}
		before = in
	}
}

// result is a floating-point value: when it is ready at the earliest, and what it has waited for.
type result struct {
	ready int64
	by    *instruction
	from  *result
}

// overlap lets the x87 start an add or a multiply in every cycle. The host's compiler
// has not ordered them for that, but the chip's would have. So the block takes as long
// as to start them all, or as its longest chain of results, whichever is more.
func overlap(block []*instruction) {
	costs := cpu.P54C()
	results, longest := map[string]*result{}, new(result)
	var spent int64
	for _, in := range block {
		if in.vectorSize() == 0 {
			spent += costs.Of(in.mix)
			continue
		}
		r := &result{by: in, from: new(result)}
		for i, operand := range in.operands {
			if source := results[operand]; source != nil && source.ready > r.from.ready && !in.overwrites(i) {
				r.from = source
			}
		}
		if r.ready = r.from.ready + costs.Of(in.mix); r.ready > longest.ready {
			longest = r
		}
		results[in.target] = r
		spent += costs.Of(overlapped(in.mix))
	}
	var waited []*instruction
	for r := longest; r.by != nil; r = r.from {
		if wait := costs.Of(r.by.mix) - costs.Of(overlapped(r.by.mix)); spent+wait <= longest.ready {
			waited, spent = append(waited, r.by), spent+wait
		}
	}
	for _, in := range block {
		if in.vectorSize() > 0 && !slices.Contains(waited, in) {
			in.mix = overlapped(in.mix)
		}
	}
	if spent < longest.ready {
		longest.by.mix[cpu.FloatOverlap] += int32(longest.ready - spent)
	}
}

func overlapped(m cpu.Mix) cpu.Mix {
	m[cpu.FloatOverlap], m[cpu.FloatAdd], m[cpu.FloatMultiply] = m[cpu.FloatAdd]+m[cpu.FloatMultiply], 0, 0
	return m
}

// overwrites reports whether an instruction takes no notice of what an operand has held.
func (in *instruction) overwrites(operand int) bool {
	last := len(in.operands) - 1
	fused := strings.HasPrefix(in.name, "vf")
	return in.zeroes() || operand == last && (in.copies || last >= 2 && in.name[0] == 'v' && !fused)
}

func (in *instruction) zeroes() bool {
	return strings.Contains(in.name, "xor") && len(in.operands) >= 2 && in.operands[0] == in.operands[1]
}
