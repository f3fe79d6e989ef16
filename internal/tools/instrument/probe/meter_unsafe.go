//nolint:revive // package meter describes the functions
package probe

import "unsafe"

// These are functions and methods of package meter, and are described there. The linker
// does not compare their parameters, so a test does.

//go:linkname Enter github.com/gorcce/gorcce/internal/tools/instrument/meter.Enter
func Enter(t *Table, description string) (u *UE, firstSite int)

//go:linkname EnterForCaller github.com/gorcce/gorcce/internal/tools/instrument/meter.EnterForCaller
func EnterForCaller(t *Table, description string) (u *UE, firstSite int)

//go:linkname Mute github.com/gorcce/gorcce/internal/tools/instrument/meter.Mute
func Mute() (u *UE, wasCounting bool)

//go:linkname Unmute github.com/gorcce/gorcce/internal/tools/instrument/meter.(*UE).Unmute
func Unmute(u *UE, wasCounting bool)

//go:linkname Variable github.com/gorcce/gorcce/internal/tools/instrument/meter.Variable
func Variable(name string, p unsafe.Pointer, size uintptr)

//go:linkname Calling github.com/gorcce/gorcce/internal/tools/instrument/meter.(*UE).Calling
func Calling(u *UE, site int) bool

//go:linkname Settle github.com/gorcce/gorcce/internal/tools/instrument/meter.(*UE).Settle
func Settle(u *UE)

//go:linkname Locked github.com/gorcce/gorcce/internal/tools/instrument/meter.(*UE).Locked
func Locked(u *UE)

//go:linkname Unlocked github.com/gorcce/gorcce/internal/tools/instrument/meter.(*UE).Unlocked
func Unlocked(u *UE)

//go:linkname Idle github.com/gorcce/gorcce/internal/tools/instrument/meter.(*UE).Idle
func Idle(u *UE)

//go:linkname Next github.com/gorcce/gorcce/internal/tools/instrument/meter.(*UE).Next
//go:noescape
func Next(u *UE, site int, c *Cursor)

//go:linkname CountUnseen github.com/gorcce/gorcce/internal/tools/instrument/meter.(*UE).CountUnseen
func CountUnseen(u *UE, function, line string, most int64)

//go:linkname UseChannel github.com/gorcce/gorcce/internal/tools/instrument/meter.(*UE).UseChannel
func UseChannel(u *UE)

//go:linkname KeepTurn github.com/gorcce/gorcce/internal/tools/instrument/meter.KeepTurn
func KeepTurn()

//go:linkname Rejoin github.com/gorcce/gorcce/internal/tools/instrument/meter.Rejoin
func Rejoin()

//go:linkname End github.com/gorcce/gorcce/internal/tools/instrument/meter.End
func End()

//go:linkname Assembly github.com/gorcce/gorcce/internal/tools/instrument/meter.Assembly
func Assembly(name string)

//go:linkname Pool github.com/gorcce/gorcce/internal/tools/instrument/meter.Pool
func Pool(identity unsafe.Pointer) *[]any

//go:linkname Chosen github.com/gorcce/gorcce/internal/tools/instrument/meter.(*UE).Chosen
//go:noescape
func Chosen(u *UE, state *Select, i int)

//go:linkname load github.com/gorcce/gorcce/internal/tools/instrument/meter.(*UE).Load
//go:noescape
func load(u *UE, site int, p unsafe.Pointer, size uintptr)

//go:linkname store github.com/gorcce/gorcce/internal/tools/instrument/meter.(*UE).Store
//go:noescape
func store(u *UE, site int, p unsafe.Pointer, size uintptr)

//go:linkname touch github.com/gorcce/gorcce/internal/tools/instrument/meter.(*UE).Touch
//go:noescape
func touch(u *UE, site int, p unsafe.Pointer, size uintptr)

//go:linkname move github.com/gorcce/gorcce/internal/tools/instrument/meter.(*UE).Copy
//go:noescape
func move(u *UE, site int, to, from unsafe.Pointer, size uintptr)

//go:linkname repeat github.com/gorcce/gorcce/internal/tools/instrument/meter.(*UE).Repeat
//go:noescape
func repeat(u *UE, site int, p unsafe.Pointer, times uintptr)

//go:linkname startRange github.com/gorcce/gorcce/internal/tools/instrument/meter.(*UE).Range
//go:noescape
func startRange(u *UE, site int, c *Cursor, p unsafe.Pointer, size uintptr, count int)

//go:linkname useMap github.com/gorcce/gorcce/internal/tools/instrument/meter.(*UE).Map
//go:noescape
func useMap(u *UE, site int, header unsafe.Pointer, size uintptr, count int)

//go:linkname place github.com/gorcce/gorcce/internal/tools/instrument/meter.(*UE).Place
//go:noescape
func place(u *UE, p unsafe.Pointer) uint64

//go:linkname keysOf github.com/gorcce/gorcce/internal/tools/instrument/meter.(*UE).KeysOf
func keysOf(u *UE, header *byte) *any

//go:linkname sortKeys github.com/gorcce/gorcce/internal/tools/instrument/meter.(*UE).SortKeys
func sortKeys(u *UE, site int, keys any)

//go:linkname Order github.com/gorcce/gorcce/internal/tools/instrument/meter.(*UE).Order
func Order(u *UE, keys any) []int

//go:linkname startLoop github.com/gorcce/gorcce/internal/tools/instrument/meter.(*UE).StartLoop
func startLoop(u *UE, site, n int) int

//go:linkname endLoop github.com/gorcce/gorcce/internal/tools/instrument/meter.(*UE).EndLoop
func endLoop(u *UE, site int)

//go:linkname rangeMap github.com/gorcce/gorcce/internal/tools/instrument/meter.RangeMap
func rangeMap(m, key, value any) (next func() bool)

//go:linkname timerCase github.com/gorcce/gorcce/internal/tools/instrument/meter.(*UE).Case
func timerCase(u *UE, state *Select, i, n int, rivals Rivals, channel any) any

//go:linkname await github.com/gorcce/gorcce/internal/tools/instrument/meter.(*UE).Await
func await(u *UE, c any) any
