package search

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/gorcce/gorcce/internal/testkit"
)

// A comment after each program's name says what a search must find. If that is no
// proof, it must name the line that is marked with an arrow.
var verdictComment = regexp.MustCompile(`"([a-z-]+)"(?::|\)\) \{) // (fails|passes|is no proof)(?:; without probes it (passes|is no proof))?$`)

func searchEach(t *testing.T, path string, p program, probes bool) {
	source, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	lines := strings.Split(string(source), "\n")
	for i, line := range lines {
		m := verdictComment.FindStringSubmatch(line)
		if m == nil || !probes && m[3] == "" {
			continue
		}
		verdict := map[bool]string{true: m[2], false: m[3]}[probes]
		t.Run(m[1], func(t *testing.T) {
			switch r := p.run(t, 2, "-exhaustive", m[1]); verdict {
			case "passes":
				r.Expect(t, 0, "the search is complete")
			case "fails":
				r.Expect(t, 1, "to replay it")
			default:
				r.Expect(t, 4, "shared memory")
				for at := i + 1; at < len(lines) && !verdictComment.MatchString(lines[at]); at++ {
					if strings.HasSuffix(lines[at], "// <-") {
						r.Expect(t, 4, fmt.Sprintf("%s:%d: ", filepath.Base(path), at+1))
					}
				}
			}
		})
	}
}

func TestSharedMemoryInGo(t *testing.T) {
	testkit.Long(t)
	p := program{mode: "goroutine", path: testkit.InstrumentGo(t, "./testdata/shared")}
	searchEach(t, "testdata/shared/main.go", p, true)
	for _, name := range []string{"counts-globally", "drains", "drains-by-select"} {
		p.run(t, 2, "-exhaustive", name).Expect(t, 4, "counts its turns")
	}
	for _, name := range []string{"sends-in-map-order", "agrees-on-map-order", "ranges-twice", "takes-any-key", "three-keys"} {
		p.run(t, 2, "-exhaustive", name).Expect(t, 4, "main.go:", "range over a map")
	}
	for _, name := range []string{"selects", "ranges-over-a-sync-map"} {
		p.run(t, 2, "-exhaustive", name).Expect(t, 4, "main.go:", "at random")
	}
	p.run(t, 2, "-exhaustive", "reads-a-file").Expect(t, 4, "main.go:", "uses a file")
	p.run(t, 2, "-exhaustive", "workers").Expect(t, 4, "main.go:", "another thread")
}

func TestSharedMemoryInC(t *testing.T) {
	const path = "testdata/shared.c"
	probed := program{mode: "goroutine", path: testkit.CompileC(t, "-instrument", "-O2", path)}
	t.Run("probes", func(t *testing.T) { searchEach(t, path, probed, true) })
	t.Run("none", func(t *testing.T) {
		searchEach(t, path, program{mode: "process", path: testkit.CompileC(t, "-g", "-O2", path)}, false)
	})
	probed.run(t, 2, "-check -exhaustive", "atomics").Expect(t, 0, "found nothing")
	probed.run(t, 2, "-check", "put-from-shared").Expect(t, 3, "shared-race", "(RCCE_put at", "shared.c:18: the block is allocated here")
}
