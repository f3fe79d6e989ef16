package space

import (
	"cmp"
	"slices"
	"unsafe"

	"github.com/gorcce/gorcce/internal/hw/cpu"
)

// Variables is where a program's package variables lie on the host, in rising order. The
// linker lays them out differently for each system, so each is placed like an object.
type Variables []cpu.Span

// landmark is in the program's image.
var landmark byte

// Add notes a variable.
func (v *Variables) Add(s cpu.Span) {
	if s.Size > 0 {
		*v = slices.Insert(*v, v.after(s.Start), s)
	}
}

func (v Variables) after(host uintptr) int {
	i, _ := slices.BinarySearchFunc(v, host+1, func(s cpu.Span, end uintptr) int { return cmp.Compare(s.Start, end) })
	return i
}

// around returns what is placed together with an address that is not the collector's:
// its variable, nothing if it is elsewhere in the image, or its page of a mapping.
func (v Variables) around(host uintptr) cpu.Span {
	const reach = 1 << 30
	switch i := v.after(host); {
	case i > 0 && v[i-1].Holds(host):
		return v[i-1]
	case host-uintptr(unsafe.Pointer(&landmark))+reach < 2*reach:
		return cpu.Span{Start: host, Size: 1}
	}
	return cpu.Span{Start: host &^ (pageSize - 1), Size: pageSize}
}
