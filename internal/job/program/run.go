package program

import (
	"context"
	"debug/elf"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/gorcce/gorcce/internal/host/child"
	"github.com/gorcce/gorcce/internal/hw/region"
	"github.com/gorcce/gorcce/internal/job"
	"github.com/gorcce/gorcce/internal/run/process"
)

// Run makes Program a job.Program.
func (p *Program) Run(ctx context.Context, on *job.Stage) error { return p.run(ctx, on, nil) }

// Repeat makes Program a job.Repeater.
func (p *Program) Repeat() (_ job.Program, _ *region.Stock, done func()) {
	series := process.NewSeries(reloads(p.path))
	return repeated{p, series}, &series.Stock, series.Close
}

type repeated struct {
	program *Program
	series  *process.Series
}

func (r repeated) Run(ctx context.Context, on *job.Stage) error {
	return r.program.run(ctx, on, r.series)
}

// reloads reports whether a file is a C program that hosts its own UEs. A script that
// starts one is not: whatever else it does must be done for each run.
func reloads(path string) bool {
	file, err := elf.Open(path)
	if err != nil {
		return false
	}
	defer file.Close() //nolint:errcheck // only read
	symbols, _ := file.DynamicSymbols()
	return slices.ContainsFunc(symbols, func(s elf.Symbol) bool { return s.Name == "gorcce_host" && s.Section != elf.SHN_UNDEF })
}

func (p *Program) run(ctx context.Context, on *job.Stage, series *process.Series) error {
	if p.Emulated() {
		return p.emulate(ctx, on)
	}
	timeout := p.Timeout
	if s := on.Machine.Spec().Schedule; timeout > 0 && s != nil && s.Prolongs() {
		timeout += time.Minute // the search keeps a loop polling, which is not the program's doing
	}
	ended := process.Run(ctx, &process.Job{
		Machine: on.Machine, Consumers: on.Consumers,
		Path: p.path, Args: p.Args,
		Stdin: on.Stdin, Stdout: on.Stdout, Stderr: on.Stderr, Tag: p.Tag,
		Timeout: timeout, Hurry: p.Hurry, Control: p.Control, Series: series, UsesFile: on.UsesFile,
	})
	unfit := p.unfit(ended)
	if unfit == nil {
		on.Conclude(ended)
	}
	return errors.Join(unfit, on.Machine.Close())
}

// unfit explains an error that means that the program cannot be run, and is nil
// for any other.
func (p *Program) unfit(err error) error {
	if start, ok := errors.AsType[*child.StartError](err); ok {
		return p.explain(start.Errno)
	}
	if host, ok := errors.AsType[*process.HostError](err); ok && !host.Hosted {
		return fmt.Errorf("-mode goroutine needs a Go program that calls rcce.Main, or a C program that rccecc has built, but %s %s without starting the UEs; rebuild it, or try -mode process", p.name(), host.Message)
	}
	if errors.Is(err, region.ErrVersion) {
		return fmt.Errorf("%s: %w", p.name(), err)
	}
	return nil
}
