package probe

// Go's order for a loop over a map is random. A UE goes through the sorted keys instead,
// so that its run repeats, and keeps Go's promises: an entry that is there throughout comes
// once, and one that has been removed does not come.
//
// A loop may leave early, as when a program takes one key at a time. Sorting for each
// such loop would be quadratic, so the next goes on in the same list. At its end it
// sorts again, for the keys that it has not had.

// smallMap is the most keys that are sorted for every loop.
const smallMap = 16

// keyList is some keys that a map has had, in order.
type keyList[K comparable] struct {
	keys   []K
	next   int  // after the last that a loop has had
	hasNaN bool // the map had keys that equal nothing, and so cannot be looked up
}

// Entries is a loop over a map.
type Entries[K comparable, V any] struct {
	Key   K
	Value V

	u    *UE
	site int
	m    map[K]V

	list        *keyList[K]
	first, next int  // in the list
	isOld       bool // the list is older than the loop
	isSmall     bool
	rest        func() bool // goes on in Go's own order: outside a UE, and for NaNs
}

// Over starts one.
func Over[M ~map[K]V, K comparable, V any](u *UE, site int, m M) *Entries[K, V] {
	e := &Entries[K, V]{u: u, site: site, m: m}
	switch {
	case u == nil:
		e.rest = rangeMap(m, &e.Key, &e.Value)
	case len(m) <= smallMap:
		e.list, e.isSmall = e.sorted(nil), true
		keys, first := e.list.keys, startLoop(u, site, len(e.list.keys))
		e.list.keys = append(keys, keys[:first]...)[first:]
	default:
		kept := keysOf(u, header(m))
		if e.list, _ = (*kept).(*keyList[K]); e.list == nil || e.list.next == len(e.list.keys) {
			e.list = e.sorted(nil)
			*kept = e.list
		} else {
			e.first, e.next, e.isOld = e.list.next, e.list.next, true
		}
	}
	return e
}

// Declare returns e, and values with which to declare the loop's variables.
func (e *Entries[K, V]) Declare() (*Entries[K, V], K, V) { return e, e.Key, e.Value }

// sorted returns the map's keys, but for some.
func (e *Entries[K, V]) sorted(except []K) *keyList[K] {
	list := &keyList[K]{keys: make([]K, 0, len(e.m))}
	had := make(map[K]bool, len(except))
	for _, key := range except {
		had[key] = true
	}
	for key := range e.m {
		if isNaN(key) {
			list.hasNaN = true
		} else if !had[key] {
			list.keys = append(list.keys, key)
		}
	}
	sortKeys(e.u, e.site, list.keys)
	return list
}

func isNaN[K comparable](key K) bool {
	same := key
	return same != key
}

// Next moves on to an entry, and reports whether there was one.
func (e *Entries[K, V]) Next() (found bool) {
	for e.list != nil {
		for !found && e.next < len(e.list.keys) {
			e.Key = e.list.keys[e.next]
			e.Value, found = e.m[e.Key]
			e.next++
		}
		if e.list.next = e.next; found {
			return true
		}
		e.endList()
	}
	for !found && e.rest != nil && e.rest() {
		found = e.u == nil || isNaN(e.Key)
	}
	return found
}

func (e *Entries[K, V]) endList() {
	switch {
	case e.isOld:
		e.list, e.next, e.isOld = e.sorted(e.list.keys[e.first:]), 0, false
		*keysOf(e.u, header(e.m)) = e.list
		return
	case e.isSmall:
		endLoop(e.u, e.site)
	default:
		*keysOf(e.u, header(e.m)) = nil
	}
	if e.list.hasNaN {
		e.rest = rangeMap(e.m, &e.Key, &e.Value)
	}
	e.list = nil
}
