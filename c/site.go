package main

// #include "bridge.h"
import "C"

import (
	"debug/dwarf"
	"debug/elf"
	"fmt"
	"os"
	"sync"

	"github.com/gorcce/gorcce/internal/hw/event"
)

// sites remembers the file and line of each place that has called the library.
var sites = struct {
	sync.Mutex
	texts   map[C.gorcce_site]event.Text
	modules map[C.uintptr_t]module // by load address
}{texts: map[C.gorcce_site]event.Text{}, modules: map[C.uintptr_t]module{}}

// locate returns the "file:line" of a call, or nothing if the caller was built
// without -g. Any thread may call it.
func locate(at C.gorcce_site) event.Text {
	sites.Lock()
	defer sites.Unlock()
	text, known := sites.texts[at]
	if known {
		return text
	}
	var base C.uintptr_t
	path := C.GoString(C.gorcce_module(at, &base))
	m, known := sites.modules[base]
	if !known {
		m = openModule(path, uint64(base))
		sites.modules[base] = m
	}
	// The site is the instruction after the call, which may belong to the next line.
	text = guest.Chip.Texts().Intern(m.line(uint64(at) - 1))
	sites.texts[at] = text
	return text
}

// module is the program, or one of its shared libraries.
type module struct {
	debug *dwarf.Data // nil if there is none
	shift uint64      // from the file's addresses to the process's
}

func openModule(path string, base uint64) module {
	if path == "" {
		path, _ = os.Executable() // without it, Open fails
	}
	file, err := elf.Open(path)
	if err != nil {
		return module{}
	}
	defer func() { _ = file.Close() }() // it was only read
	var m module
	if file.Type == elf.ET_DYN {
		m.shift = base
	}
	m.debug, _ = file.DWARF() // a program need not have any
	return m
}

func (m module) line(address uint64) string {
	if m.debug == nil {
		return ""
	}
	address -= m.shift
	source, err := m.debug.Reader().SeekPC(address)
	if err != nil {
		return ""
	}
	lines, err := m.debug.LineReader(source)
	if err != nil || lines == nil {
		return ""
	}
	// LineReader.SeekPC wants ascending addresses, but optimisers move main ahead.
	var row, next dwarf.LineEntry
	for ; lines.Next(&next) == nil; row = next {
		if row.File != nil && !row.EndSequence && row.Address <= address && address < next.Address {
			return fmt.Sprintf("%s:%d", row.File.Name, row.Line)
		}
	}
	return ""
}
