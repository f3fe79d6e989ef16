package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/gorcce/gorcce/internal/tools/check"
)

// trial is the run of one seed, with its output held back.
type trial struct {
	*outcome
	seed           uint64
	stdout, stderr tail
}

func runTrial(ctx context.Context, j job, seed uint64) *trial {
	t := &trial{seed: seed}
	j.spec.Seed, j.stdin, j.stdout, j.stderr = seed, nil, &t.stdout, &t.stderr
	t.outcome = j.run(ctx)
	return t
}

// explore carries out -explore.
func (o *checkOptions) explore(c *command) (status int, taken bool) {
	if o.seeds.Count == 0 {
		return 0, false
	}
	j, err := c.newJob()
	if err == nil {
		err = o.prepareFile()
	}
	if err != nil {
		return c.refuse(err), true
	}
	t, warnings := o.search(*j)
	if context.Cause(c.ctx) != nil {
		say(c.stderr, "no seed from %d below %d has failed", o.seeds.First, t.seed)
		return c.refuse(nil), true
	}
	if t.status == 0 {
		t.findings = warnings
		o.sayAllPassed(c, t)
	} else {
		t.stdout.show(c.stdout, c.stderr)
		t.stderr.show(c.stderr, c.stderr)
		if t.status == statusUsage && t.failure == nil { // no seed would do
			return t.status, true
		}
		say(c.stderr, "seed %d fails; to replay it:\n  %s", t.seed, c.replay(t.seed))
	}
	if c.observed() {
		if again := runTrial(c.ctx, *j, t.seed); again.status != t.status {
			say(c.stderr, "seed %d ended differently when it was run again to be recorded:", t.seed)
			again.stderr.show(c.stderr, c.stderr)
			t.raise(again.status)
		}
	}
	j.complain(t.outcome, o.writeFile(t.seed, t.findings))
	return t.status, true
}

// search returns the first trial that fails, or else the last, and the warnings of those that pass.
func (o *checkOptions) search(j job) (*trial, []check.Finding) {
	// The last extension records a run in files, which only one seed is to do.
	c := *j.command
	c.extensions, j.command = c.extensions[:len(c.extensions)-1], &c

	var (
		mu       sync.Mutex
		passed   int
		warnings []check.Finding
	)
	progress := io.Discard
	if info, err := os.Stderr.Stat(); err == nil && info.Mode()&os.ModeCharDevice != 0 {
		progress = c.stderr
	}
	const wipeLine = "\r\x1b[K"
	count := func() { fmt.Fprintf(progress, wipeLine+"rccerun: %d of %d seeds have passed", passed, o.seeds.Count) }
	count()
	defer fmt.Fprint(progress, wipeLine)
	found := check.Explore(c.ctx, o.seeds, runtime.GOMAXPROCS(0), func(ctx context.Context, seed uint64) (*trial, bool) {
		t := runTrial(ctx, j, seed)
		mu.Lock()
		defer mu.Unlock()
		if t.status == 0 {
			passed++
			warnings = check.Merge(warnings, t.findings)
			count()
		}
		return t, t.status != 0
	})
	return found, warnings
}

func (o *checkOptions) sayAllPassed(c *command, last *trial) {
	if o.check {
		printFindings(c.stderr, last.findings)
	}
	hint := ""
	if !o.check {
		hint = "; add -check to look for races too"
	}
	say(c.stderr, "seeds %d to %d all pass%s", o.seeds.First, last.seed, hint)
}

// replay returns the command line that runs one seed, for a shell.
func (c *command) replay(seed uint64) string {
	words := []string{os.Args[0], "-seed", fmt.Sprint(seed)}
	for own := c.args[:len(c.args)-c.flags.NArg()]; len(own) > 0; {
		name, _, joined := strings.Cut(strings.TrimLeft(own[0], "-"), "=")
		n := 1
		if f := c.flags.Lookup(name); f != nil && !joined {
			if b, ok := f.Value.(interface{ IsBoolFlag() bool }); !ok || !b.IsBoolFlag() {
				n = 2
			}
		}
		if name != "seed" && name != "explore" {
			words = append(words, own[:n]...)
		}
		own = own[n:]
	}
	words = append(words, c.flags.Args()...)
	plain := regexp.MustCompile(`^[\w./,:=+@%-]+$`)
	for i, word := range words {
		if !plain.MatchString(word) {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}

// tail keeps the end of what is written to it.
type tail struct {
	kept    []byte
	dropped int
}

func (t *tail) Write(p []byte) (int, error) {
	const keep = 1 << 20
	if t.kept = append(t.kept, p...); len(t.kept) > 2*keep {
		t.dropped += len(t.kept) - keep
		t.kept = slices.Clone(t.kept[len(t.kept)-keep:])
	}
	return len(p), nil
}

func (t *tail) show(w, stderr io.Writer) {
	if t.dropped > 0 {
		say(stderr, "the first %d bytes of this output are left out; replay the seed to see them", t.dropped)
	}
	_, _ = w.Write(t.kept) // the run has failed already
}
