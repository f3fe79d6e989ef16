//go:build full

package report_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/gorcce/gorcce/internal/testkit"
)

// TestPagesInChromium makes the pages, and has testdata/browser.js use them. It
// needs node and chromium on PATH, and "npm ci" to have been run in this folder.
func TestPagesInChromium(t *testing.T) {
	dir, program := t.TempDir(), demo(t)
	for _, run := range []struct {
		name, flags string
		status      int
		args        []string
	}{
		{"relay", "-nue 4 -sim", 0, []string{"relay", `</script><img id="injected" src=x>`}},
		{"sum", "-nue 48 -mode goroutine -sim", 0, []string{"sum"}},
		{"native", "-nue 48 -mode goroutine", 0, []string{"late", "10"}},
		{"large", "-nue 1024 -mesh 32x16 -mode goroutine -sim", 0, []string{"late", "2"}},
		{"capped", "-nue 48 -mode goroutine -sim", 3, []string{"deadlock", "1200"}},
		{"race", "-nue 3 -check", 3, []string{"race"}},
		{"power", "-nue 8 -sim", 0, []string{"power"}},
	} {
		s := saved{os.DevNull, filepath.Join(dir, run.name+".html")}
		result := testkit.Run(t, s.args("-stats "+run.flags, append([]string{program}, run.args...)...)...).Expect(t, run.status)
		if err := os.WriteFile(filepath.Join(dir, run.name+".txt"), []byte(result.Stderr), 0o600); err != nil {
			t.Fatal(err)
		}
		if size := len(contents(t, s.page)); size > 30e6 {
			t.Errorf("the page %s has %d bytes", run.name, size)
		}
	}
	if result := testkit.Exec(t, testkit.Command(t, "node", "testdata/browser.js", dir)); result.Status != 0 || testing.Verbose() {
		t.Log(result)
		result.Expect(t, 0)
	}
}
