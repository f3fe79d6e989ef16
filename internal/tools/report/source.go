package report

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// Limits on the source text in a trace.
const (
	contextLines  = 2 // on each side of a call
	maxLineBytes  = 200
	maxFileBytes  = 8 << 20
	maxSitesShown = 5000
)

// siteTable numbers the program's lines in the order in which they are met.
type siteTable struct {
	sites   []Site
	indexes map[string]int
}

func newSiteTable() siteTable { return siteTable{sites: []Site{{}}, indexes: map[string]int{"": 0}} }

// index returns the number of a "file:line".
func (t *siteTable) index(text string) int {
	i, known := t.indexes[text]
	if known {
		return i
	}
	site := Site{File: text}
	if colon := strings.LastIndexByte(text, ':'); colon >= 0 {
		if line, err := strconv.Atoi(text[colon+1:]); err == nil {
			site = Site{File: text[:colon], Line: line}
		}
	}
	t.indexes[text] = len(t.sites)
	t.sites = append(t.sites, site)
	return len(t.sites) - 1
}

// String returns the site as "ring.go:21".
func (s *Site) String() string {
	if s.Line == 0 {
		return s.File
	}
	return filepath.Base(s.File) + ":" + strconv.Itoa(s.Line)
}

// readSources gives each site the lines around it, if its file is at hand.
func readSources(sites []Site) {
	files := map[string][]string{}
	for i := range sites[:min(len(sites), maxSitesShown)] {
		s := &sites[i]
		lines, known := files[s.File]
		if !known {
			lines = readLines(s.File)
			files[s.File] = lines
		}
		if s.Line < 1 || s.Line > len(lines) {
			continue
		}
		s.First = max(s.Line-contextLines, 1)
		for _, line := range lines[s.First-1 : min(s.Line+contextLines, len(lines))] {
			s.Source = append(s.Source, strings.TrimRight(line[:min(len(line), maxLineBytes)], "\r"))
		}
	}
}

func readLines(path string) []string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxFileBytes {
		return nil
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return nil // the page says that the source is not at hand
	}
	return strings.Split(strings.TrimPrefix(string(text), "\ufeff"), "\n")
}
