package instrument

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/gorcce/gorcce/internal/hw/unseen"
)

// No probe follows C, assembly, another goroutine or the operating system. This file counts
// the calls that lead there, so that the result can name them.

// systemCall is our estimate of the cycles that one takes, without its wait for a device.
const systemCall unseen.Bound = 2000

// beyondProbes is such functions of Go's own, by the start of their full names. The first that fits counts.
var beyondProbes = []struct {
	names string
	most  unseen.Bound
}{
	{"(*sync.WaitGroup).Go time.AfterFunc context.AfterFunc (*os/exec.Cmd).Start os.StartProcess", unseen.Background},
	{"(*os/exec.Cmd).Run (*os/exec.Cmd).Output (*os/exec.Cmd).CombinedOutput", unseen.Unbounded},
	{"net/http. (*net/http. (*database/sql. plugin.", unseen.Unbounded},
	{"runtime.GC runtime/debug.FreeOSMemory reflect.DeepEqual reflect.Copy reflect.AppendSlice", unseen.Unbounded},
	{"(*sync.Map).Range reflect.Select (reflect.Value).MapKeys (reflect.Value).MapRange", unseen.Random},
	{"os.Exit os.Getenv os.LookupEnv os.Is", 0},
	{"os. (*os.File). (*os.Process).Kill (*os.Process).Signal net. (*net. syscall. golang.org/x/sys/", systemCall},
}

// boundOf returns the name under which a function's calls are counted, and the most that one can cost.
// That is 0 if its work is seen, or has a price.
func (r *rewriter) boundOf(f *types.Func) (name string, most unseen.Bound) {
	for _, prefix := range []string{"_Cfunc_", "_C2func_"} {
		if name, is := strings.CutPrefix(f.Name(), prefix); is {
			if slices.Contains([]string{"CString", "CBytes", "GoString", "GoStringN", "GoBytes", "_CMalloc", "free"}, name) {
				return "C." + strings.Replace(name, "_CM", "m", 1), systemCall
			}
			return "C." + name, unseen.Unbounded
		}
	}
	for _, some := range beyondProbes {
		for prefix := range strings.FieldsSeq(some.names) {
			if strings.HasPrefix(f.FullName(), prefix) && !r.forCaller {
				return f.FullName(), some.most
			}
		}
	}
	return "", 0
}

// unseenFunction rewrites e if it names such a function, and reports whether it does.
func (r *rewriter) unseenFunction(e ast.Expr) bool {
	f := r.namedFunction(ast.Unparen(e))
	if f == nil || f.Signature().TypeParams() != nil {
		return false
	}
	name, most := r.boundOf(f)
	if most != 0 {
		r.unseenOperand(e, name, most, func() { r.parts(e) })
	}
	return most != 0
}

// unseenOperand counts a call each time that an operand is evaluated.
func (r *rewriter) unseenOperand(e ast.Expr, name string, most unseen.Bound, inside func()) {
	if arguments := r.unseenArguments(e, name, most); r.staysPut(e) && !r.isFunctionName(e) {
		r.step.unseen += fmt.Sprintf("%s.CountUnseen(%s); ", probe, arguments)
		inside()
	} else {
		r.wrap(e, fmt.Sprintf("%s.Unseen(%s, ", probe, arguments), inside, ")")
	}
}

func (r *rewriter) isFunctionName(e ast.Expr) bool {
	f := r.namedFunction(e)
	return f != nil && f.Signature().Recv() == nil
}

func (r *rewriter) unseenArguments(at ast.Node, name string, most unseen.Bound) string {
	r.function.probed = true
	return fmt.Sprintf("%s, %q, %q, %d", ue, name, r.line(at.Pos()), most)
}

// goroutine counts a statement that starts one.
func (r *rewriter) goroutine(s *ast.GoStmt) {
	name := "go func"
	if f := r.callee(s.Call); f != nil {
		name = "go " + f.Name()
	}
	r.step.unseen += fmt.Sprintf("%s.CountUnseen(%s); ", probe, r.unseenArguments(s, name, unseen.Background))
}

// assembly puts a function in front of one that is written in that, and returns its declaration.
// The two swap their names for the linker, so that the assembly needs no change:
//
//	func Dot(x, y []float64) float64
//
//	//go:linkname _rcceAssemblyDot kernel.Dot
//	func _rcceAssemblyDot(x, y []float64) float64
//	//go:linkname Dot kernel.Dot·counted
//	func Dot(_rcce0, _rcce1 []float64) float64 { _rcce.Assembly("kernel.Dot"); return _rcceAssemblyDot(_rcce0, _rcce1) }
func (r *rewriter) assembly(f *ast.FuncDecl) string {
	name := f.Name.Name
	if r.forCaller || f.Recv != nil || r.symbols[name] == "" {
		return ""
	}
	var parameters, arguments []string
	for _, field := range f.Type.Params.List {
		for range max(len(field.Names), 1) {
			argument := variableName(len(arguments))
			parameters = append(parameters, argument+" "+r.text(field.Type))
			if _, variadic := field.Type.(*ast.Ellipsis); variadic {
				argument += "..."
			}
			arguments = append(arguments, argument)
		}
	}
	results, call := "", fmt.Sprintf("%sAssembly%s(%s)", probe, name, strings.Join(arguments, ", "))
	if f.Type.Results.NumFields() > 0 {
		results, call = r.text(f.Type.Results), "return "+call
	}
	r.insert(f.Name.Pos(), probe+"Assembly")
	return fmt.Sprintf(`//go:linkname %[1]sAssembly%[2]s %[3]s
//go:linkname %[2]s %[3]s·counted
func %[2]s(%[4]s) %[5]s { %[1]s.Assembly(%[6]q); %[7]s }
`, probe, name, r.symbols[name], strings.Join(parameters, ", "), results, r.pkg.Name()+"."+name, call)
}
