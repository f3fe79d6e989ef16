package search

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gorcce/gorcce/internal/hw/event"
	"github.com/gorcce/gorcce/internal/hw/spec"
	"github.com/gorcce/gorcce/internal/job"
	executable "github.com/gorcce/gorcce/internal/job/program"
	"github.com/gorcce/gorcce/internal/machine"
	"github.com/gorcce/gorcce/internal/testkit"
)

var (
	scripts     = flag.Int("scripts", 4, "how many random programs to compare with their runs")
	firstScript = flag.Uint64("script", 0, "the seed of the first")
	samples     = flag.Int("samples", 200, "how many seeds to run each with")
)

// newScript makes a program for testdata/script that cannot deadlock, by adding to all UEs in one order.
//
//	s r        send to, and receive from, a UE     S R, L M, U V   open the same: short, long, tagged; 9 is anyone
//	t T        test the newest request n times, or until it is over     w a   wait for it, or for any
//	k C        look at its accessors; cancel it, and open it again      p     probe
//	f g G      set a UE's flag; read its own n times, or until it is set
//	u v, x y   put and get; store and load through a pointer            l c   add under a lock, and to a counter
//	n N        notify; wait for that with a timeout                     b B   a barrier, and one with a timeout
//	z          sleep for longer than a timeout
func newScript(r *rand.Rand) []string {
	ues := make([]string, 2+r.IntN(2))
	one := func(ops string) string {
		all := strings.Split(ops, ",")
		return all[r.IntN(len(all))]
	}
	add := func(ue int, ops string, peer int) {
		ues[ue] += " " + strings.ReplaceAll(ops, "#", fmt.Sprint(peer))
	}
	everyone := func(op string) {
		for ue := range ues {
			add(ue, op, 0)
		}
	}
	wild := r.IntN(3) == 0 // then no send blocks, since a later one may take its receive
	for range 2 + r.IntN(2) {
		a, b := r.IntN(len(ues)), r.IntN(len(ues)-1)
		if b >= a {
			b++
		}
		if r.IntN(2) == 0 {
			pair := strings.Split(one("x|y,x|x y,l|l,c|c,u#|v#,f#|g1,f#|g3,z f#|g66,f#|G,x f#|g1 y,n#|N,z n#|N"), "|")
			add(a, pair[0], b)
			add(b, pair[1], b)
			if r.IntN(8) == 0 {
				everyone("B")
			}
			continue
		}
		pair, ends := strings.Split(one("S#|R#,S#|R#,L#|M#,U#|V#,s#|R#,S#|r#"), "|"), "w,T,t1,t2,k,k t1,a,C,"
		if wild {
			pair, ends = []string{"S#", "R9"}, "t1,t2,k,k t1,C,"
		}
		add(a, pair[0], b)
		add(b, one("p# ,,,")+pair[1], a)
		if r.IntN(2) == 0 {
			everyone("b")
		}
		add(a, one(ends), 0)
		add(b, one(ends), 0)
	}
	return ues
}

// outcomes collects what the runs of a job print.
type outcomes struct {
	job.Job
	runs []*job.Result
}

func (o *outcomes) collect(*spec.Spec) (event.Consumer, job.Conclusion) {
	return nil, func(_ *machine.Machine, r *job.Result) { o.runs = append(o.runs, r) }
}

func (o *outcomes) take() (all []string) {
	for _, r := range o.runs {
		if s := r.Spec.Schedule; r.Err == nil && (s == nil || !s.Pretends()) {
			all = append(all, strings.Join(slices.Sorted(strings.Lines(string(r.Stdout.Kept))), ""))
		}
	}
	o.runs = nil
	slices.Sort(all)
	return slices.Compact(all)
}

// This oracle needs no model: whatever a native run or a seed does, the search must have done too.
func TestEveryOutcomeOfARunIsOneOfTheSearchs(t *testing.T) {
	testkit.Long(t)
	for name, build := range map[string]func(*testing.T) string{
		"Go": func(t *testing.T) string { return testkit.InstrumentGo(t, "./testdata/script") },
		"C":  func(t *testing.T) string { return testkit.CompileC(t, "-instrument", "-O1", "testdata/script.c") },
	} {
		for i := range uint64(*scripts) {
			t.Run(fmt.Sprint(name, "/", *firstScript+i), func(t *testing.T) {
				t.Parallel()
				compareOutcomes(t, build(t), newScript(rand.New(rand.NewPCG(*firstScript+i, 1))))
			})
		}
	}
}

func compareOutcomes(t *testing.T, path string, script []string) {
	p := &executable.Program{Args: append([]string{path}, script...)}
	defer p.Close()
	o := &outcomes{Job: job.Job{Spec: spec.Spec{UEs: len(script)}, Program: p, Quiet: true}}
	o.Tools = []job.Tool{o.collect}
	if err := p.Find(t.Context()); err != nil {
		t.Fatal(err)
	}
	for range 5 {
		if r := o.Run(t.Context()); r.Err != nil {
			t.Fatalf("%q natively: %v", script, r.Err)
		}
	}
	o.Spec.Instrument = true
	if r := o.Explore(t.Context(), job.Seeds{Count: *samples}, 1, func() {}); r.Err != nil {
		t.Fatalf("%q with seed %d: %v", script, r.Spec.Seed, r.Err)
	}
	sampled := o.take()
	s := o.Exhaust(t.Context(), job.Budget{Turns: 300}, 1, func(int) {})
	searched := o.take()
	t.Logf("%q: %d outcomes sampled, and %d in %d schedules; uncovered: %q", script, len(sampled), len(searched), s.Schedules, s.Uncovered)
	if len(s.Uncovered) == 1 && strings.Contains(s.Uncovered[0], "reads the fields") && strings.Contains(fmt.Sprint(script), "k") {
		return // which in C is rightly no proof
	}
	if s.Err != nil {
		t.Fatalf("%q: %v", script, s.Err)
	}
	for _, outcome := range sampled {
		if !slices.Contains(searched, outcome) {
			t.Errorf("%q: the search has missed\n%s", script, outcome)
		}
	}
}
