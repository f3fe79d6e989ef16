package report_test

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gorcce/gorcce/chip"
	"github.com/gorcce/gorcce/internal/testkit"
	"github.com/gorcce/gorcce/internal/tools/report"
	"github.com/gorcce/gorcce/rcce"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func build(t *testing.T, dir string) string {
	t.Helper()
	return testkit.CompileGo(t, filepath.Join(testkit.Root(), dir))
}

func demo(t *testing.T) string { return build(t, "internal/tools/report/testdata/demo") }

// saved is the two files of one run.
type saved struct{ trace, page string }

func newSaved(t testing.TB) saved {
	dir := t.TempDir()
	return saved{filepath.Join(dir, "run.json"), filepath.Join(dir, "run.html")}
}

func (s saved) args(flags string, program ...string) []string {
	return slices.Concat([]string{"-trace", s.trace, "-report", s.page}, strings.Fields(flags), program)
}

func save(t *testing.T, status int, flags string, program ...string) saved {
	t.Helper()
	s := newSaved(t)
	testkit.Run(t, s.args(flags, program...)...).Expect(t, status)
	return s
}

func contents(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func (s saved) read(t *testing.T) *report.Trace {
	t.Helper()
	trace, err := report.Read(s.trace)
	if err != nil {
		t.Fatal(err)
	}
	return trace
}

func TestARelayOnEitherClockAndInEitherMode(t *testing.T) {
	for _, flags := range []string{"-mode process", "-mode goroutine", "-sim -mode process", "-sim -mode goroutine"} {
		s := newSaved(t)
		result := testkit.Run(t, s.args("-nue 5 -stats "+flags, demo(t), "relay")...).Expect(t, 0)
		if !strings.Contains(strings.Join(strings.Fields(result.Stderr), " "), "point to point 4 4000") || result.Stdout != "" {
			t.Errorf("%s: want 4 messages of 1000 bytes on stderr:\n%v", flags, result)
		}
		calls, arrows := s.viewed(t)
		if len(calls) != 8 || len(arrows) != 4 {
			t.Errorf("%s: %d calls and %d arrows, want 8 and 4", flags, len(calls), len(arrows))
		}
		trace := s.read(t)
		for _, c := range trace.Calls {
			if site := trace.Sites[c.Site]; site.Source == nil || !strings.Contains(site.Source[site.Line-site.First], "rcce."+c.Name) {
				t.Errorf("%s: %s has the site %+v", flags, c.Name, site)
			}
		}
		last := trace.UEs[4]
		if trace.Sim && (math.Abs(float64(last.Computing)-20000*1875) > 1e4 || last.Computing+last.Transferring+last.Waiting != trace.End) {
			t.Errorf("%s: the last UE computes 20000 cycles at 533 MHz and ends at %d ps, but has %+v", flags, trace.End, last)
		}
	}
}

func TestSimulatedTracesAreIdentical(t *testing.T) {
	for _, c := range []struct {
		status  int
		program []string
	}{
		{0, []string{demo(t), "late", "5"}},
		{0, []string{demo(t), "power"}},
		{3, []string{demo(t), "deadlock", "2"}},
		{1, []string{demo(t), "fail"}},
		{0, []string{build(t, "examples/directput")}},
	} {
		first := save(t, c.status, "-nue 8 -sim", c.program...)
		for _, mode := range []string{"process", "goroutine"} {
			again := save(t, c.status, "-nue 8 -sim -mode "+mode, c.program...)
			if !bytes.Equal(contents(t, first.trace), contents(t, again.trace)) {
				t.Errorf("%v: the trace of -mode %s differs from the first", c.program, mode)
			}
		}
	}
}

func totals(trace *report.Trace) (program report.Traffic, all int64) {
	for _, p := range trace.Pairs {
		program.Messages, program.Bytes = program.Messages+p.Program.Messages, program.Bytes+p.Program.Bytes
		all += p.Program.Messages + p.Collective.Messages + p.Signals
	}
	return program, all
}

func TestEveryModelsMessagesAreCountedAndDrawn(t *testing.T) {
	// Worked out from the programs, for 4 UEs. Direct put stays at home along Y and Z.
	for name, want := range map[string]report.Traffic{
		"gory":          {Messages: 4 * 10, Bytes: 4 * 10 * 32},
		"gaspihalo":     {Messages: 4 * 50 * 2, Bytes: 4 * 50 * 2 * 8},
		"gaspic/ring.c": {Messages: 4, Bytes: 4 * 8},
		"directput":     {Messages: 4 * 3 * (4 + 2*(8+24)), Bytes: 4 * 6 * 2 * (16 + 48) << 10},
		"scu":           {Messages: 4 * 13, Bytes: 4 * 4 * (200 + 200 + 21 + 280 + 400 + 30 + 108 + 308 + 88 + 4*72)},
	} {
		compile := testkit.CompileGo
		if filepath.Ext(name) == ".c" {
			compile = testkit.CompileC
		}
		program := compile(t, filepath.Join(testkit.Root(), "examples", name))
		for _, clock := range []string{"", "-sim"} {
			s := save(t, 0, "-nue 4 "+clock, program)
			got, all := totals(s.read(t))
			if _, arrows := s.viewed(t); got != want || int64(len(arrows)) != all {
				t.Errorf("%s %s: the program sends %+v, want %+v; %d arrows for %d in all", name, clock, got, want, len(arrows), all)
			}
		}
	}
}

func TestCProgramsAreRecordedHoweverTheyEnd(t *testing.T) {
	program := testkit.CompileC(t, filepath.Join(testkit.Root(), "internal/tools/report/testdata/demo.c"))
	for _, c := range []struct {
		ending, problems string
		status           int
	}{{"well", "", 0}, {"deadlock", "Deadlock", 3}, {"abort", "UE 2 failed", 134}} {
		for _, clock := range []string{"", "-sim"} {
			trace, problems := save(t, c.status, "-nue 3 "+clock, program, c.ending).read(t), ""
			for _, p := range trace.Problems {
				problems += p.Title
			}
			if got, _ := totals(trace); got != (report.Traffic{Messages: 2, Bytes: 2000}) || problems != c.problems {
				t.Errorf("%s %s: the traffic is %+v, and the problems are %q", c.ending, clock, got, problems)
			}
			call := trace.Calls[slices.IndexFunc(trace.Calls, func(c report.Call) bool { return c.Name == "RCCE_send" })]
			if site := trace.Sites[call.Site]; runtime.GOOS == "linux" && !strings.Contains(site.Source[site.Line-site.First], "RCCE_send(") {
				t.Errorf("%s %s: the send has the site %+v", c.ending, clock, site)
			}
		}
	}
}

func TestProblemsAreRecorded(t *testing.T) {
	for _, clock := range []string{"", "-sim"} {
		s := save(t, 3, "-nue 3 "+clock, demo(t), "deadlock", "1")
		if p := s.read(t).Problems; len(p) != 1 || !slices.Equal(p[0].Cycle, []int{0, 1, 2}) || len(p[0].Marks) != 3 {
			t.Errorf("a deadlock is recorded as %+v", p)
		}
		if calls, _ := s.viewed(t); len(calls) != 6 {
			t.Errorf("a deadlock has %d calls, want each UE's barrier and its send", len(calls))
		}
	}
	if p := save(t, 1, "-nue 3", demo(t), "fail").read(t).Problems; len(p) != 1 || p[0].Marks[0].UE != 1 || !strings.Contains(p[0].Text, "out of luck") {
		t.Errorf("a panic is recorded as %+v", p)
	}
	if p := save(t, 124, "-nue 2 -mode goroutine -timeout 50ms", demo(t), "forever").read(t).Problems; len(p) != 1 || !strings.Contains(p[0].Text, "50ms") {
		t.Errorf("a timeout is recorded as %+v", p)
	}
	if p := save(t, 3, "-nue 3 -check", demo(t), "race").read(t).Problems; len(p) != 1 || len(p[0].Marks) != 2 || !strings.Contains(p[0].Title, "mpb-race") {
		t.Errorf("a race is recorded as %+v", p)
	}
}

func TestAnInterruptedRunIsRecorded(t *testing.T) {
	s := newSaved(t)
	cmd := testkit.Command(t, testkit.Tool(t, "rccerun"), s.args("-nue 2", demo(t), "forever")...)
	stdout, err := cmd.StdoutPipe()
	if err = errors.Join(err, cmd.Start()); err != nil {
		t.Fatal(err)
	}
	_, err = bufio.NewReader(stdout).ReadString('\n')
	if err = errors.Join(err, cmd.Process.Signal(os.Interrupt)); err != nil {
		t.Fatal(err)
	}
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != 130 {
		t.Errorf("rccerun ended with %v", err)
	}
	if trace := s.read(t); len(trace.Problems) != 1 || len(trace.Calls) == 0 || len(contents(t, s.page)) == 0 {
		t.Errorf("the trace has the problems %+v and the calls %+v", trace.Problems, trace.Calls)
	}
}

func TestASavedTraceGivesTheSamePage(t *testing.T) {
	s, later := save(t, 3, "-nue 4 -sim", demo(t), "deadlock", "3"), newSaved(t)
	testkit.Run(t, later.args("-stats -from-trace", s.trace)...).Expect(t, 0, "statistics: 4 UEs")
	if !bytes.Equal(contents(t, s.page), contents(t, later.page)) || !bytes.Equal(contents(t, s.trace), contents(t, later.trace)) {
		t.Error("the files made from the trace differ from the run's")
	}
}

func TestBadOutputsAreRefusedBeforeTheRun(t *testing.T) {
	dir, hello := t.TempDir(), build(t, "examples/hello")
	old, fresh := filepath.Join(dir, "old.json"), filepath.Join(dir, "fresh.json")
	if err := os.WriteFile(old, []byte("precious"), 0o600); err != nil {
		t.Fatal(err)
	}
	for want, args := range map[string][]string{
		"no such file or directory":  {"-nue", "2", "-trace", old, "-report", filepath.Join(dir, "none", "x.html"), hello},
		"is a directory":             {"-nue", "2", "-trace", fresh, "-report", dir, hello},
		"a file of its own":          {"-nue", "2", "-trace", fresh, "-report", dir + "/./fresh.json", hello},
		"would overwrite":            {"-from-trace", old, "-report", old},
		"starts with a dash":         {"-nue", "2", "-trace", "-sim", hello},
		"no program to run":          {"-nue", "2", "-trace", old},
		"needs -report":              {"-from-trace", old},
		"leave out the program":      {"-from-trace", old, "-stats", hello},
		"leave out -nue, -sim":       {"-sim", "-nue", "2", "-from-trace", old, "-stats"},
		"pi.go is named like source": {"-nue", "2", "-report", filepath.Join(dir, "pi.go"), hello},
		"pi.c is named like source":  {"-nue", "2", "-trace", filepath.Join(dir, "pi.c"), hello},
		"pi.h is named like source":  {"-nue", "2", "-findings", filepath.Join(dir, "pi.h"), hello},
		"not a whole trace":          {"-from-trace", old, "-stats"},
	} {
		if r := testkit.Run(t, args...).Expect(t, 2, want); r.Stdout != "" {
			t.Errorf("%v ran the program", args)
		}
	}
	if _, err := os.Stat(fresh); err == nil || string(contents(t, old)) != "precious" {
		t.Error("a refused run has changed its outputs")
	}
}

func TestRunWritesBothFiles(t *testing.T) {
	s := newSaved(t)
	app := func(ue *rcce.UE) error { return rcce.Recv(ue, make([]byte, 1), 1-ue.Rank()) }
	_, err := rcce.Run(context.Background(), rcce.Config{UEs: 2, TraceFile: s.trace, ReportFile: s.page}, app)
	if !errors.Is(err, rcce.ErrDeadlock) || s.read(t).Problems[0].Title != "Deadlock" || !bytes.Contains(contents(t, s.page), []byte("rcce.Recv(ue")) {
		t.Errorf("the deadlock (%v) is not in the files", err)
	}
	if _, err := rcce.Run(context.Background(), rcce.Config{UEs: 2, TraceFile: t.TempDir()}, app); !errors.Is(err, rcce.ErrConfig) {
		t.Errorf("a folder as the trace gives %v", err)
	}
}

// BenchmarkRecording reports how many times longer a simulated run takes with each
// output, the writing of its file included. The run does nothing but communicate,
// which is the worst case.
func BenchmarkRecording(b *testing.B) {
	app := func(ue *rcce.UE) (err error) {
		out, in, n := make([]byte, 512), make([]byte, 512), ue.Size()
		for i := 0; i < 48000/n && err == nil; i++ {
			if err = rcce.SendRecv(ue, out, (ue.Rank()+1)%n, in, (ue.Rank()+n-1)%n); err == nil && i%10 == 0 {
				err = ue.World().Barrier()
			}
		}
		return err
	}
	s := newSaved(b)
	for _, ues := range []int{2, 48, 1024} {
		b.Run(fmt.Sprintf("ues=%d", ues), func(b *testing.B) {
			run := func(trace, page string) time.Duration {
				config, began := rcce.Config{UEs: ues, Sim: true, TraceFile: trace, ReportFile: page}, time.Now()
				if ues > 48 {
					config.Mesh = chip.Mesh{Width: 32, Height: 16}
				}
				if _, err := rcce.Run(b.Context(), config, app); err != nil {
					b.Fatal(err)
				}
				return time.Since(began)
			}
			var untraced, paged, traced time.Duration
			for b.Loop() {
				untraced, paged, traced = untraced+run("", ""), paged+run("", s.page), traced+run(s.trace, "")
			}
			b.ReportMetric(1000*untraced.Seconds()/float64(b.N), "untraced-ms")
			b.ReportMetric(float64(paged)/float64(untraced), "report/untraced")
			b.ReportMetric(float64(traced)/float64(untraced), "trace/untraced")
		})
	}
}
