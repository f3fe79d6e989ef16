package assembly

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

var register = regexp.MustCompile(`%\w+`)

// portion is some bytes of a general register.
type portion struct {
	of    string
	bytes int
}

var registers = sync.OnceValue(func() map[string]portion {
	all := map[string]portion{}
	add := func(names ...string) {
		for i, name := range names {
			all["%"+name] = portion{"%" + names[0], 8 >> i}
		}
	}
	for r := range strings.FieldsSeq("ax bx cx dx si di bp sp") {
		add("r"+r, "e"+r, r, strings.TrimSuffix(r, "x")+"l")
	}
	for _, r := range "abcd" {
		all["%"+string(r)+"h"] = portion{"%r" + string(r) + "x", 1}
	}
	for r := range strings.FieldsSeq("r8 r9 r10 r11 r12 r13 r14 r15") {
		add(r, r+"d", r+"w", r+"b")
	}
	return all
})

// location names an operand so that all portions of a register are one.
func location(operand string) string {
	if r, known := registers()[operand]; known {
		return r.of
	}
	return operand
}

// mentions reports whether some operands name a register.
func mentions(target string, operands ...string) bool {
	return slices.ContainsFunc(register.FindAllString(strings.Join(operands, ","), -1), func(r string) bool { return location(r) == target })
}

func (in *instruction) jumps() bool { return in.name[0] == 'j' || strings.HasPrefix(in.name, "loop") }

func (in *instruction) calls() bool { return strings.HasPrefix(in.name, "call") }

// leaves reports whether the instruction after it may not be the next to run.
func (in *instruction) leaves() bool {
	return in.jumps() || in.calls() || strings.HasPrefix(in.name, "ret")
}

// entered reports whether the one before it may not have been the last to run.
func (in *instruction) entered() bool { return in.labels != nil || in.gap }

// shareable reports whether it accesses memory that is neither the stack nor a global variable.
func (in *instruction) shareable() bool {
	if in.memory == "" {
		return false
	}
	base := parseAddress(in.memory).base
	return base != "%rsp" && base != "%rip" && (base != "%rbp" || !in.framed)
}

var unruly = regexp.MustCompile(`^(enter|x(lat|getbv|begin)|v?pcmp[ei]stri|cmpxchg(8|16)b)`)

// wild reports whether it may change any register, and so must be a step on its own.
func (in *instruction) wild() bool {
	return in.written || external.MatchString(in.name) || unruly.MatchString(in.name)
}

var (
	widens = regexp.MustCompile(`^(c[bwlq]t[wldqo]|i?div[bwlq]?|mul[bwlq]?|lahf)$`)
	swaps  = regexp.MustCompile(`^(xchg|xadd|cmpxchg|mulx)`)
)

// clobbers returns the registers that it may change besides its target.
func (in *instruction) clobbers() (all []string) {
	switch {
	case in.name == "cltq":
		return []string{"%rax"}
	case widens.MatchString(in.name), strings.HasPrefix(in.name, "imul") && len(in.operands) == 1:
		return []string{"%rax", "%rdx"}
	case strings.HasPrefix(in.name, "push"), strings.HasPrefix(in.name, "pop"), strings.HasPrefix(in.name, "leave"):
		return []string{"%rsp", "%rbp"}
	case swaps.MatchString(in.name):
		for _, o := range in.operands {
			all = append(all, location(o))
		}
		return append(all, "%rax")
	}
	return nil
}

// moves reports whether all that it does to its target is to add a constant.
func (in *instruction) moves() (target string, by int, constant bool) {
	sign := map[string]int{"addq": 1, "subq": -1, "incq": 1, "decq": -1}[in.name]
	if sign == 0 || len(in.operands) == 1 {
		return in.target, sign, sign != 0
	}
	number, immediate := strings.CutPrefix(in.operands[0], "$")
	by, err := strconv.Atoi(number)
	return in.target, sign * by, immediate && err == nil
}
