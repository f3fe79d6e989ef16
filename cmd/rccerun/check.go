package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/gorcce/gorcce/internal/tools/check"
	"github.com/gorcce/gorcce/internal/tools/report"
)

// checkOptions is the flags of the checker and of schedules.
type checkOptions struct {
	check, nonCoherent bool
	silence            []string
	file               string
	seeded             bool
	seeds              check.Seeds
}

func checkExtension(f *flag.FlagSet) extension {
	o := new(checkOptions)
	f.BoolVar(&o.check, "check", false, "find races, mismatched calls and leaks, and explain them; implies -sim")
	f.Func("silence", "with -check, leave out the `KINDS` of finding in a list such as polling,unwritten-read", func(text string) error {
		o.silence = append(o.silence, strings.Split(text, ",")...)
		return check.ValidateKinds(o.silence)
	})
	f.Func("findings", "write the findings to `FILE` as JSON; implies -check", into(&o.file, parseName))
	f.BoolVar(&o.nonCoherent, "noncoherent", false, "cache shared memory as the chip does, so that UEs must flush it")
	f.Func("seed", "run the UEs in the repeatable random order number `S`; implies -sim", func(text string) (err error) {
		o.seeded = true
		if o.seeds.First, err = strconv.ParseUint(text, 10, 64); err != nil {
			return errors.New("use a whole number, 0 or more")
		}
		return nil
	})
	f.Func("explore", "try `N` seeds from -seed on, several at once, and stop at the first that fails; implies -sim", into(&o.seeds.Count, parseCount))
	return extension{configure: o.configure, takeOver: o.explore, before: o.before}
}

func (o *checkOptions) configure(c *command) error {
	o.check = o.check || o.file != ""
	if len(o.silence) > 0 && !o.check {
		return errors.New("-silence needs -check")
	}
	if err := report.CheckNotSource("findings", o.file); err != nil {
		return err
	}
	c.spec.Check, c.spec.NonCoherent, c.spec.Seed = o.check, o.nonCoherent, o.seeds.First
	c.spec.Sim = c.spec.Sim || o.check || o.seeded || o.seeds.Count > 0
	return o.seeds.Check()
}

func (o *checkOptions) before(j *job) error {
	if !o.check {
		return nil
	}
	if o.seeds.Count == 0 {
		if err := o.prepareFile(); err != nil {
			return err
		}
	}
	checker := check.New(j.spec.UEs, o.silence)
	j.consumers = append(j.consumers, checker)
	j.after = append(j.after, func(out *outcome) error {
		out.findings = checker.Finish(out.chip.Texts(), out.err)
		if len(out.findings) == 0 && out.err != nil {
			say(j.stderr, "the checker found nothing before the run was stopped")
		} else {
			printFindings(j.stderr, out.findings)
		}
		if o.nonCoherent && out.failure != nil && check.Errors(out.findings) == 0 {
			say(j.stderr, "the checker cannot see a stale read: make sure that each writer flushes before it signals, and each reader after it waits")
		}
		// A UE that fails after a finding most likely fails because of it.
		if check.Errors(out.findings) > 0 && (out.status == 0 || out.failure != nil) {
			out.status = statusFinding
		}
		if o.seeds.Count > 0 {
			return nil
		}
		return o.writeFile(j.spec.Seed, out.findings)
	})
	return nil
}

func printFindings(w io.Writer, findings []check.Finding) {
	for _, f := range findings {
		say(w, "%v", f)
	}
	if slices.ContainsFunc(findings, func(f check.Finding) bool { return f.Accesses[0].Site == "" }) {
		say(w, "to see files and lines, compile C programs with -g")
	}
	if len(findings) == 0 {
		say(w, "the checker found nothing")
	} else {
		say(w, "the checker found %s", check.Summary(findings))
	}
}

// prepareFile empties the file of findings, so that a bad name is refused before
// the run, and no earlier run's findings are taken for this one's.
func (o *checkOptions) prepareFile() error { return o.store(nil) }

func (o *checkOptions) writeFile(seed uint64, findings []check.Finding) error {
	data, err := check.JSON(seed, findings)
	if err != nil {
		return err
	}
	return o.store(data)
}

func (o *checkOptions) store(data []byte) error {
	if o.file == "" {
		return nil
	}
	if err := os.WriteFile(o.file, data, 0o666); err != nil {
		return fmt.Errorf("-findings: %w", err)
	}
	return nil
}
