package search

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/gorcce/gorcce/internal/testkit"
)

func TestUEsThatShareAFile(t *testing.T) {
	testkit.Long(t)
	goPath, cPath := testkit.CompileGo(t, "./testdata/files"), testkit.CompileC(t, "-g", "testdata/files.c")
	each(t, inBothModes(goPath, cPath), func(t *testing.T, p program) {
		t.Parallel()
		search := func(name string) testkit.Result {
			file := filepath.Join(t.TempDir(), "count")
			must(os.WriteFile(file, []byte("0"), 0o600)) // as an earlier run would have left it
			return p.run(t, 3, "-exhaustive -jobs 4", name+" "+file)
		}
		search("unlocked").Expect(t, noProof, `folder "count"`, map[string]string{goPath: "main.go:", cPath: "files.c:"}[p.path])
		search("closed-late").Expect(t, noProof, `folder "count"`)
		search("listed").Expect(t, noProof, "in a race")
		search("claims").Expect(t, noProof, "in a race")
		search("locks-a-log").Expect(t, noProof, "in a race")
		search("offsets").Expect(t, noProof, "in a race")
		search("makes-a-folder").Expect(t, noProof, `left "count.d" behind`)
		search("makes-a-missing-folder").Expect(t, noProof, `"count.d", perhaps in a race`)
		search("counts-runs").Expect(t, noProof, "an earlier run")
		search("parts").Expect(t, proved)
		search("locked").Expect(t, proved, " 6 schedules")
		// A launcher with one CPU for Go cannot answer the kernel while it starts a process.
		testkit.Exec(t, testkit.Command(t, "env", "GOMAXPROCS=1", "rccerun", "-nue=2", "-mode", p.mode, "-exhaustive", p.path, "log", filepath.Join(t.TempDir(), "log"))).Expect(t, proved)
		search("log").Expect(t, proved)
		search("input").Expect(t, proved)
	})
}
