package instrument

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/gorcce/gorcce/internal/hw/unseen"
)

// This file lets a UE wait for a timer on its own clock: see select.go in package meter.

// carriesTime reports whether e is a channel that may be a timer's.
func (r *rewriter) carriesTime(e ast.Expr) bool {
	c, is := r.info.TypeOf(e).Underlying().(*types.Chan)
	return is && isTime(c.Elem(), "Time")
}

func isTime(t types.Type, name string) bool {
	return types.TypeString(types.Unalias(t), nil) == "time."+name
}

// channel rewrites the operand of a receive or a range. If it carries time, it goes through a probe.
func (r *rewriter) channel(e ast.Expr, method string) {
	if !r.carriesTime(e) {
		r.operands(e)
		return
	}
	r.function.probed = true
	r.wrap(e, probe+"."+method+"("+ue+", ", func() { r.operands(e) }, ")")
}

// noteChannel returns a statement that tells a search of a channel's use, for a loop may keep its count there.
func (r *rewriter) noteChannel(e ast.Expr) string {
	if r.forCaller || r.carriesTime(e) {
		return ""
	}
	r.function.probed = true
	return probe + ".UseChannel(" + ue + "); "
}

func (r *rewriter) selectStatement(s *ast.SelectStmt) {
	r.step.mix.Add(channelOperation, 1)
	var timed []*ast.CommClause
	rivals, untimed := "Nothing", 0
	for _, c := range s.Body.List {
		switch clause := c.(*ast.CommClause); {
		case clause.Comm == nil:
			rivals = "Default"
		case received(clause) != nil && r.carriesTime(received(clause)):
			timed = append(timed, clause)
		default:
			if untimed++; rivals == "Nothing" {
				rivals = "Channels"
			}
		}
	}
	if untimed > 1 && !r.forCaller {
		r.step.unseen += fmt.Sprintf("%s.CountUnseen(%s); ", probe, r.unseenArguments(s, "select", unseen.Random))
	}
	state := ""
	if len(timed) > 0 {
		state, r.function.probed = r.function.variable("Select"), true
	}
	for _, c := range s.Body.List {
		clause := c.(*ast.CommClause)
		if send, is := clause.Comm.(*ast.SendStmt); is {
			r.operands(send.Chan, send.Value)
			r.insert(clause.Colon+1, r.noteChannel(send.Chan))
		} else if i := slices.Index(timed, clause); i >= 0 {
			call := fmt.Sprintf("%s.Case(%s, &%s, %d, %d, %s.%s, ", probe, ue, state, i, len(timed), probe, rivals)
			r.wrap(received(clause), call, func() { r.operands(received(clause)) }, ")")
			r.insert(clause.Colon+1, fmt.Sprintf("%s.Chosen(%s, &%s, %d); ", probe, ue, state, i))
		} else if clause.Comm != nil {
			r.operands(received(clause))
			r.insert(clause.Colon+1, r.noteChannel(received(clause)))
		}
		if assignment, is := clause.Comm.(*ast.AssignStmt); is {
			for _, target := range assignment.Lhs {
				r.onlyCalls(target)
			}
		}
		r.statements(clause.Body)
	}
}

// received returns the channel that a case receives from, or nil.
func received(clause *ast.CommClause) ast.Expr {
	var e ast.Expr
	switch s := clause.Comm.(type) {
	case *ast.ExprStmt:
		e = s.X
	case *ast.AssignStmt:
		e = s.Rhs[0]
	}
	if receive, is := ast.Unparen(e).(*ast.UnaryExpr); is && receive.Op == token.ARROW {
		return receive.X
	}
	return nil
}

// isDeadline reports whether an argument of a call is a time that the host's timers will wait for.
func (r *rewriter) isDeadline(argument ast.Expr, path, name string) bool {
	return slices.Contains([]string{"crypto/tls", "net", "net/http", "os"}, path) && strings.Contains(name, "Deadline") && isTime(r.info.TypeOf(argument), "Time")
}

// onHost returns the function that converts such an argument.
func (r *rewriter) onHost(deadline ast.Expr) string {
	t := types.NewTuple(types.NewParam(token.NoPos, nil, "", types.Unalias(r.info.TypeOf(deadline))))
	return r.table.standIn("OnHost", types.NewSignatureType(nil, nil, nil, t, t, false))
}
