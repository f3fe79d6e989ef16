package instrument

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gorcce/gorcce/internal/hw/cpu"
)

// The names that rewritten code adds to a program.
const (
	probe = "_rcce"   // the package of probes
	ue    = "_rcceUE" // in each function, the UE that runs it, or nil
)

// rewriter puts probes into one file. It only inserts text, and never a line
// break, so every line keeps its number.
type rewriter struct {
	fset    *token.FileSet
	pkg     *types.Package
	info    *types.Info
	file    *ast.File
	source  []byte
	library bool // the file is Go's own, and its work counts for the line that called it

	tests map[types.Object]bool // the package's functions that a loop polls

	edits     []*edit
	sites     []*site
	firstSite int // sites are numbered through the whole program

	function *function
	loop     *loop                    // the innermost in the function, or nil
	step     *step                    // that is being counted
	scope    *scope                   // of the operand that is being rewritten
	kept     map[*ast.CallExpr]string // while an operand is repeated: the results of its calls
}

// edit puts text in the place of the source from one position to another.
type edit struct {
	from, to token.Pos
	text     string
}

// site is a probe, as meter.Site describes it.
type site struct {
	pos      token.Pos
	mix      cpu.Mix
	manner   []string
	header   bool
	refers   bool
	variable string
}

// insert adds text after all that has been inserted at pos so far.
func (r *rewriter) insert(pos token.Pos, text string) *edit { return r.replace(pos, pos, text) }

func (r *rewriter) replace(from, to token.Pos, text string) *edit {
	e := &edit{from, to, text}
	r.edits = append(r.edits, e)
	return e
}

// wrap puts text around a node, and around the edits that inside makes to it.
func (r *rewriter) wrap(n ast.Node, before string, inside func(), after string) {
	r.insert(n.Pos(), before)
	inside()
	r.insert(n.End(), after)
}

// newSite returns a site, and the number that names it to a probe.
func (r *rewriter) newSite(pos token.Pos) (s *site, number int) {
	s = &site{pos: pos}
	r.sites, r.function.probed = append(r.sites, s), true
	return s, r.firstSite + len(r.sites) - 1
}

func (r *rewriter) offset(pos token.Pos) int { return int(pos - r.file.FileStart) }

func (r *rewriter) text(n ast.Node) string {
	return string(r.source[r.offset(n.Pos()):r.offset(n.End())])
}

// edited returns a part of the source, with the edits made.
func (r *rewriter) edited(from, to token.Pos) string {
	slices.SortStableFunc(r.edits, func(a, b *edit) int { return cmp.Compare(a.from, b.from) })
	var text strings.Builder
	for _, e := range r.edits {
		text.Write(r.source[r.offset(from):r.offset(max(from, e.from))])
		text.WriteString(e.text)
		from = max(from, e.to)
	}
	text.Write(r.source[r.offset(from):r.offset(to)])
	return text.String()
}

// rewrite returns the file with its probes. copies is where the instrumented
// copies of Go's own packages are imported from.
func (r *rewriter) rewrite(copies string) string {
	imports := r.insert(r.file.Name.End(), fmt.Sprintf("; import %s %q", probe, probePath))
	for _, declaration := range r.file.Decls {
		switch d := declaration.(type) {
		case *ast.FuncDecl:
			if d.Body != nil && !keepsItsStack(d) {
				r.functionBody(d.Body, r.loopAround(d))
			}
		case *ast.GenDecl: // initialised before any UE runs, but may hold functions
			ast.Inspect(d, func(n ast.Node) bool {
				literal, is := n.(*ast.FuncLit)
				if is {
					r.functionBody(literal.Body, nil)
				}
				return !is
			})
		}
	}
	if r.library {
		imports.text += r.adapt()
	}
	moreImports, uses := r.redirect(copies)
	imports.text += moreImports
	return r.edited(r.file.FileStart, r.file.FileEnd) + "\n" + uses + r.table()
}

// keepsItsStack reports whether a function has asked for limits that probes would break.
func keepsItsStack(f *ast.FuncDecl) bool {
	return f.Doc != nil && slices.ContainsFunc(f.Doc.List, func(c *ast.Comment) bool { return c.Text == "//go:nosplit" })
}

// table returns the code that describes the file's sites to the meter.
func (r *rewriter) table() string {
	var code strings.Builder
	fmt.Fprintf(&code, "func init() { %s.Register(%d, []%[1]s.Site{\n", probe, r.firstSite)
	for _, s := range r.sites {
		fmt.Fprintf(&code, "{Mix: %s.Mix{", probe)
		for class, count := range paired(s.mix) {
			if count != 0 {
				fmt.Fprintf(&code, "%d: %d,", class, count)
			}
		}
		code.WriteString("}")
		if at := r.fset.Position(s.pos); !r.library {
			fmt.Fprintf(&code, ", Line: %q", fmt.Sprintf("%s:%d", filepath.ToSlash(at.Filename), at.Line))
		}
		if s.header {
			code.WriteString(", Header: 0 == 0") // the program may have a true of its own
		}
		if s.refers {
			code.WriteString(", Refers: 0 == 0")
		}
		if s.variable != "" {
			fmt.Fprintf(&code, ", Variable: %q", s.variable)
		}
		if len(s.manner) > 0 {
			fmt.Fprintf(&code, ", Manner: %s.%s", probe, strings.Join(s.manner, "|"+probe+"."))
		}
		code.WriteString("},\n")
	}
	return code.String() + "})\n" + r.variables() + "}\n"
}

// variables returns the code that tells the meter where the file's package variables lie.
func (r *rewriter) variables() (code string) {
	for _, declaration := range r.file.Decls {
		d, is := declaration.(*ast.GenDecl)
		if !is || d.Tok != token.VAR {
			continue
		}
		for _, spec := range d.Specs {
			v := spec.(*ast.ValueSpec)
			for i, name := range v.Names {
				if name.Name == "_" {
					continue
				}
				code += fmt.Sprintf("%s.Variable(%q, &%[2]s)\n", probe, name.Name)
				if _, slice := r.underlying(name).(*types.Slice); slice && len(v.Values) == len(v.Names) {
					if _, literal := v.Values[i].(*ast.CompositeLit); literal {
						code += fmt.Sprintf("%s.Elements(%q, %[2]s)\n", probe, name.Name)
					}
				}
			}
		}
	}
	return code
}
