package meter

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"sort"
	"weak"

	"github.com/gorcce/gorcce/internal/hw/cpu"
)

// keyLists is what the loops over maps keep for the next: see maps.go in package probe.
type keyLists struct {
	byMap   map[weak.Pointer[byte]]*any
	sweepAt int // the number at which those of dead maps are dropped
}

// KeysOf returns the place to keep a list of a map's keys.
func (u *UE) KeysOf(header *byte) *any {
	l, key := &u.keyLists, weak.Make(header)
	if l.byMap[key] != nil {
		return l.byMap[key]
	}
	if l.byMap == nil {
		l.byMap = map[weak.Pointer[byte]]*any{}
	}
	if len(l.byMap) >= l.sweepAt {
		maps.DeleteFunc(l.byMap, func(m weak.Pointer[byte], _ *any) bool { return m.Value() == nil })
		l.sweepAt = 2*len(l.byMap) + 8
	}
	l.byMap[key] = new(any)
	return l.byMap[key]
}

// StartLoop returns which of n keys a site's loop starts at. That changes whenever it has
// left early, since a program may take the first key again and again, and expect to see others.
func (u *UE) StartLoop(site, n int) int {
	if !u.knows(site) {
		return 0
	}
	const golden = 0x9E3779B1
	a := u.accounts[site]
	a.left++
	return int(uint64(uint32(a.left-1)*golden) * uint64(n) >> 32)
}

// EndLoop notes that the loop has not left early.
func (u *UE) EndLoop(site int) {
	if u.knows(site) {
		u.accounts[site].left--
	}
}

// SortKeys puts a map's keys in an order that is the same in every run, unless a search tries another.
func (u *UE) SortKeys(site int, keys any) {
	all := reflect.ValueOf(keys)
	switch common := keys.(type) { // these go without reflection, which is slow
	case []int:
		slices.Sort(common)
	case []string:
		slices.Sort(common)
	default:
		sort.Slice(keys, func(i, j int) bool { return u.compare(all.Index(i), all.Index(j)) < 0 })
	}
	at := u.caller
	if u.knows(site) {
		at = u.lineOf(u.accounts[site].line)
	}
	u.vary(at, all.Len(), keys)
}

// vary gives n sorted keys the order that a search wants to try.
func (u *UE) vary(at *cpu.Line, n int, keys any) {
	reverse := func(from, to int) {
		for swap := reflect.Swapper(keys); from < to-1; from, to = from+1, to-1 {
			swap(from, to-1)
		}
	}
	start, backwards := u.ctx.Guide.Ranges(at, n)
	if backwards {
		reverse(0, n)
	}
	if start > 0 { // three reversals make a rotation
		reverse(0, start)
		reverse(start, n)
		reverse(0, n)
	}
}

// Order returns the indices of a []reflect.Value of keys, in the order of SortKeys.
func (u *UE) Order(keys any) []int {
	all := keys.([]reflect.Value)
	order := make([]int, len(all))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int { return u.compare(all[i], all[j]) })
	u.vary(u.caller, len(order), order)
	return order
}

// RangeMap starts a loop over a map in Go's own order. Each turn stores through two pointers.
func RangeMap(m, key, value any) (next func() bool) {
	entries, k, v := reflect.ValueOf(m).MapRange(), reflect.ValueOf(key).Elem(), reflect.ValueOf(value).Elem()
	return func() bool {
		if !entries.Next() {
			return false
		}
		k.SetIterKey(entries)
		v.SetIterValue(entries)
		return true
	}
}

// compare orders two keys of one type.
func (u *UE) compare(a, b reflect.Value) (order int) {
	switch kind := a.Kind(); {
	case a.CanInt():
		return cmp.Compare(a.Int(), b.Int())
	case a.CanUint():
		return cmp.Compare(a.Uint(), b.Uint())
	case a.CanFloat():
		return cmp.Compare(a.Float(), b.Float())
	case a.CanComplex():
		return cmp.Or(cmp.Compare(real(a.Complex()), real(b.Complex())), cmp.Compare(imag(a.Complex()), imag(b.Complex())))
	case kind == reflect.String:
		return cmp.Compare(a.String(), b.String())
	case kind == reflect.Bool:
		return compareBools(a.Bool(), b.Bool())
	case kind == reflect.Struct:
		for i := 0; i < a.NumField() && order == 0; i++ {
			order = u.compare(a.Field(i), b.Field(i))
		}
	case kind == reflect.Array:
		for i := 0; i < a.Len() && order == 0; i++ {
			order = u.compare(a.Index(i), b.Index(i))
		}
	case kind != reflect.Interface: // a pointer or a channel
		return cmp.Compare(u.Place(a.UnsafePointer()), u.Place(b.UnsafePointer()))
	case a.IsNil() || b.IsNil():
		return compareBools(a.IsNil(), b.IsNil())
	case a.Elem().Type() != b.Elem().Type():
		return cmp.Compare(a.Elem().Type().String(), b.Elem().Type().String())
	default:
		return u.compare(a.Elem(), b.Elem())
	}
	return order
}

func compareBools(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}
