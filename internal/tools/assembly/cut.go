package assembly

import (
	"iter"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gorcce/gorcce/internal/lib/step"
)

// blocks yields the runs of instructions that are entered only at their first, and
// left only at their last.
func blocks(code []*instruction) iter.Seq[[]*instruction] {
	return func(yield func([]*instruction) bool) {
		start := 0
		for i, in := range code {
			if i+1 < len(code) && !in.leaves() && !code[i+1].entered() {
				continue
			}
			if !yield(code[start : i+1]) {
				return
			}
			start = i + 1
		}
	}
}

// longestStep keeps a step's parts within what a Header can count.
const longestStep = 1000

// draft is a step in the making.
type draft struct {
	code   []*instruction
	values []address
	places map[*instruction]place // of its accesses

	// What the code so far has done to the registers.
	moved map[string]int
	lost  map[string]bool
}

// place is where an access is, as a step.Part says it.
type place struct{ value, distance int }

// cut divides a block into as few steps as it can.
func cut(block []*instruction) (steps []*draft) {
	var d *draft
	for i, in := range block {
		if i == 0 || block[i-1].wild() || in.wild() || len(d.code) == longestStep || !d.locate(in) {
			d = &draft{places: map[*instruction]place{}, moved: map[string]int{}, lost: map[string]bool{}}
			steps = append(steps, d)
			d.locate(in)
		}
		d.add(in)
	}
	return steps
}

// locate finds an instruction's access from the registers at the step's start, if it can.
func (d *draft) locate(in *instruction) bool {
	if in.memory == "" {
		return true
	}
	a := parseAddress(in.memory)
	if a.base == "%rip" {
		d.places[in] = place{value: step.Global}
		return true
	}
	if d.lost[location(a.base)] || d.lost[location(a.index)] {
		return false
	}
	a.number += d.moved[location(a.base)] + d.moved[location(a.index)]*a.scale
	i := slices.IndexFunc(d.values, a.near)
	if i < 0 {
		if len(d.values) == step.MaxValues || len(d.code) > 0 && !small(a.number) {
			return false
		}
		i, d.values = len(d.values), append(d.values, a)
	}
	d.places[in] = place{i, a.number - d.values[i].number}
	return true
}

func small(n int) bool { return max(n, -n) < math.MaxInt32/4 }

func (d *draft) add(in *instruction) {
	d.code = append(d.code, in)
	if register, by, constant := in.moves(); constant {
		d.moved[register] += by
	} else {
		d.lost[in.target] = in.target != ""
	}
	for _, register := range in.clobbers() {
		d.lost[register] = true
	}
}

// address is an operand in memory: symbol+number(base,index,scale).
type address struct {
	symbol, base, index string
	number, scale       int
}

var addressParts = regexp.MustCompile(`^(.*?)(?:\(\s*(%\w+)?\s*(?:,\s*(%\w+)\s*(?:,\s*(\d)\s*)?)?\))?$`)

func parseAddress(operand string) address {
	m := addressParts.FindStringSubmatch(operand)
	a := address{symbol: m[1], base: m[2], index: m[3], scale: 1}
	if m[4] != "" {
		a.scale = int(m[4][0] - '0')
	}
	if number, err := strconv.ParseInt(m[1], 0, 32); err == nil {
		a.symbol, a.number = "", int(number)
	}
	return a
}

// near reports whether two addresses are a known distance apart.
func (a address) near(b address) bool {
	distance := a.number - b.number
	a.number = b.number
	return a == b && small(distance)
}

func (a address) String() string {
	text := strings.TrimPrefix(a.symbol+"+"+strconv.Itoa(a.number), "+")
	switch {
	case a.index != "":
		return text + "(" + a.base + "," + a.index + "," + strconv.Itoa(a.scale) + ")"
	case a.base != "":
		return text + "(" + a.base + ")"
	}
	return text
}
