//go:build full

package instrument_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gorcce/gorcce/internal/testkit"
	"github.com/gorcce/gorcce/internal/tools/instrument"
)

// Go's own packages are code that was written with no thought of our rewriting.
func TestStandardPackagesPassTheirTestsWithProbes(t *testing.T) {
	usesTools(t)
	dir := t.TempDir()
	run := func(args ...string) ([]byte, error) {
		cmd := exec.CommandContext(t.Context(), "go", args...)
		cmd.Dir = dir
		return cmd.CombinedOutput()
	}
	must := func(output []byte, err error) string {
		t.Helper()
		if err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
		return string(output)
	}
	must(run("mod", "init", "copies"))
	must(run("work", "init", ".", testkit.Root()))
	root := strings.TrimSpace(must(run("env", "GOROOT")))
	for _, name := range []string{"container/list", "regexp/syntax", "text/scanner"} {
		must(nil, os.CopyFS(filepath.Join(dir, name), os.DirFS(filepath.Join(root, "src", name))))
	}
	overlay, err := instrument.Overlay(run, t.TempDir(), "-test", "./...")
	must(nil, err)
	if output := must(run("test", overlay, "-vet=off", "-short", "./...")); strings.Count(output, "ok  \t") != 3 {
		t.Error(output)
	}
}
