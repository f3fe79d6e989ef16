package assembly

import "github.com/gorcce/gorcce/internal/hw/cpu"

// schedule corrects the mixes of a block's instructions for what a P54C does with
// neighbours, as Agner Fog's "How to optimize for the Pentium family" has it.
func schedule(block []*instruction) {
	var before instruction
	alone := false // before has left the second pipe free
	for i, in := range block {
		switch {
		case in.memory != "" && before.target != "%rsp" && mentions(before.target, in.memory):
			in.mix[cpu.Integer]++ // an address is needed a cycle early
			alone = in.simple
		case alone && in.simple && !mentions(before.target, in.operands...):
			in.mix, alone = cpu.Mix{}, false
		default:
			alone = in.simple
		}
		// The x87 starts an add or a multiply in every cycle, if it has its operands.
		if in.vectorSize() > 0 && in.target != "" && i+1 < len(block) && !mentions(in.target, block[i+1].operands...) {
			in.mix[cpu.FloatOverlap] = in.mix[cpu.FloatAdd] + in.mix[cpu.FloatMultiply]
			in.mix[cpu.FloatAdd], in.mix[cpu.FloatMultiply] = 0, 0
		}
		before = *in
	}
}
