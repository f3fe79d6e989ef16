package meter

import (
	"cmp"
	"fmt"
	"runtime"
	"sync"

	"github.com/gorcce/gorcce/internal/hw/unseen"
)

// CountUnseen comes before a line calls a function whose work cannot be seen, and is at most an
// unseen.Bound. In Go's own packages the line is empty.
func (u *UE) CountUnseen(function, line string, most int64) {
	switch {
	case unseen.Bound(most) == unseen.Random:
		if u != nil {
			u.ctx.Guide.ChoosesAtRandom(function, line)
		}
	case u != nil:
		u.leave(function, unseen.Bound(most))
		u.ctx.Work.Unseen.Account(function, cmp.Or(line, u.caller.Name)).Count(unseen.Bound(most))
	case unseen.Bound(most) == unseen.Background && line != "":
		outsiders.Store(starter{function, line}, nil)
	}
}

// outsiders is the starters of goroutines that have been passed outside the UEs.
var outsiders sync.Map

type starter struct{ function, line string }

// countOutsiders enters those in a new UE's ledger, unless their goroutines have ended.
// One that has not, such as a worker in a pool, may go on to work for the UE.
func (u *UE) countOutsiders() {
	for key := range outsiders.Range {
		if s := key.(starter); u.helpers.exist() {
			u.CountUnseen(s.function, s.line, int64(unseen.Background))
		}
	}
}

// Assembly comes before a function that is written in that. It is called from a function
// of the same name, so that calls from other packages and through values are found too.
func Assembly(name string) {
	u := Here()
	if u == nil {
		return
	}
	u.rejoin()
	var caller [1]uintptr
	runtime.Callers(3, caller[:])
	call := assemblyCall{name, caller[0]}
	if u.assembly[call] == nil {
		if u.assembly == nil {
			u.assembly = map[assemblyCall]*unseen.Account{}
		}
		frame, _ := runtime.CallersFrames([]uintptr{call.from}).Next()
		u.assembly[call] = u.ctx.Work.Unseen.Account(name, fmt.Sprintf("%s:%d", frame.File, frame.Line))
	}
	u.assembly[call].Count(unseen.Unbounded)
}

type assemblyCall struct {
	name string
	from uintptr
}
