package search

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gorcce/gorcce/internal/host/files"
	"github.com/gorcce/gorcce/internal/hw/choice"
	"github.com/gorcce/gorcce/internal/hw/event"
)

// UEs can talk through a file. To use one is a loose access, which lasts for as long as the file is open: see loose.go.
// A file that nobody writes is input, and one that nobody reads is output. Their order does not count.

// FileUse is a UE's use of a file, and where it stands in the trail.
type FileUse struct {
	files.Use
	Rank   int
	Before int        // the index of the next entry
	After  event.Text // the line of the UE's latest call
}

// WithFiles returns a trail with a note for each use that counts. Should that race, why is to give the reason.
// written is the paths that earlier runs have written.
func WithFiles(trail []choice.Step, uses []FileUse, written map[string]bool, why func(path string) event.Text) (merged []choice.Step) {
	uses = withFolders(withMakers(uses, written))
	manners := map[string]files.Manner{}
	for _, u := range uses {
		manners[u.Path] |= u.Manner
	}
	maps.DeleteFunc(manners, func(_ string, how files.Manner) bool { return how&files.Reads == 0 || how&files.Writes == 0 })
	paths := slices.Sorted(maps.Keys(manners))
	type handle struct{ rank, file int }
	open, copied := map[handle]choice.Step{}, 0
	for _, u := range uses {
		file, counts := slices.BinarySearch(paths, u.Path)
		if !counts {
			continue
		}
		merged, copied = append(merged, trail[copied:u.Before]...), u.Before
		note := choice.Step{Kind: choice.LooseRead, Span: choice.File(file, choice.Any), Actor: choice.Program(u.Rank), Site: u.After, Call: why(filepath.Clean(u.Path))}
		if u.Manner&files.Writes != 0 {
			if note.Kind = choice.LooseWrite; strings.HasSuffix(u.Path, list) {
				note.Span = choice.File(file, u.Rank)
			}
		}
		h, request := handle{u.Rank, file}, -1-int64(file) // the program's own requests count upwards
		switch opened, isOpen := open[h]; {
		case u.Manner&files.Opens != 0:
			if !isOpen || opened.Kind == choice.LooseRead {
				open[h] = note
			}
			note.Request = request
		case u.Manner == files.Closes && isOpen:
			merged, note = append(merged, choice.Step{Kind: choice.Returns, Actor: note.Actor, Request: request}), opened
			delete(open, h)
		case u.Manner == files.Closes:
			continue
		}
		merged = append(merged, note)
	}
	return append(merged, trail[copied:]...)
}

// Leftover returns the first use that depends on what an earlier run has written: it opens such
// a file for reading before this run has made it anew, or takes it for granted that such a folder is there.
func Leftover(uses []FileUse, written map[string]bool) (_ FileUse, found bool) {
	renewed, named := map[string]bool{}, map[string]bool{}
	for _, u := range uses {
		opens := u.Manner&files.Opens != 0
		named[u.Path] = true
		renewed[u.Path] = renewed[u.Path] || u.Manner&files.Empties != 0 || !opens && u.Manner&files.Writes != 0
		if opens && u.Manner&files.Reads != 0 && written[u.Path] && !renewed[u.Path] {
			return u, true
		}
		if u.Path = filepath.Dir(u.Path); opens && written[u.Path] && !named[u.Path] {
			return u, true
		}
	}
	return FileUse{}, false
}

// withMakers is for a program that makes a file only if that is missing, and so has done it in an earlier
// run alone. Each look for the file may then stand for a write.
func withMakers(uses []FileUse, written map[string]bool) []FileUse {
	again := map[string]bool{}
	for _, u := range uses {
		again[u.Path] = again[u.Path] || u.Manner&files.Writes != 0
	}
	uses = slices.Clone(uses)
	for i, u := range uses {
		if u.Manner == files.Reads && written[u.Path] && !again[u.Path] {
			uses[i].Manner |= files.Writes
		}
	}
	return uses
}

// list, after a folder's path, stands for the names in it.
const list = "/"

// withFolders adds what uses have to do with folders. To write a file may change its folder's list, and to use one is to look
// for each folder above it. A file counts as read once such a folder is listed or renamed, since it may then be read by another name.
func withFolders(uses []FileUse) (all []FileUse) {
	listed := map[string]bool{}
	for _, u := range uses {
		listed[u.Path] = listed[u.Path] || u.Manner&files.Lists != 0
	}
	for _, u := range uses {
		add := func(wanted bool, path string, how files.Manner) {
			if wanted {
				all = append(all, FileUse{files.Use{Path: path, Manner: how}, u.Rank, u.Before, u.After})
			}
		}
		add(u.Manner != files.Lists, u.Path, u.Manner)
		add(u.Manner&files.Lists != 0, u.Path+list, files.Reads)
		add(u.Manner&files.Writes != 0, filepath.Dir(u.Path)+list, files.Writes)
		for folder := u.Path; u.Manner != files.Closes && folder != filepath.Dir(folder); {
			folder = filepath.Dir(folder)
			add(true, folder, files.Reads)
			add(listed[folder] && u.Manner&files.Writes != 0, u.Path, files.Reads)
		}
	}
	return all
}
