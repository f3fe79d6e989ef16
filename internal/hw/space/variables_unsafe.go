package space

import (
	"cmp"
	"slices"
	"unsafe"

	"github.com/gorcce/gorcce/internal/hw/cpu"
)

// Variable is where a package variable lies on the host, or something that it leads to.
type Variable struct {
	cpu.Span
	Name  string
	alive Byte
}

// Variables is a program's, in rising order. The linker lays them out differently for
// each system, so a Map places each like an object.
type Variables []Variable

// landmark is in the program's image.
var landmark byte

// Add notes a variable.
func (all *Variables) Add(v Variable) {
	if v.Size > 0 && all.At(v.Start) == nil {
		*all = slices.Insert(*all, all.after(v.Start), v)
	}
}

// Follow adds the heap object that a pointer points to, if there is one.
func (all *Variables) Follow(name string, host uintptr) {
	base, size, _ := heapObject(host)
	all.Add(Variable{cpu.Span{Start: base, Size: size}, name, ByteAt(base)})
}

// At returns the variable that holds an address, or nil.
func (all Variables) At(host uintptr) *Variable {
	if i := all.after(host); i > 0 && all[i-1].Holds(host) {
		return &all[i-1]
	}
	return nil
}

func (all Variables) after(host uintptr) int {
	i, _ := slices.BinarySearchFunc(all, host+1, func(v Variable, end uintptr) int { return cmp.Compare(v.Start, end) })
	return i
}

// around returns what is placed together with an address that is not the collector's:
// its variable, nothing if it is elsewhere in the image, or its page of a mapping.
func (all Variables) around(host uintptr) cpu.Span {
	const reach = 1 << 30
	switch v := all.At(host); {
	case v != nil:
		return v.Span
	case host-uintptr(unsafe.Pointer(&landmark))+reach < 2*reach:
		return cpu.Span{Start: host, Size: 1}
	}
	return cpu.Span{Start: host &^ (pageSize - 1), Size: pageSize}
}
