package process

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/gorcce/gorcce/internal/host/child"
	"github.com/gorcce/gorcce/internal/host/inherit"
	"github.com/gorcce/gorcce/internal/host/pipe"
	"github.com/gorcce/gorcce/internal/hw/spec"
	"github.com/gorcce/gorcce/internal/run/lines"
)

// command returns what all children of the run have in common.
func (r *run) command(null *os.File) child.Command {
	// A launcher that a UE starts must not pass that UE's identity on.
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return name == spec.EnvNUE || name == spec.EnvRank || name == spec.EnvCore || name == spec.EnvInstrument ||
			name == spec.EnvSim || name == lines.EnvTag || name == inherit.EnvChip || name == inherit.EnvOriginals || name == inherit.EnvLink
	})
	env = append(env, fmt.Sprintf("%s=%d", spec.EnvNUE, r.spec.UEs))
	if r.spec.Sim {
		env = append(env, spec.EnvSim+"=1")
	}
	if r.spec.Instrument {
		env = append(env, spec.EnvInstrument+"=1")
	}
	if r.Tag && !r.spec.Processes {
		env = append(env, lines.EnvTag+"=1")
	}
	if r.Series != nil && !r.spec.Processes && os.Getenv("GOMAXPROCS") == "" {
		env = append(env, "GOMAXPROCS=1") // one UE runs at a time, and other runs have the other CPUs
	}
	c := child.Command{Path: r.Path, Args: r.Args, Env: slices.Clip(env), Stdin: null, Chip: r.Machine.Region().File()}
	if r.spec.WatchesFiles { // see files.Watch
		c.Filler = null
	}
	return c
}

// start starts the process of a rank, or the one that hosts all ranks.
func (r *run) start(c child.Command, rank int) (child.Process, error) {
	out := r.output.sources[rank]
	defer out.closeWriters()
	c.Stdout, c.Stderr = out.stdout().writer, out.stderr().writer
	if r.spec.Processes {
		c.Env = append(c.Env, fmt.Sprintf("%s=%d", spec.EnvRank, rank), fmt.Sprintf("%s=%d", spec.EnvCore, r.spec.Cores[rank]))
	}
	if r.output.inTurns {
		c.Readers = []pipe.End{out.stdout().reader, out.stderr().reader}
	}
	if rank == 0 && r.Stdin != nil {
		c.Stdin = r.Stdin
	}
	start := r.worker.start
	if r.Series != nil && r.Series.reloads && !r.spec.Processes {
		start = r.worker.startHost
	}
	p, err := start(&c)
	if _, unfit := errors.AsType[*child.StartError](err); err != nil && !unfit {
		err = fmt.Errorf("starting UE %d: %w; use fewer UEs, or -mode goroutine", rank, err)
	}
	return p, err
}
