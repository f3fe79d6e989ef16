package course

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
)

// Limits on one folder of Go files.
const (
	maxFileSize = 1 << 20
	maxFiles    = 200
)

// source is a Go file.
type source struct {
	text []byte
	flaw error // why it cannot be Go

	tree     *ast.File       // as much as could be parsed
	mentions map[string]bool // every identifier
	declares []string        // at its top level
	lacks    []string        // the names that it uses and does not declare
	extends  []string        // includes the types on which it declares methods
}

// sources is the files of one package, by their names in lower case.
type sources map[string]*source

func isSource(entry fs.DirEntry) bool {
	name := strings.ToLower(entry.Name())
	return entry.Type().IsRegular() && !isHidden(name) && strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go")
}

// isHidden is go's own rule, which also covers what macOS adds to a zip file.
func isHidden(name string) bool { return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_") }

func readSources(files fs.FS, dir string) (sources, error) {
	entries, err := fs.ReadDir(files, dir)
	entries = slices.DeleteFunc(entries, func(entry fs.DirEntry) bool { return !isSource(entry) })
	if len(entries) > maxFiles {
		return nil, fmt.Errorf("%s has more than %d Go files", dir, maxFiles)
	}
	all := sources{}
	for _, entry := range entries {
		s := new(source)
		if s.text, s.flaw = readText(files, path.Join(dir, entry.Name())); s.flaw == nil {
			s.parse(entry.Name())
		}
		all[strings.ToLower(entry.Name())] = s
	}
	return all, err
}

func readText(files fs.FS, name string) ([]byte, error) {
	file, err := files.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // only read
	text, err := io.ReadAll(io.LimitReader(file, maxFileSize+1))
	switch {
	case len(text) > maxFileSize:
		return nil, fmt.Errorf("%s is larger than %d MiB", path.Base(name), maxFileSize>>20)
	case bytes.HasPrefix(text, []byte{0xff, 0xfe}), bytes.HasPrefix(text, []byte{0xfe, 0xff}):
		return nil, fmt.Errorf("%s is saved as UTF-16: save it as UTF-8", path.Base(name))
	}
	return text, err
}

// parse lets the parser resolve names. That goes by syntax alone, which is what a
// file needs that may not compile.
func (s *source) parse(name string) {
	s.tree, s.flaw = parser.ParseFile(token.NewFileSet(), name, s.text, 0)
	s.mentions = mentionsIn(s.tree)
	if s.tree.Scope != nil {
		s.declares = slices.Collect(maps.Keys(s.tree.Scope.Objects))
	}
	for _, name := range s.tree.Unresolved {
		s.lacks = append(s.lacks, name.Name)
	}
	for _, declaration := range s.tree.Decls {
		if f, ok := declaration.(*ast.FuncDecl); ok && f.Recv != nil {
			s.extends = slices.AppendSeq(s.extends, maps.Keys(mentionsIn(f.Recv)))
		}
	}
}

func mentionsIn(node ast.Node) map[string]bool {
	names := map[string]bool{}
	for n := range ast.Preorder(node) {
		if name, ok := n.(*ast.Ident); ok {
			names[name.Name] = true
		}
	}
	return names
}

// neededBy returns a file, and the others whose declarations it uses, directly or
// not. The rest of the package stays out of its build, and so may be broken.
func (all sources) neededBy(name string) sources {
	needed, declared, lacking := sources{}, map[string]bool{}, map[string]bool{}
	for name != "" {
		needed[name] = all[name]
		for _, n := range all[name].lacks {
			lacking[n] = true
		}
		for _, n := range all[name].declares {
			declared[n] = true
		}
		name = ""
		for _, other := range slices.Sorted(maps.Keys(all)) {
			s := all[other]
			provides := slices.ContainsFunc(s.declares, func(n string) bool { return lacking[n] && !declared[n] })
			extends := slices.ContainsFunc(s.extends, func(n string) bool { return declared[n] && !slices.Contains(s.declares, n) })
			if needed[other] == nil && (provides || extends) {
				name = other
				break
			}
		}
	}
	return needed
}
