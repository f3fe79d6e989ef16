// Package instrument rewrites a Go program so that the model of a core sees its work.
//
// The rewriting puts probes into a copy of the source, for go build's -overlay:
//
//	sum += a[i] * b[i]
//	sum += _rcce.Load(_rcceUE, 7, &a[i]) * _rcce.Load(_rcceUE, 8, &b[i])
//
// The number is a site: an entry in a table that holds the probe's line, and the
// instructions that it stands for. The probes are in rcce/_probe, and report to
// package meter.
//
// Read statement.go and expression.go for the walk, access.go for loads and stores,
// order.go for how the program keeps its meaning, and cost.go for the prices.
package instrument

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"go/version"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

const (
	probePath = "github.com/gorcce/gorcce/rcce/_probe"
	// copyFolder is where, in the program's module, the overlay shows the copies of Go's packages.
	copyFolder = "_instrumented"
)

// Go runs the go command where the program is built, and returns what it prints.
type Go func(args ...string) ([]byte, error)

// Overlay instruments the program that go build would make of sources, and returns
// the flag that makes it build that instead. It keeps its files in dir.
func Overlay(run Go, dir string, sources ...string) (flag string, err error) {
	if runtime.GOARCH != "amd64" && runtime.GOARCH != "arm64" {
		return "", fmt.Errorf("-instrument knows Go on amd64 and arm64, and this is %s", runtime.GOARCH)
	}
	p := &program{dir: dir, fset: token.NewFileSet(), overlay: map[string]string{}}
	if err := p.list(run, sources); err != nil {
		return "", err
	}
	// Go's packages come first, so that their sites keep their numbers and go its cached work.
	for _, standard := range []bool{true, false} {
		for _, pkg := range p.packages {
			if pkg.Standard == standard && p.wants(pkg) {
				if err := p.instrument(pkg); err != nil {
					return "", fmt.Errorf("instrumenting %s: %w", pkg.ImportPath, err)
				}
			}
		}
	}
	text, err := json.Marshal(map[string]any{"Replace": p.overlay})
	path := filepath.Join(dir, "overlay.json")
	return "-overlay=" + path, errors.Join(err, os.WriteFile(path, text, 0o600))
}

// program is what is being instrumented.
type program struct {
	dir      string
	packages []*goPackage // with all that they import, which comes first
	main     goModule

	fset    *token.FileSet
	overlay map[string]string
	sites   int
}

// goPackage and goModule are what go list says.
type goPackage struct {
	ImportPath, Dir, Export  string
	Standard, DepOnly        bool
	GoFiles, CompiledGoFiles []string
	ImportMap                map[string]string
	Module                   *goModule
}

type goModule struct {
	Path, Dir, Version, GoVersion string
	Replace                       *goModule
}

func (p *program) list(run Go, sources []string) error {
	// Compiling the program as it is gives the types of its imports, and its errors in its own words.
	text, err := run(append([]string{"list", "-buildvcs=false", "-deps", "-export", "-compiled",
		"-json=ImportPath,Dir,Export,Standard,DepOnly,GoFiles,CompiledGoFiles,ImportMap,Module"}, sources...)...)
	for decoder := objectsIn(text); err == nil && decoder.More(); {
		p.packages = append(p.packages, new(goPackage))
		err = decoder.Decode(p.packages[len(p.packages)-1])
	}
	if err != nil {
		return err
	}
	if text, err = run("list", "-m", "-json"); err != nil {
		return err
	}
	return objectsIn(text).Decode(&p.main)
}

// objectsIn passes over what go says before its results, such as that it is downloading.
func objectsIn(output []byte) *json.Decoder {
	return json.NewDecoder(bytes.NewReader(output[max(bytes.Index(output, []byte("{\n\t\"")), 0):]))
}

// wants reports whether a package is to be instrumented: the user's own, or one of
// Go's that is copied. Modules that go has downloaded cannot be overlaid.
func (p *program) wants(pkg *goPackage) bool {
	if pkg.Standard {
		return copied[pkg.ImportPath] != ""
	}
	if folder, ours := strings.CutPrefix(pkg.ImportPath, "github.com/gorcce/gorcce/"); ours && pkg.DepOnly {
		folder, _, _ = strings.Cut(folder, "/")
		return folder == "examples" || folder == "course" || strings.Contains(pkg.ImportPath, "/testdata/")
	}
	m := pkg.Module
	if m == nil {
		return true
	}
	downloaded := m.Dir != "" && cmp.Or(m.Replace, m).Version != "" // a vendored module has no Dir
	underProbes := strings.HasPrefix(m.Path, "golang.org/x/") || m.Path == "github.com/edsrzf/mmap-go"
	return !downloaded && !underProbes && version.Compare("go"+m.GoVersion, "go1.21") >= 0 // the probes are generic
}

func (p *program) instrument(pkg *goPackage) error {
	var files []*rewriter
	var trees []*ast.File
	for _, name := range pkg.CompiledGoFiles {
		path := name
		if !filepath.IsAbs(name) {
			path = filepath.Join(pkg.Dir, name)
		}
		source, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		tree, err := parser.ParseFile(p.fset, path, source, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		// What cgo has generated is needed for its types only.
		if trees = append(trees, tree); slices.Contains(pkg.GoFiles, name) && p.overlay[path] == "" {
			files = append(files, &rewriter{fset: p.fset, file: tree, source: source, library: pkg.Standard})
		}
	}
	checked, info, err := p.check(pkg, trees)
	if err != nil {
		return err
	}
	tests := map[types.Object]bool{}
	for _, r := range files {
		r.pkg, r.info, r.tests = checked, info, tests
		r.findTests()
	}
	for _, r := range files {
		r.firstSite = p.sites
		path := p.fset.File(r.file.FileStart).Name()
		if pkg.Standard {
			path = filepath.Join(p.main.Dir, copyFolder, pkg.ImportPath, filepath.Base(path))
		}
		p.overlay[path] = filepath.Join(p.dir, fmt.Sprintf("%d-%s", len(p.overlay), filepath.Base(path)))
		if err := os.WriteFile(p.overlay[path], []byte(r.rewrite(p.main.Path+"/"+copyFolder+"/")), 0o600); err != nil {
			return err
		}
		p.sites += len(r.sites)
	}
	return nil
}

// check works out the types of a package that is known to compile.
func (p *program) check(pkg *goPackage, files []*ast.File) (*types.Package, *types.Info, error) {
	config := types.Config{Importer: importer.ForCompiler(p.fset, "gc", func(path string) (io.ReadCloser, error) {
		i := slices.IndexFunc(p.packages, func(other *goPackage) bool { return other.ImportPath == cmp.Or(pkg.ImportMap[path], path) })
		if i < 0 {
			return nil, errors.New("go list does not name it")
		}
		return os.Open(p.packages[i].Export)
	})}
	if pkg.Module != nil && pkg.Module.GoVersion != "" {
		config.GoVersion = "go" + pkg.Module.GoVersion
	}
	info := &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
		Selections: map[*ast.SelectorExpr]*types.Selection{}, FileVersions: map[*ast.File]string{},
	}
	checked, err := config.Check(pkg.ImportPath, p.fset, files, info)
	if err != nil {
		err = fmt.Errorf("%w; rccerun was built with %s, so if your Go is newer, install gorcce again with it", err, runtime.Version())
	}
	return checked, info, err
}
