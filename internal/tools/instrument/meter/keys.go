package meter

import (
	"cmp"
	"reflect"
	"slices"
)

// SortKeys puts a map's entries in an order that is the same in every run.
func SortKeys[E any, K comparable](u *UE, entries []E, key func(*E) *K) {
	if u == nil {
		return
	}
	compare := func(a, b E) int { return u.compare(reflect.ValueOf(key(&a)).Elem(), reflect.ValueOf(key(&b)).Elem()) }
	switch key := any(key).(type) { // the commonest keys go without reflection, which is slow
	case func(*E) *int:
		compare = func(a, b E) int { return cmp.Compare(*key(&a), *key(&b)) }
	case func(*E) *string:
		compare = func(a, b E) int { return cmp.Compare(*key(&a), *key(&b)) }
	}
	slices.SortFunc(entries, compare)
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
