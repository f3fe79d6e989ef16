package course

import (
	"archive/zip"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// maxEntries is how many files and folders of a submission are looked through.
const maxEntries = 10_000

// Submission is what one student has handed in.
type Submission struct {
	Name, Path string

	answers sources
	flaw    error // why it cannot be read
}

func isZip(name string) bool { return strings.EqualFold(filepath.Ext(name), ".zip") }

// Submission reads a folder or a zip file, in which the answers may lie at any depth.
func (c *Course) Submission(where string) *Submission {
	s := &Submission{Name: filepath.Base(where), Path: where}
	files := os.DirFS(where)
	if !isFolder(where) {
		s.Name = strings.TrimSuffix(s.Name, filepath.Ext(s.Name))
		archive, err := zip.OpenReader(where)
		if err != nil {
			s.flaw = fmt.Errorf("%s is no folder, and cannot be read as a zip file: %w", filepath.Base(where), err)
			return s
		}
		defer archive.Close() //nolint:errcheck // only read
		files = archive
	}
	var dir string
	if dir, s.flaw = c.findAnswers(files); s.flaw == nil {
		s.answers, s.flaw = readSources(files, dir)
	}
	return s
}

// findAnswers returns the folder that has files named after the most exercises. It
// passes over checks and solutions, which have the same names.
func (c *Course) findAnswers(files fs.FS) (string, error) {
	best, scores, seen := ".", map[string]int{}, 0
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		switch seen++; {
		case err != nil:
			return err
		case seen > maxEntries:
			return fmt.Errorf("it has more than %d files: hand in the folder %s alone", maxEntries, starterFolder)
		case name != "." && entry.IsDir() && (isHidden(entry.Name()) || entry.Name() == checkFolder || entry.Name() == solutionFolder):
			return fs.SkipDir
		case isSource(entry) && slices.ContainsFunc(c.Exercises, func(e *Exercise) bool { return strings.EqualFold(e.file(), entry.Name()) }):
			dir := path.Dir(name)
			if scores[dir]++; scores[dir] > scores[best] || scores[dir] == scores[best] && path.Base(dir) == starterFolder {
				best = dir
			}
		}
		return nil
	})
	return best, err
}

// Submissions reads each folder and zip file in dir. It also returns the names of the other files there.
func (c *Course) Submissions(dir string) (all []*Submission, strays []string, err error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, nil, err
	}
	for _, entry := range entries {
		switch where := filepath.Join(dir, entry.Name()); {
		case strings.HasPrefix(entry.Name(), ".") || entry.Name() == "__MACOSX":
		case isFolder(where) || entry.Type().IsRegular() && isZip(where):
			all = append(all, c.Submission(where))
		default:
			strays = append(strays, entry.Name())
		}
	}
	if all == nil {
		return nil, nil, errors.New(dir + " has no submissions: give each student a folder or a zip file in it")
	}
	for _, s := range all { // ann and ann.zip
		if isZip(s.Path) && isFolder(filepath.Join(dir, s.Name)) {
			s.Name = filepath.Base(s.Path)
		}
	}
	return all, strays, nil
}
