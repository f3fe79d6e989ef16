package search

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gorcce/gorcce/internal/testkit"
)

// program is a build of testdata's programs, and a mode.
type program struct{ name, mode, path string }

func inBothModes(goPath, cPath string) []program {
	return []program{{"Go/goroutine", "goroutine", goPath}, {"Go/process", "process", goPath}, {"C/goroutine", "goroutine", cPath}, {"C/process", "process", cPath}}
}

func plainPrograms(t testing.TB) []program {
	return inBothModes(testkit.CompileGo(t, "./testdata/ue"), testkit.CompileC(t, "testdata/ue.c"))
}

func (p program) run(t testing.TB, ues int, flags, args string) testkit.Result {
	t.Helper()
	r := testkit.Run(t, slices.Concat([]string{"-mode", p.mode, "-nue", strconv.Itoa(ues)}, strings.Fields(flags), []string{p.path}, strings.Fields(args))...)
	if strings.Contains(r.Stderr, bySeed) {
		t.Errorf("the search has missed a failure: %v", r)
	}
	return r
}

func each(t *testing.T, programs []program, test func(*testing.T, program)) {
	for _, p := range programs {
		t.Run(p.name, func(t *testing.T) { test(t, p) })
	}
}

// ends checks the status, the last line and other words.
func ends(t *testing.T, r testkit.Result, status int, last string, says ...string) {
	t.Helper()
	if r.Expect(t, status, says...); !strings.HasSuffix(r.Stderr, last+"\n") {
		t.Errorf("want it to end with %q: %v", last, r)
	}
}

// replay runs the command that a search has printed, which must fail in the same way.
func replay(t *testing.T, searched testkit.Result, flags string) {
	t.Helper()
	_, command, _ := strings.Cut(searched.Stderr, "to replay it:\n")
	command, _, _ = strings.Cut(command, "\n")
	replayed := testkit.Exec(t, exec.Command("sh", "-c", strings.Replace(command, " -schedule", " "+flags+" -schedule", 1))).Expect(t, searched.Status)
	if replayed.Stdout != searched.Stdout || !strings.HasPrefix(searched.Stderr, replayed.Stderr) {
		t.Errorf("searched: %v\nreplayed: %v", searched, replayed)
	}
}

func TestEveryLanguageAndMode(t *testing.T) {
	testkit.Long(t)
	each(t, plainPrograms(t), func(t *testing.T, p program) {
		ends(t, p.run(t, 4, "-exhaustive -check", "fanin"), 0, " 6 schedules", "nothing fails")
		ends(t, p.run(t, 4, "-exhaustive", "ring"), 0, " 1 schedule")
		ends(t, p.run(t, 3, "-exhaustive", "count lock"), 0, " 6 schedules")
		spent := p.run(t, 4, "-exhaustive -budget 2", "fanin")
		if ends(t, spent, 4, " 2 schedules", "unfinished", "raise the budget"); strings.Contains(spent.Stderr, "pass") || spent.Stdout != "" {
			t.Error(spent)
		}

		if !regexp.MustCompile(`\n  \w+\.(go|c):\d+: not every order`).MatchString(spent.Stderr) {
			t.Errorf("a spent budget names no line: %v", spent)
		}

		status := map[byte]int{'G': 1, 'C': 7}[p.name[0]]
		searched := p.run(t, 5, "-exhaustive", "rare").Expect(t, status, "round 1) gets the message of UE 3", "round 3) gets the message of UE 4")
		report := filepath.Join(t.TempDir(), "report.html")
		replay(t, searched, "-report "+report)
		if _, err := os.Stat(report); err != nil || strings.Count(searched.Stdout, "\n") != 1 {
			t.Errorf("want a report, and the output of one run: %v\n%v", err, searched)
		}
	})
}

func TestWaitLists(t *testing.T) {
	c := plainPrograms(t)[2]
	ends(t, c.run(t, 4, "-exhaustive -check", "waitany"), 0, " 6 schedules")
	c.run(t, 3, "-exhaustive -check", "testany").Expect(t, 0, "nothing fails")
	for _, call := range []string{"waitany", "testany"} {
		replay(t, c.run(t, 4, "-exhaustive", call+" 312").Expect(t, 7, "312\n"), "")
	}
}

func TestLoadsAndStores(t *testing.T) {
	testkit.Long(t)
	each(t, inBothModes(testkit.InstrumentGo(t, "./testdata/ue"), testkit.CompileC(t, "-instrument", "-O1", "testdata/ue.c")), func(t *testing.T, p program) {
		const flags = "-instrument -exhaustive"
		lost := p.run(t, 2, flags, "count none").Expect(t, map[byte]int{'G': 1, 'C': 7}[p.name[0]], "'s store (")
		replay(t, lost, "")
		ends(t, p.run(t, 3, flags+" -check", "count lock"), 0, " 6 schedules")
		ends(t, p.run(t, 2, flags, "count spin"), 0, " 2 schedules")
		ends(t, p.run(t, 3, flags, "relay 2"), 0, " 1 schedule")
		p.run(t, 3, flags, "relay 1").Expect(t, 3, "can never end")
	})
}

func TestASpinThatTheSearchCannotSeeIsStopped(t *testing.T) {
	testkit.Long(t)
	plainPrograms(t)[2].run(t, 2, "-exhaustive -watchdog 200ms", "relay 0").Expect(t, 3, "watchdog", " 1 schedule\n")
}

func TestBadUsage(t *testing.T) {
	for flags, says := range map[string]string{
		"-budget 5":                  "-budget needs -exhaustive",
		"-exhaustive -budget 0":      "above 0",
		"-exhaustive -explore 3":     "use one of them",
		"-schedule 0 -seed 3":        "use one of them",
		"-exhaustive -charge-host 1": "does not repeat",
		"-schedule nonsense":         "is no schedule",
		"-schedule 7.1@0.1":          "names UE 7",
		"-schedule 0m.9=1":           "does not fit",
	} {
		plainPrograms(t)[0].run(t, 3, flags, "fanin").Expect(t, 2, says)
	}
}
