package main

import (
	"errors"
	"flag"
	"strings"

	"github.com/gorcce/gorcce/internal/tools/report"
)

// observer is the flags that show what a run did.
type observer struct {
	outputs   report.Outputs
	stats     bool
	savedFile string
}

func observeExtension(flags *flag.FlagSet) extension {
	o := new(observer)
	flags.Func("trace", "save every call and message in `FILE.json`, which Perfetto opens", into(&o.outputs.TraceFile, parseOutput))
	flags.Func("report", "draw the run in `FILE.html`, a page that needs no network", into(&o.outputs.ReportFile, parseOutput))
	flags.BoolVar(&o.stats, "stats", false, "print the run's messages, times and busiest links")
	flags.Func("from-trace", "make -report or -stats from the saved `FILE.json`, and run nothing", into(&o.savedFile, parseName))
	return extension{configure: o.configure, takeOver: o.takeOver, before: o.before}
}

// parseOutput catches a forgotten name, as in -trace -sim.
func parseOutput(text string) (string, error) {
	if strings.HasPrefix(text, "-") {
		return "", errors.New("name a file; if its name starts with a dash, put ./ before it")
	}
	return parseName(text)
}

func (o *observer) configure(c *command) error {
	if o.stats {
		o.outputs.Stats = c.stderr
	}
	switch idle := runFlags(c.flags); {
	case o.savedFile != "" && c.flags.NArg() > 0:
		return errors.New("-from-trace runs nothing: leave out the program")
	case o.savedFile != "" && len(idle) > 0:
		return errors.New("-from-trace runs nothing: leave out " + strings.Join(idle, ", "))
	case o.savedFile != "" && !o.outputs.Wanted():
		return errors.New("-from-trace needs -report FILE.html or -stats")
	}
	return o.outputs.Check(o.savedFile, c.flags.Arg(0), c.hostFile)
}

// isOutput reports whether a flag asks for a record of the run.
func isOutput(f *flag.Flag) bool { return f.Name == "trace" || f.Name == "report" || f.Name == "stats" }

// observed reports whether the command line asks for a record of the run.
func (c *command) observed() (asked bool) {
	c.flags.Visit(func(f *flag.Flag) { asked = asked || isOutput(f) })
	return asked
}

// runFlags returns those of the given flags that mean nothing to a saved trace.
func runFlags(flags *flag.FlagSet) (names []string) {
	flags.Visit(func(f *flag.Flag) {
		if !isOutput(f) && f.Name != "from-trace" {
			names = append(names, "-"+f.Name)
		}
	})
	return names
}

func (o *observer) takeOver(c *command) (status int, taken bool) {
	if o.savedFile == "" {
		return 0, false
	}
	trace, err := report.Read(o.savedFile)
	if err != nil {
		return c.refuse(err), true
	}
	if err := o.outputs.Write(trace); err != nil {
		say(c.stderr, "%v", err)
		return statusFailed, true
	}
	return 0, true
}

func (o *observer) before(j *job) error {
	if !o.outputs.Wanted() {
		return nil
	}
	recorder := o.outputs.Record(&j.spec)
	j.consumers = append(j.consumers, recorder)
	j.after = append(j.after, func(end *outcome) error {
		trace := recorder.Finish(&report.Ending{Command: j.command.flags.Args(), Elapsed: end.elapsed, Err: end.err, Findings: end.findings})
		if gap := trace.Gap; gap != nil {
			say(j.stderr, "%d of the run's %d events, from its middle, are counted but not drawn", gap.Events, trace.Events)
		}
		return o.outputs.Write(trace)
	})
	return nil
}
