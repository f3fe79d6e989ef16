package rcce

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gorcce/gorcce/chip"
	"github.com/gorcce/gorcce/internal/base/fault"
	"github.com/gorcce/gorcce/internal/call"
	"github.com/gorcce/gorcce/internal/hw/spec"
	"github.com/gorcce/gorcce/internal/hw/timing"
	"github.com/gorcce/gorcce/internal/job"
	"github.com/gorcce/gorcce/internal/lib/unit"
	"github.com/gorcce/gorcce/internal/run/launch"
	"github.com/gorcce/gorcce/internal/tools/report"
)

// Config describes a run. The zero value is 4 UEs on the real chip's mesh, on
// the native clock. Each field has the meaning of the rccerun flag beside it.
type Config struct {
	UEs        int           // -nue
	Mesh       chip.Mesh     // -mesh; default 6x4
	Cores      []chip.CoreID // -f; default 0 to UEs-1
	MPBSize    int           // -mpb; bytes for each core, default 8192
	SharedSize int64         // -shared; default 64 MiB
	BitFlags   bool          // -bit-flags
	Barrier    string        // -barrier; default $RCCE_BARRIER, or auto
	Bcast      string        // -bcast
	Reduce     string        // -reduce
	KeepGoing  bool          // -keep-going

	Sim         bool          // -sim; it counts the program's own work if that has probes, as after rccerun -sim -o
	Instrument  bool          // -instrument: refuse to run without probes; implies Sim
	LibraryOnly bool          // -instrument=false: count only the library's calls and Compute
	ClockGHz    float64       // -clock; default 0.533
	TimingFile  string        // -timing; implies Sim
	ChargeHost  float64       // -charge-host; implies Sim, and ends repeatability
	Watchdog    time.Duration // -watchdog; by default it ends only a UE that waits; negative for none

	Check       bool     // -check; implies Sim
	Silence     []string // -silence: kinds of finding to leave out
	Seed        uint64   // -seed; implies Sim unless 0
	Explore     int      // -explore; implies Sim
	NonCoherent bool     // -noncoherent

	Exhaustive   bool          // -exhaustive; implies Sim
	MaxSchedules int           // -budget, as a number; 0 for no limit
	MaxTime      time.Duration // -budget, as a time
	Schedule     string        // -schedule; implies Sim

	TraceFile  string // -trace
	ReportFile string // -report
}

// Result is what a run measured. Run fills it in as far as it can, also when it
// returns an error.
type Result struct {
	// Elapsed is when the last UE ended: in virtual time under Sim, else in real time.
	Elapsed time.Duration
	// LibraryOnly says that the virtual time is that in the library and in Compute. The
	// program has no probes, or Config.LibraryOnly has turned them off.
	LibraryOnly bool
	// Energy is an estimate in joules for each voltage domain, under Sim.
	Energy []float64
	// Findings is what Check has found.
	Findings []Finding
	// Seed is the schedule that was run last: with Explore, or after Exhaustive, the one that failed.
	Seed uint64
	// Schedules is how many Exhaustive has run, and Schedule is the one that failed.
	Schedules int
	Schedule  string
	// Unseen says that Exhaustive has proved nothing, since there is a line that it
	// cannot cover. The error is then ErrUnfinished, and names the line.
	Unseen bool
}

// Run runs app on every UE, as goroutines, and returns when all have ended.
//
// If a UE returns an error or panics, if the UEs deadlock, or if ctx ends, every
// wait in the other UEs returns ErrStopped, and Run returns the cause. After a
// deadline that says what each UE was doing. A UE that has not returned a second
// later is left behind, since nothing can kill a goroutine.
func Run(ctx context.Context, config Config, app func(*UE) error) (Result, error) {
	if app == nil {
		return Result{}, fmt.Errorf("%w: the UEs' function is nil", fault.Config)
	}
	j, err := config.job(app)
	if err != nil {
		return Result{}, fmt.Errorf("%w: %w", fault.Config, err)
	}
	if config.Exhaustive {
		return config.exhaust(ctx, j)
	}
	if config.Explore == 0 {
		return conclude(j.Run(ctx))
	}
	// One at a time, since the runs share whatever variables app has captured.
	result, err := conclude(j.Explore(ctx, job.Seeds{First: config.Seed, Count: config.Explore}, 1, func() {}))
	if err != nil && !errors.Is(err, ErrConfig) {
		err = fmt.Errorf("with Seed %d: %w", result.Seed, err)
	}
	return result, err
}

func (c *Config) job(app func(*UE) error) (j job.Job, err error) {
	j = job.Job{
		Spec: spec.Spec{
			UEs: c.UEs, Mesh: c.Mesh, Cores: c.Cores, MPBSize: c.MPBSize, SharedSize: c.SharedSize,
			BitFlags: c.BitFlags, Barrier: c.Barrier, Bcast: c.Bcast, Reduce: c.Reduce, KeepGoing: c.KeepGoing,
			Sim: c.Sim, Instrument: c.Instrument, ClockGHz: c.ClockGHz, ChargeHost: c.ChargeHost, Watchdog: c.Watchdog,
			Check: c.Check, Seed: c.Seed, NonCoherent: c.NonCoherent,
		},
		Program: job.Func(body(app)),
		Silence: c.Silence,
		Outputs: report.Outputs{TraceFile: c.TraceFile, ReportFile: c.ReportFile},
		// Not the arguments: those of a test or a server say nothing about this run.
		Command: []string{filepath.Base(os.Args[0])},
	}
	if c.Instrument && unit.Meter == nil {
		return j, errors.New("this program has no probes for Instrument: build it with rccerun -instrument -o FILE")
	}
	if c.Instrument && c.LibraryOnly {
		return j, errors.New("Instrument counts the program's own work, and LibraryOnly leaves it out: use one of them") //nolint:staticcheck // a field's name
	}
	if c.TimingFile != "" {
		d, err := timing.Load(c.TimingFile)
		if err != nil {
			return j, err
		}
		j.Spec.Timing = &d.Params
	}
	if err := cmp.Or(c.order(&j.Spec), j.Outputs.Check()); err != nil {
		return j, err
	}
	if unit.Meter != nil && !c.LibraryOnly {
		j.Spec.Sim = j.Spec.Sim || c.Explore != 0 || c.Exhaustive
		j.UseProbes()
	}
	return j, nil
}

// conclude writes a run's files, and returns what Run does.
func conclude(r *job.Result) (Result, error) {
	result := Result{Elapsed: time.Duration(r.Elapsed / timing.Nanosecond), Energy: r.Energy, Findings: r.Findings}
	if r.Spec != nil {
		result.Seed, result.LibraryOnly = r.Spec.Seed, r.LibraryOnly()
	}
	notes, saved := r.Save()
	for _, note := range notes { // which only a run that has failed has
		saved = errors.Join(saved, errors.New(note))
	}
	if more := errors.Join(findingsError(r.Findings), choicesError(r), saved); more != nil {
		return result, errors.Join(r.Err, more)
	}
	return result, r.Err
}

func body(app func(*UE) error) launch.Body {
	return func(ctx *call.Context) error { return app((*UE)(unit.New(ctx))) }
}
