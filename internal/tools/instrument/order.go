package instrument

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"strings"
)

// Go makes the calls of a statement first, and then reads its other operands, and
// programs rely on that:
//
//	t.nodes[i].left = t.add()    // add may move t.nodes
//
// A probe around t.nodes would be a call too, and would come before add. So an
// operand that precedes a call is left as it is. A copy of it, with the probes,
// is set aside, and evaluated after the call. If the copy panics, nobody hears.
//
// A store's probe is set aside as well, so that it follows the statement's loads.

// scope is operands that are evaluated together: a statement's, or a call's.
type scope struct {
	last   ast.Expr // the last that has an effect, or nil
	asides []string

	assignment *ast.AssignStmt // if it can take one more pair, for the asides
	blank      *edit           // where the left side of that pair goes
}

func (s *scope) precedesCall(e ast.Expr) bool { return s.last != nil && e.End() <= s.last.Pos() }

// inScope calls visit to rewrite some operands that are evaluated together.
func (r *rewriter) inScope(visit func(), operands ...ast.Expr) {
	outer := r.scope
	r.scope = &scope{last: r.lastEffect(operands...)}
	visit()
	r.scope = outer
}

func (r *rewriter) operands(all ...ast.Expr) {
	r.inScope(func() {
		for _, e := range all {
			r.expr(e)
		}
	}, all...)
}

// effects visits the outermost parts of n that Go evaluates in order, and that may
// change memory, and also its function literals.
func (r *rewriter) effects(n ast.Node, visit func(ast.Expr)) {
	ast.Inspect(n, func(n ast.Node) bool {
		e, is := n.(ast.Expr)
		if !is || r.isStatic(e) {
			return !is
		}
		found := false
		switch e := e.(type) {
		case *ast.FuncLit:
			found = true
		case *ast.CallExpr:
			found = !r.isPure(e) && r.kept[e] == ""
		case *ast.UnaryExpr:
			found = e.Op == token.ARROW
		case *ast.BinaryExpr:
			if isLogical(e) {
				if r.lastEffect(e.Y) != nil || r.lastEffect(e.X) != nil {
					visit(e)
				}
				return false
			}
		}
		if found {
			visit(e)
		}
		call, _ := e.(*ast.CallExpr)
		return !found && r.kept[call] == ""
	})
}

func (r *rewriter) lastEffect(operands ...ast.Expr) (last ast.Expr) {
	for _, operand := range operands {
		if operand == nil {
			continue
		}
		r.effects(operand, func(e ast.Expr) {
			if _, literal := e.(*ast.FuncLit); !literal {
				last = e
			}
		})
	}
	return last
}

// onlyCalls rewrites the calls and functions in n, and leaves the rest unseen.
func (r *rewriter) onlyCalls(n ast.Node) {
	r.effects(n, func(e ast.Expr) { r.operands(e) })
}

// aside arranges for a copy of an operand to be probed later. Its calls are made
// once: the copy gets their results. If that cannot be, it counts as a hit in L1.
func (r *rewriter) aside(e ast.Expr, u use) {
	var calls []*ast.CallExpr
	possible := !hasLineBreak(r.text(e)) && (r.scope.assignment != nil || r.holder(r.scope.last) != "")
	r.effects(e, func(effect ast.Expr) {
		call, is := effect.(*ast.CallExpr)
		possible = possible && is && types.Identical(r.info.TypeOf(call), types.Typ[types.Int])
		calls = append(calls, call)
	})
	if !possible {
		r.step.mix.Add(u.mix, 1)
		r.onlyCalls(e)
		return
	}
	kept := map[*ast.CallExpr]string{}
	for _, call := range calls {
		kept[call] = r.function.variable("Index")
		r.wrap(call, fmt.Sprintf("%s.Keep(&%s, ", probe, kept[call]), func() { r.operands(call) }, ")")
	}
	r.scope.asides = append(r.scope.asides, r.probedCopy(e, u, kept))
}

func hasLineBreak(text string) bool { return strings.Contains(text, "\n") }

// probedCopy returns the call of a probe on a copy of e.
func (r *rewriter) probedCopy(e ast.Expr, u use, kept map[*ast.CallExpr]string) string {
	edits := r.edits
	r.edits, r.kept = nil, kept
	r.inScope(func() { r.probe(e, u) })
	text := r.edited(e.Pos(), e.End())
	r.edits, r.kept = edits, nil
	return text
}

// holder returns the probe that passes an effect's results on, or "" if there is none.
func (r *rewriter) holder(effect ast.Expr) string {
	if _, is := effect.(*ast.CallExpr); !is {
		return ""
	}
	results, many := r.info.TypeOf(effect).(*types.Tuple)
	switch {
	case !many:
		return "Hold"
	case results.Len() == 2:
		return "Hold2"
	}
	return ""
}

// hold calls visit to rewrite a call, and evaluates the asides after it if it is the last.
func (r *rewriter) hold(call *ast.CallExpr, visit func()) {
	s := r.scope
	if ast.Expr(call) != s.last || s.assignment != nil || len(s.asides) == 0 {
		visit()
		return
	}
	r.wrap(call, probe+"."+r.holder(call)+"(", visit, ").Then("+s.asideFunction()+")")
}

func (s *scope) asideFunction() string { return "func() { " + strings.Join(s.asides, "; ") + " }" }

// endAssignment evaluates an assignment's asides as one more of its values.
func (r *rewriter) endAssignment() {
	s := r.scope
	if s.assignment == nil || len(s.asides) == 0 {
		return
	}
	value := probe + ".Aside(" + s.asideFunction() + ")"
	if s.last == nil && len(s.assignment.Lhs) == 1 {
		value = s.asides[0] // it panics only if the store would
	}
	s.blank.text = ", _"
	r.insert(s.assignment.End(), ", "+value)
}
