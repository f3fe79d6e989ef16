package instrument

import (
	"go/ast"
	"go/token"
	"go/types"
	"strings"
)

// A loop that waits for another UE may succeed at its first look, and then nothing
// in the run tells it from a read that races. So it is recognised in the source.

// loop is what tells a for statement that waits from one that works.
type loop struct {
	condition ast.Expr
	changes   map[types.Object]bool // the variables that it assigns to
	counts    map[types.Object]bool // those of them that it steps, as in i++
	works     bool                  // it writes to memory, or has another loop inside
}

func (r *rewriter) survey(s, init ast.Stmt, condition ast.Expr) *loop {
	l := &loop{condition: condition, changes: map[types.Object]bool{}, counts: map[types.Object]bool{}}
	assigns := func(counts bool, targets ...ast.Expr) {
		for _, target := range targets {
			name, is := ast.Unparen(target).(*ast.Ident)
			if l.works = l.works || !is; is {
				v := r.info.ObjectOf(name)
				l.changes[v], l.counts[v] = true, l.counts[v] || counts
			}
		}
	}
	ast.Inspect(s, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.AssignStmt:
			if ast.Stmt(n) != init {
				assigns(n.Tok != token.ASSIGN && n.Tok != token.DEFINE, n.Lhs...)
			}
		case *ast.IncDecStmt:
			assigns(true, n.X)
		case *ast.ValueSpec:
			for _, name := range n.Names {
				assigns(false, name)
			}
		case *ast.RangeStmt:
			assigns(true, n.Key, n.Value)
			l.works = true
		case *ast.ForStmt:
			l.works = l.works || n != ast.Node(s)
		}
		return true
	})
	return l
}

// spins reports whether the loop around a load repeats it until another UE has
// changed what it reads. The checker takes such a load for a wait on a flag.
func (r *rewriter) spins(place ast.Expr) bool {
	l := r.loop
	if l == nil || r.mentions(place, l.changes) {
		return false
	}
	if !within(place, l.condition) {
		return !l.works && !r.mentions(l.condition, l.counts)
	}
	// In i < shared[0] the load is a bound. In shared[0] == 0 && i < limit it is not.
	bound := false
	ast.Inspect(l.condition, func(n ast.Node) bool {
		if b, is := n.(*ast.BinaryExpr); is && !isLogical(b) && within(place, b) {
			bound = bound || r.mentions(b, l.counts)
		}
		return true
	})
	return !bound
}

func within(inner, outer ast.Expr) bool {
	return outer != nil && outer.Pos() <= inner.Pos() && inner.End() <= outer.End()
}

func (r *rewriter) mentions(e ast.Expr, variables map[types.Object]bool) (found bool) {
	if e == nil {
		return false
	}
	for n := range ast.Preorder(e) {
		if name, is := n.(*ast.Ident); is && variables[r.info.Uses[name]] {
			return true
		}
	}
	return false
}

// idles reports whether a loop's next turn is bound to be like this one, unless
// another UE changes what it reads.
func (r *rewriter) idles(s *ast.ForStmt) bool {
	idle := !r.loop.works && s.Post == nil
	for v := range r.loop.changes {
		idle = idle && (v == nil || s.Body.Pos() < v.Pos() && v.Pos() < s.Body.End())
	}
	for n := range ast.Preorder(s) {
		switch n := n.(type) {
		case *ast.CallExpr:
			path, name := r.calleeName(n)
			idle = idle && (r.isPure(n) || path == "runtime" && name == "Gosched" || path == "sync/atomic" && strings.HasPrefix(name, "Load"))
		case *ast.FuncLit:
			idle = false
		case ast.Expr:
			_, channel := r.underlying(n).(*types.Chan)
			idle = idle && !channel
		}
	}
	return idle
}

// findTests adds to r.tests the functions that the file's loops ask until they say
// yes, as in: for !m.isFull() {}
func (r *rewriter) findTests() {
	for n := range ast.Preorder(r.file) {
		s, is := n.(*ast.ForStmt)
		if !is {
			continue
		}
		r.loop = r.survey(s, s.Init, s.Cond)
		for n := range ast.Preorder(s) {
			if call, is := n.(*ast.CallExpr); is && types.Identical(r.info.TypeOf(call), types.Typ[types.Bool]) && r.spins(call) {
				if f, is := r.callee(call).(*types.Func); is {
					r.tests[f.Origin()] = true
				}
			}
		}
	}
	r.loop = nil
}

// loopAround returns a loop for all of a function's loads to be in, if it is such a test and nothing more.
func (r *rewriter) loopAround(f *ast.FuncDecl) *loop {
	if r.tests[r.info.Defs[f.Name]] && len(f.Body.List) == 1 && isSimple(f.Body.List[0]) {
		return new(loop)
	}
	return nil
}
