package ue

import (
	"debug/dwarf"
	"fmt"
	"slices"
	"sync"
)

// inlining is some code that the compiler has put in place of a call.
type inlining struct {
	span [2]uint64
	call string // "file:line"
}

// shelf is the bytes of code whose inlinings are kept together.
const shelf = 256

var inlinings sync.Map // from a path to its func() map[uint64][]inlining, by address / shelf

// InlinedBy returns the "file:line" of each call that an instruction has been inlined
// for, from the innermost outwards.
func (u *UE) InlinedBy(instruction uintptr) (calls []string) {
	path, shift := u.home.module(Site(instruction))
	read, _ := inlinings.LoadOrStore(path, sync.OnceValue(func() map[uint64][]inlining { return readInlinings(debugData(path)) }))
	address := uint64(instruction - shift)
	for _, i := range slices.Backward(read.(func() map[uint64][]inlining)()[address/shelf]) {
		if i.span[0] <= address && address < i.span[1] {
			calls = append(calls, i.call)
		}
	}
	return calls
}

// readInlinings leaves out whatever it cannot read.
func readInlinings(debug *dwarf.Data) map[uint64][]inlining {
	if debug == nil {
		return nil
	}
	all := map[uint64][]inlining{}
	var files []*dwarf.LineFile
	for entries := debug.Reader(); ; {
		e, err := entries.Next()
		if e == nil || err != nil {
			return all
		}
		if e.Tag == dwarf.TagCompileUnit {
			files = nil
			if lines, _ := debug.LineReader(e); lines != nil {
				files = lines.Files()
			}
		}
		file, named := e.Val(dwarf.AttrCallFile).(int64)
		if e.Tag != dwarf.TagInlinedSubroutine || !named || uint64(file) >= uint64(len(files)) || files[file] == nil {
			continue
		}
		spans, _ := debug.Ranges(e)
		call := fmt.Sprintf("%s:%v", files[file].Name, e.Val(dwarf.AttrCallLine))
		for _, span := range spans {
			for at := span[0] / shelf; at*shelf < span[1]; at++ {
				all[at] = append(all[at], inlining{span, call})
			}
		}
	}
}
