package corpus

import (
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/gorcce/gorcce/internal/testkit"
	"github.com/gorcce/gorcce/internal/tools/instrument"
)

// testInstrumented runs the programs of a source file, which have been built into binary.
func testInstrumented(t *testing.T, path, binary string) {
	for name, want := range marked(t, path) {
		t.Run(name, func(t *testing.T) {
			status, mode := 3, "process"
			if want.kind == "shared-variable" {
				mode = "goroutine"
				if findings := findingsOf(t, 0, "-instrument", binary, name, "buggy"); len(findings) > 0 {
					t.Errorf("as processes: %v", findings)
				}
			}
			if !want.fails() {
				status = 0
			}
			want.expect(t, findingsOf(t, status, "-instrument", "-mode", mode, binary, name, "buggy"))
			for _, seed := range []string{"0", "1", "2"} {
				if findings := findingsOf(t, 0, "-instrument", "-mode", mode, "-seed", seed, binary, name, "fixed"); len(findings) > 0 {
					t.Errorf("the twin, seed %s: %v", seed, findings)
				}
			}
		})
	}
}

func TestLoadsAndStoresInGo(t *testing.T) {
	t.Parallel()
	testInstrumented(t, "testdata/pointers/go/main.go", testkit.InstrumentGo(t, "./testdata/pointers/go"))
}

// The programs of TestGo must give the same findings, and their twins none, when their loads and stores are seen.
func TestGoWithProbes(t *testing.T) {
	t.Parallel()
	run := func(args ...string) ([]byte, error) {
		return exec.CommandContext(t.Context(), "go", args...).CombinedOutput()
	}
	overlay, err := instrument.Overlay(run, t.TempDir(), "-test", ".")
	if err != nil {
		t.Fatal(err)
	}
	binary := filepath.Join(t.TempDir(), "corpus")
	if output, err := run("test", overlay, "-vet=off", "-c", "-o", binary); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	cmd := testkit.Command(t, binary, "-test.run", "^TestGo$")
	cmd.Env = append(cmd.Environ(), "RCCE_INSTRUMENT=1")
	testkit.Exec(t, cmd).Expect(t, 0, "PASS")
}
