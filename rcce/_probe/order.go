package probe

import (
	"runtime"

	"github.com/gorcce/gorcce/internal/tools/instrument/meter"
)

// These keep the order in which a program evaluates things: see order.go in
// internal/tools/instrument.

// Aside calls probes on copies of some operands. If one panics, the original may not.
func Aside(probes func()) bool {
	defer func() { _ = recover() }()
	probes()
	return true
}

// Keep returns a call's result, and keeps it for the copy of its operand.
func Keep(kept *int, result int) int {
	*kept = result
	return result
}

// Held is the result of a call.
type Held[A any] struct{ a A }

// Hold takes the result of a call.
func Hold[A any](a A) Held[A] { return Held[A]{a} }

// Then returns the result, after calling probes.
func (h Held[A]) Then(probes func()) A {
	Aside(probes)
	return h.a
}

// Held2 is Held for two results.
type Held2[A, B any] struct {
	a A
	b B
}

// Hold2 takes the results of a call.
func Hold2[A, B any](a A, b B) Held2[A, B] { return Held2[A, B]{a, b} }

// Then returns the results, after calling probes.
func (h Held2[A, B]) Then(probes func()) (A, B) {
	Aside(probes)
	return h.a, h.b
}

// GC is runtime.GC, after which a program may expect its finalizers to run.
func GC() {
	Here().LetGo()
	runtime.GC()
}

// Entry is one that a map had when a loop over it began.
type Entry[K comparable, V any] struct {
	Key   K
	Value V
	in    map[K]V
}

// Entries returns a map's entries, in an order that repeats.
func Entries[M ~map[K]V, K comparable, V any](u *meter.UE, m M) []Entry[K, V] {
	entries := make([]Entry[K, V], 0, len(m))
	for k, v := range m {
		entries = append(entries, Entry[K, V]{k, v, m})
	}
	meter.SortKeys(u, entries, func(e *Entry[K, V]) *K { return &e.Key })
	return entries
}

// AnEntry is Entries for a loop that takes one. Its site uses up what it has sorted
// before it sorts again.
func AnEntry[M ~map[K]V, K comparable, V any](u *meter.UE, site int, m M) []Entry[K, V] {
	if u == nil {
		for k, v := range m {
			return []Entry[K, V]{{k, v, m}}
		}
		return nil
	}
	left, _ := u.Kept[site].([]Entry[K, V])
	for len(left) > 0 && isSameMap(left[0].in, m) && !left[0].Fetch() {
		left = left[1:]
	}
	if len(left) == 0 || !isSameMap(left[0].in, m) {
		left = Entries(u, m)
	}
	u.Kept[site] = left
	return left
}

// Fetch brings the value up to date, and reports whether the entry is still there.
func (e *Entry[K, V]) Fetch() (there bool) {
	if key := e.Key; key != e.Key { // a NaN can be neither changed nor deleted, but by clear
		return len(e.in) > 0
	}
	e.Value, there = e.in[e.Key]
	return there
}
