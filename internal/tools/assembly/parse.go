package assembly

import (
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

// instruction is one of the compiler's, in AT&T's syntax: the target comes last.
type instruction struct {
	first, at int // the lines of text with its first prefix, and with itself
	source    source
	prefixes  string
	name      string
	operands  []string

	labels  []string // that can be jumped to, just before it
	gap     bool     // something that is not understood comes just before it
	written bool     // by the programmer, in an asm statement
	framed  bool     // %rbp leads to its function's variables
	effect
}

// source is a line of the program's source.
type source struct {
	file string
	line int
}

var (
	label = regexp.MustCompile(`^([^\s:"#;]+):`)
	// remark matches the labels that only debuggers and unwinders refer to.
	remark   = regexp.MustCompile(`^\.L(VL|B[BEI]|F[BE]|EH[BE]|tmp|func_begin|func_end)\d+$`)
	prefix   = regexp.MustCompile(`^(lock|rep|repn?[ez]|notrack|data16|rex64)\b[\s;]*`)
	operand  = regexp.MustCompile(`(?:[^,(]|\([^)]*\))+`)
	labelled = regexp.MustCompile(`^\s*([\w.]+:)`)
	quoted   = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)
	threaded = regexp.MustCompile(`(?i)@tls|__tls_get_addr`)
)

// parser reads a file of assembly.
type parser struct {
	lines   []string
	code    []*instruction
	defined map[string]bool // its labels

	files    map[string]string // by number
	families map[string]family // by name, since matching is slow
	next     instruction       // what is known of it so far
	opaque   bool              // in an asm statement that has done more than list instructions
}

func parse(text string) *parser {
	p := &parser{defined: map[string]bool{}, files: map[string]string{}, families: map[string]family{}}
	for line := range strings.SplitSeq(text, "\n") {
		if !p.next.written || strings.ContainsAny(line, `"'#/`) {
			p.read(line)
			continue
		}
		for statement := range strings.SplitSeq(line, ";") { // programmers put several on a line
			for part := range strings.SplitSeq(labelled.ReplaceAllString(statement, "$1\n"), "\n") {
				p.read(part)
			}
		}
	}
	return p
}

func (p *parser) read(line string) {
	p.lines = append(p.lines, line)
	text := strings.TrimSpace(line)
	switch name := label.FindStringSubmatch(text); {
	case text == "#APP" || strings.HasPrefix(text, "# Start of file scope"):
		p.next.written = true
	case text == "#NO_APP" || strings.HasPrefix(text, "# End of file scope"):
		p.next.written, p.next.gap, p.opaque = false, true, false
	case name != nil:
		if p.defined[name[1]] = true; !remark.MatchString(name[1]) {
			p.next.labels = append(p.next.labels, name[1])
		}
	case strings.HasPrefix(text, "."):
		p.directive(text)
	default:
		text, _, _ = strings.Cut(text, "#")
		p.statement(len(p.lines)-1, strings.TrimSpace(text))
	}
}

func (p *parser) directive(text string) {
	switch words := strings.Fields(text); {
	case words[0] == ".loc" && len(words) > 2:
		if line, _ := strconv.Atoi(words[2]); line > 0 {
			p.next.source = source{p.files[words[1]], line}
		}
	case words[0] == ".cfi_endproc":
		p.next.framed = false
	case words[0] == ".cfi_def_cfa_register" && len(words) > 1 && (words[1] == "6" || words[1] == "%rbp"):
		p.next.framed = true
	case strings.HasPrefix(words[0], ".cfi_"):
	case words[0] == ".file" && len(words) > 2:
		path := "" // of a folder, perhaps, and a name
		for _, q := range quoted.FindAllString(text, 2) {
			part, _ := strconv.Unquote(q)
			if filepath.IsAbs(part) {
				path = ""
			}
			path = filepath.Join(path, part)
		}
		if !filepath.IsAbs(path) {
			path, _ = filepath.Abs(path) // the compiler has run in this folder
		}
		p.files[words[1]] = path
	default:
		p.opaque, p.next.gap = p.next.written, true
	}
}

func (p *parser) statement(at int, text string) {
	if text == "" {
		return
	}
	if p.next.prefixes == "" {
		p.next.first = at
	}
	for found := prefix.FindString(text); found != ""; found = prefix.FindString(text) {
		p.next.prefixes, text = p.next.prefixes+found+" ", text[len(found):]
	}
	if text = strings.TrimRight(text, "; \t"); text == "" {
		return
	}
	in := p.next
	p.next.prefixes = ""
	in.at, in.name = at, strings.Fields(text)[0]
	// The linker rewrites the way to a thread's variables, and must find it whole.
	if p.opaque || in.name == "endbr64" || threaded.MatchString(text) {
		p.next.gap = true
		return
	}
	for _, o := range operand.FindAllString(text[len(in.name):], -1) {
		in.operands = append(in.operands, strings.TrimSpace(o))
	}
	if strings.ContainsAny(text, ";=\\/") { // several statements, or none
		in.name, in.operands = "?", nil
	}
	in.effect = p.effectOf(&in)
	p.code, p.next.labels, p.next.gap = append(p.code, &in), nil, false
}
