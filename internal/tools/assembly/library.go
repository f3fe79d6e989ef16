package assembly

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/gorcce/gorcce/internal/hw/cpu"
)

// followed matches the functions whose work depends on their arguments. For each,
// c/instrument has one of the same name after followedPrefix, which notes that work.
var followed = regexp.MustCompile(`^(malloc|calloc|realloc|reallocarray|valloc|free|aligned_alloc|memalign|posix_memalign|strdup|mmap|mmap64|munmap|` +
	`getline|getdelim|__getdelim|` +
	`mem(cpy|move|set|cmp|chr)|__mem(cpy|move|set)_chk|bcmp|str(len|n?cmp|n?cpy|cat|chr)|stpcpy|qsort)$`)

const followedPrefix = "gorcce_seen_"

// link accounts for a file's dealings with the world outside it.
func (w *writer) link(p *parser) {
	for _, in := range p.code {
		// What these put on the stack is not followed, but is a change all the same.
		in.hidden = in.hidden || strings.HasPrefix(in.name, "push") || in.calls() && !slices.ContainsFunc(in.operands, yields)
		for i, operand := range in.operands {
			name := symbol(operand)
			switch {
			case p.defined[name]:
			case (in.leaves() || name == "free" || strings.Contains(operand, "@GOTPCREL")) && followed.MatchString(name):
				in.operands[i] = strings.Replace(operand, name, followedPrefix+name, 1)
				w.lines[in.at] = strings.Replace(w.lines[in.at], operand, in.operands[i], 1)
				in.hidden = true
			case in.leaves():
				in.mix.Add(libraryMix(name), 1)
				in.hidden, in.simple = in.hidden || !yields(operand) && !in.written, false
			}
		}
		// These operands mean an address only to the processor or the linker.
		if a := parseAddress(in.memory); strings.ContainsAny(in.memory, ":@{") || strings.Contains(a.index, "mm") {
			in.memory, in.hidden = "", in.hidden || in.access&cpu.Writes != 0
		}
	}
	for at, line := range w.lines {
		if strings.HasPrefix(line, "main:") && slices.ContainsFunc(p.code, isMain) {
			w.before[at+1] += fmt.Sprintf("\tleaq %smain(%%rip), %%r11\n\tjmp *gorcce_main@GOTPCREL(%%rip)\n%[1]smain:\n", labelPrefix)
		}
		if line == "\t.quad\tfree" && !p.defined["free"] {
			w.lines[at] = "\t.quad\t" + followedPrefix + "free"
		}
	}
	w.replaceNew(p)
}

func isMain(in *instruction) bool { return slices.Contains(in.labels, "main") }

func yields(operand string) bool { return symbol(operand) == "sched_yield" }

// replaceNew gives a C++ program our new and delete, unless it has its own. The C++
// library then uses them too, and builds all other forms on these four.
func (w *writer) replaceNew(p *parser) {
	uses := func(in *instruction) bool {
		return slices.ContainsFunc(in.operands, func(o string) bool { return strings.HasPrefix(symbol(o), "_Z") })
	}
	if !slices.ContainsFunc(p.code, uses) {
		return
	}
	for _, name := range []string{"_Znwm", "_ZdlPv", "_ZnwmSt11align_val_t", "_ZdlPvSt11align_val_t"} {
		if !p.defined[name] {
			w.after += fmt.Sprintf("\t.text\n\t.weak %s\n\t.type %[1]s, @function\n%[1]s:\tjmp *%s%[1]s@GOTPCREL(%%rip)\n", name, followedPrefix)
		}
	}
}

// fixed holds our estimates for other functions that programs call in their loops.
var fixed = []struct {
	names *regexp.Regexp
	mix   cpu.Mix
}{
	{regexp.MustCompile(`^(rand|random|rand_r|[delnmj]rand48)$`), cpu.Mix{cpu.Integer: 20, cpu.Multiply: 2}},
	{regexp.MustCompile(`^__mul[sdx]c3$`), cpu.Mix{cpu.FloatMultiply: 4, cpu.FloatAdd: 2}},
	{regexp.MustCompile(`^__div[sdx]c3$`), cpu.Mix{cpu.FloatDivide: 3, cpu.FloatMultiply: 3, cpu.FloatAdd: 3}},
	{regexp.MustCompile(`^__u?(div|mod)ti3$`), cpu.Mix{cpu.Divide: 4}},
	{regexp.MustCompile(`^__popcount[sd]i2$`), cpu.Mix{cpu.Integer: 12}},
	{regexp.MustCompile(`^_ZSt18_Rb_tree_(in|de)crement`), cpu.Mix{cpu.Load: 4, cpu.Branch: 4}},
	{regexp.MustCompile(`^_ZSt2[89]_Rb_tree_`), cpu.Mix{cpu.Load: 15, cpu.Store: 10, cpu.Branch: 10}}, // rebalancing
}

// libraryMix returns the work of a function that was not instrumented, if it is always the same.
func libraryMix(name string) cpu.Mix {
	plain := strings.TrimSuffix(strings.TrimPrefix(name, "__"), "_finite")
	for _, precision := range []string{"", "f", "l"} {
		if mix, known := cpu.Mathematics(strings.TrimSuffix(plain, precision)); known {
			return mix
		}
	}
	for _, f := range fixed {
		if f.names.MatchString(name) {
			return f.mix
		}
	}
	return cpu.Mix{}
}

// symbol returns the name that an operand starts with, as in *sin@GOTPCREL(%rip).
func symbol(operand string) string {
	name := strings.TrimLeft(operand, "*$")
	return name[:strings.IndexAny(name+"@", "@(")]
}
