package ue

import (
	"cmp"
	"debug/dwarf"
	"debug/elf"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/gorcce/gorcce/chip"
	"github.com/gorcce/gorcce/internal/hw/event"
)

// Site is an address in the program, just after a call.
type Site uintptr

// sites remembers the file and line of each place that has called the library.
var sites struct {
	texts sync.Map // from Site to event.Text
	files sync.Map // from a path to its func() *dwarf.Data
}

// Locate returns the "file:line" of a call, or nothing if the caller was built
// without -g. Any thread may call it.
func (u *UE) Locate(at Site) event.Text { return u.locate(u.Chip(), at) }

func (u *UE) locate(c *chip.Chip, at Site) event.Text {
	text, known := sites.texts.Load(at)
	if !known {
		text, _ = sites.texts.LoadOrStore(at, c.Texts().Intern(u.line(at)))
	}
	return text.(event.Text)
}

func (u *UE) line(at Site) string {
	path, shift := u.home.module(at)
	// The site is the instruction after the call, which may belong to the next line.
	return lineAt(debugData(path), uint64(uintptr(at)-shift-1))
}

// debugData returns nil if a file has none. The path "" is the program's.
func debugData(path string) *dwarf.Data {
	read, _ := sites.files.LoadOrStore(path, sync.OnceValue(func() *dwarf.Data {
		if path == "" {
			path, _ = os.Executable() // without it, Open fails
		}
		file, err := elf.Open(path)
		if err != nil {
			return nil
		}
		defer func() { _ = file.Close() }() // it was only read
		debug, _ := file.DWARF()
		return debug
	}))
	return read.(func() *dwarf.Data)()
}

func lineAt(debug *dwarf.Data, address uint64) string {
	if debug == nil {
		return ""
	}
	entries := debug.Reader()
	source, err := entries.SeekPC(address)
	if err != nil {
		return ""
	}
	lines, err := debug.LineReader(source)
	if err != nil || lines == nil {
		return ""
	}
	// LineReader.SeekPC wants ascending addresses, but optimisers move main ahead.
	var row, next dwarf.LineEntry
	for ; lines.Next(&next) == nil; row = next {
		if row.File != nil && !row.EndSequence && row.Address <= address && address < next.Address {
			line := fmt.Sprintf("%s:%d", row.File.Name, row.Line)
			if isSystem(line) {
				line = cmp.Or(inlinedAt(debug, entries, lines.Files(), address), line)
			}
			return line
		}
	}
	return ""
}

// isSystem reports whether a line is in a header of the C or C++ library.
func isSystem(line string) bool {
	return strings.HasPrefix(line, "/usr/") && strings.Contains(line, "/include/") && !strings.HasPrefix(line, "/usr/local/")
}

// inlinedAt returns the innermost line of the program's own at which the code at an
// address has been inlined. The entries are at the start of its source file's.
func inlinedAt(debug *dwarf.Data, entries *dwarf.Reader, files []*dwarf.LineFile, address uint64) (line string) {
	for e, _ := entries.Next(); e != nil && e.Tag != dwarf.TagCompileUnit; e, _ = entries.Next() {
		if e.Tag != dwarf.TagInlinedSubroutine {
			continue
		}
		ranges, _ := debug.Ranges(e) // without them it holds nothing
		file, _ := e.Val(dwarf.AttrCallFile).(int64)
		holds := slices.ContainsFunc(ranges, func(r [2]uint64) bool { return r[0] <= address && address < r[1] })
		if holds && 0 <= file && int(file) < len(files) && files[file] != nil && !isSystem(files[file].Name) {
			line = fmt.Sprintf("%s:%d", files[file].Name, e.Val(dwarf.AttrCallLine))
		}
	}
	return line
}
