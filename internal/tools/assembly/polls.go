package assembly

import (
	"slices"
	"strings"

	"github.com/gorcce/gorcce/internal/hw/cpu"
)

// The checker must know a wait for a hand-made flag from a racy read, even if the
// wait ends at its first look. It is a load in a short loop that decides whether the
// loop goes on, and would decide the same for ever if memory did not change.
const shortLoop = 48 // instructions

func markPolls(code []*instruction) {
	starts, polling := map[string]int{}, map[source]bool{}
	for end, in := range code {
		for _, name := range in.labels {
			starts[name] = end
		}
		if !in.jumps() || len(in.operands) != 1 {
			continue
		}
		if start, back := starts[in.operands[0]]; back && end-start < shortLoop {
			for _, poll := range pollsIn(code[start : end+1]) {
				poll.access |= cpu.Polls
				polling[poll.source] = poll.source.line > 0
			}
		}
	}
	// Compilers put a copy of the first look ahead of the loop, so go by the line too.
	for _, in := range code {
		if in.access == cpu.Reads && polling[in.source] {
			in.access |= cpu.Polls
		}
	}
}

// origin is what the value in a register, a variable or the flags comes from.
type origin struct {
	loads  []*instruction // through pointers
	varies bool           // it depends on the loop's turn before
}

func pollsIn(loop []*instruction) (polls []*instruction) {
	const flags = "flags"
	origins, inner := map[string]origin{}, map[string]bool{}
	for i, in := range loop {
		if strings.HasPrefix(in.name, "ret") {
			return nil
		}
		origins[in.target] = origin{varies: in.target != ""}
		for _, name := range in.labels {
			inner[name] = i > 0
		}
	}
	for _, in := range loop {
		from := in.origin(origins)
		if in.jumps() || strings.HasPrefix(in.name, "set") || strings.HasPrefix(in.name, "cmov") {
			from = from.with(origins[flags])
		}
		switch {
		case in.calls(): // as in while (!flag_of(ue)[0]): it is taken to go by its first arguments alone
			origins["%rax"], origins["%xmm0"] = origins[location("%rdi")].with(origins[location("%rsi")]), origin{varies: true}
		case in.jumps() && !strings.HasPrefix(in.name, "jmp") && !from.varies && !inner[in.operands[0]]:
			polls = append(polls, from.loads...)
		case in.target != "":
			origins[in.target] = from
		}
		if !in.copies && !in.jumps() {
			origins[flags] = from
		}
	}
	return polls
}

// origin returns what an instruction's operands come from.
func (in *instruction) origin(origins map[string]origin) (o origin) {
	sources := in.operands
	switch {
	case in.zeroes():
		return o
	case in.copies && in.target != "":
		sources = sources[:len(sources)-1]
	}
	for _, name := range register.FindAllString(strings.Join(sources, ","), -1) {
		o = o.with(origins[location(name)])
	}
	if in.access&cpu.Reads != 0 {
		o = o.with(origins[in.memory])
		if in.shareable() && in.access&cpu.Writes == 0 {
			o.loads = []*instruction{in}
		}
	}
	return o
}

func (o origin) with(other origin) origin {
	const most = 4 // or a chain of doublings would double them too
	loads := slices.Concat(o.loads, other.loads)
	return origin{loads[:min(len(loads), most)], o.varies || other.varies}
}
