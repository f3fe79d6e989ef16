package instrument

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"go/version"

	"github.com/gorcce/gorcce/internal/hw/cpu"
)

// turn is what a range loop does each time round.
var turn = cpu.Mix{cpu.Integer: 1, cpu.Branch: 1}

func (r *rewriter) forStatement(s *ast.ForStmt) {
	outer := r.loop
	defer func() { r.loop = outer }()
	r.loop = r.survey(s, s.Init, s.Cond)
	r.anyStatement(s.Init)
	again := r.count(func() { r.operands(s.Cond); r.anyStatement(s.Post) })
	again.mix[cpu.Branch]++
	r.insert(s.Body.Lbrace+1, r.turnCharge(s.Pos(), again))
	r.statements(s.Body.List)
	if r.idles(s) {
		r.insert(s.Body.Rbrace, "; "+ue+".Idle()")
	}
}

func (r *rewriter) rangeStatement(s *ast.RangeStmt) {
	outer := r.loop
	defer func() { r.loop = outer }()
	for _, target := range []ast.Expr{s.Key, s.Value} {
		if target != nil {
			r.onlyCalls(target)
		}
	}
	again, start := &step{mix: turn}, ""
	switch t := r.underlying(s.X).(type) {
	case *types.Signature: // the body becomes a function, for the iterator to call
		r.operands(s.X)
		r.ownFrame(s.Body, s.Pos(), again, nil)
		return
	case *types.Slice:
		start = r.rangeOverSlice(s)
	case *types.Map:
		again.mix.Add(mapStep, 1)
		if r.rangeOverMap(s, again) {
			return
		}
	case *types.Array, *types.Pointer:
		if !named(s.Value) {
			r.onlyCalls(s.X) // Go does not evaluate it, unless it has calls
			break
		}
		again.mix[cpu.Load]++
		r.operands(s.X)
	case *types.Basic:
		if t.Info()&types.IsString != 0 {
			again.mix.Add(cpu.Mix{cpu.Load: 1, cpu.Integer: 1, cpu.Branch: 1}, 1)
		}
		r.operands(s.X)
	case *types.Chan:
		if again.mix.Add(channelOperation, 1); r.languageHas("go1.23") {
			r.channel(s.X, "Ticks")
		} else {
			r.operands(s.X)
		}
	default:
		r.operands(s.X)
	}
	r.loop = r.survey(s, nil, nil)
	if start == "" {
		start = r.turnCharge(s.Pos(), again)
	}
	r.insert(s.Body.Lbrace+1, start)
	r.statements(s.Body.List)
}

func (r *rewriter) languageHas(release string) bool {
	language := r.info.FileVersions[r.file]
	return language == "" || version.Compare(language, release) >= 0
}

func named(e ast.Expr) bool {
	name, is := e.(*ast.Ident)
	return e != nil && (!is || name.Name != "_")
}

// rangeOverSlice returns the statement that starts each turn, if that loads an element.
func (r *rewriter) rangeOverSlice(s *ast.RangeStmt) string {
	if !named(s.Value) {
		r.operands(s.X)
		return ""
	}
	cursor := r.function.variable("Cursor")
	site, number := r.newSite(s.Pos())
	site.mix, site.variable = turn, r.variable(s.X)
	site.mix[cpu.Load]++
	r.wrap(s.X, fmt.Sprintf("%s.Range(%s, %d, &%s, ", probe, ue, number, cursor), func() { r.operands(s.X) }, ")")
	return fmt.Sprintf("%s.Next(%d, &%s); ", ue, number, cursor)
}

// rangeOverMap gives the loop an order that repeats, where Go's would be random.
// It reports whether it has dealt with the body too.
func (r *rewriter) rangeOverMap(s *ast.RangeStmt, again *step) bool {
	header := r.source[r.offset(s.For):r.offset(s.Range)]
	ownVariables := r.languageHas("go1.22") // as each turn will have
	if !named(s.Key) && !named(s.Value) || !ownVariables || hasLineBreak(string(header)) ||
		!r.isRepeatable(s.Key) || s.Value != nil && !r.isRepeatable(s.Value) {
		r.operands(s.X)
		return false
	}
	entry, value := probe+"Entry", "_"
	if s.Value != nil {
		value = r.text(s.Value)
	}
	r.replace(s.Key.Pos(), s.Range, fmt.Sprintf("_, %s := ", entry))
	entries := fmt.Sprintf("%s.Entries(%s, ", probe, ue)
	if takesOne(s) {
		_, number := r.newSite(s.Pos())
		entries = fmt.Sprintf("%s.AnEntry(%s, %d, ", probe, ue, number)
	}
	r.wrap(s.X, entries, func() { r.operands(s.X) }, ")")
	r.loop = r.survey(s, nil, nil)
	r.insert(s.Body.Lbrace+1, fmt.Sprintf("if !%s.Fetch() { continue }; %s%s, %s %v %[1]s.Key, %[1]s.Value; {",
		entry, r.turnCharge(s.Pos(), again), r.text(s.Key), value, s.Tok))
	r.statements(s.Body.List)
	r.insert(s.Body.Rbrace, "}")
	return true
}

// takesOne reports whether a loop always leaves in its first turn. Sorting a whole
// map for that would make emptying it quadratic.
func takesOne(s *ast.RangeStmt) bool {
	leaves := false
	for n := range ast.Preorder(s.Body) {
		if branch, is := n.(*ast.BranchStmt); is && (branch.Tok == token.CONTINUE || branch.Tok == token.GOTO) {
			return false
		}
	}
	for _, statement := range s.Body.List {
		_, returns := statement.(*ast.ReturnStmt)
		branch, branches := statement.(*ast.BranchStmt)
		leaves = leaves || returns || branches && branch.Tok == token.BREAK
	}
	return leaves
}

// isHoisted reports whether a compiler would load a place before the loop, and keep
// it in a register. Only pointers and slices count, as those cannot be in shared memory.
func (r *rewriter) isHoisted(place ast.Expr) bool {
	switch r.underlying(place).(type) {
	case *types.Pointer, *types.Slice:
		return r.loop != nil && len(r.loop.changes) > 0 && !r.mentions(place, r.loop.changes) && !hasCalls(place)
	}
	return false
}

func hasCalls(e ast.Expr) bool {
	for n := range ast.Preorder(e) {
		if _, is := n.(*ast.CallExpr); is {
			return true
		}
	}
	return false
}
