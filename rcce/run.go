package rcce

import (
	"context"
	"fmt"
	"time"

	"github.com/gorcce/gorcce/chip"
	"github.com/gorcce/gorcce/internal/base/fault"
	"github.com/gorcce/gorcce/internal/hw/event"
	"github.com/gorcce/gorcce/internal/hw/spec"
	"github.com/gorcce/gorcce/internal/hw/timing"
	"github.com/gorcce/gorcce/internal/lib/unit"
	"github.com/gorcce/gorcce/internal/run/launch"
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
	KeepGoing  bool          // -keep-going

	Sim        bool          // -sim
	ClockGHz   float64       // -clock; default 0.533
	TimingFile string        // -timing; implies Sim
	ChargeHost float64       // -charge-host; implies Sim, and ends repeatability
	Watchdog   time.Duration // -watchdog; default 10s, negative for none

	Check       bool     // -check; implies Sim
	Silence     []string // -silence: kinds of finding to leave out
	Seed        uint64   // -seed; implies Sim unless 0
	Explore     int      // -explore; implies Sim
	NonCoherent bool     // -noncoherent

	TraceFile  string // -trace
	ReportFile string // -report
}

// Result is what a run measured. Run fills it in as far as it can, also when it
// returns an error.
type Result struct {
	// Elapsed is when the last UE ended: in virtual time under Sim, else in real time.
	Elapsed time.Duration
	// Energy is an estimate in joules for each voltage domain, under Sim.
	Energy []float64
	// Findings is what Check has found.
	Findings []Finding
	// Seed is the schedule that was run last: with Explore, the one that failed.
	Seed uint64
}

// Run runs app on every UE, as goroutines, and returns when all have ended.
//
// If a UE returns an error or panics, if the UEs deadlock, or if ctx ends, every
// wait in the other UEs returns ErrStopped, and Run returns the cause. A UE that
// has not returned a second later is left behind, since nothing can kill a goroutine.
func Run(ctx context.Context, config Config, app func(*UE) error) (Result, error) {
	if app == nil {
		return Result{}, fmt.Errorf("%w: the UEs' function is nil", fault.Config)
	}
	return explore(ctx, &config, func(ctx context.Context, config *Config) (Result, error) { return runOnce(ctx, config, app) })
}

// job is one run, while the features in other files add themselves to it.
type job struct {
	config    *Config
	spec      *spec.Spec
	consumers []event.Consumer
	// Each of these is called, in order, when the run is over and the chip can
	// still be read. It may add to the result, and replace the error.
	afterwards []func(c *chip.Chip)
	result     Result
	err        error
}

func runOnce(ctx context.Context, config *Config, app func(*UE) error) (Result, error) {
	if err := context.Cause(ctx); err != nil {
		return Result{}, fmt.Errorf("the run was not started: %w", err)
	}
	j := &job{config: config, spec: config.spec()}
	for _, add := range []func(*job) error{addTiming, addChecker, addObservers} {
		if err := add(j); err != nil {
			return Result{}, err
		}
	}
	j.spec.Record = len(j.consumers) > 0
	c, err := chip.New(j.spec)
	if err != nil {
		return Result{}, err
	}
	closeErr := launch.Goroutines(ctx, c, body(app), func(err error) {
		j.err = err
		j.result.Elapsed, j.result.Seed = time.Duration(c.Board().Elapsed()/timing.Nanosecond), config.Seed
		for _, f := range j.afterwards {
			f(c)
		}
	}, j.consumers...)
	if j.err == nil {
		j.err = closeErr
	}
	return j.result, j.err
}

func (c *Config) spec() *spec.Spec {
	return &spec.Spec{
		UEs: c.UEs, Mesh: c.Mesh, Cores: c.Cores, MPBSize: c.MPBSize, SharedSize: c.SharedSize,
		BitFlags: c.BitFlags, Barrier: c.Barrier, Bcast: c.Bcast, KeepGoing: c.KeepGoing,
		Sim: c.Sim || c.Explore > 0, ClockGHz: c.ClockGHz, ChargeHost: c.ChargeHost, Watchdog: c.Watchdog,
		Check: c.Check, Seed: c.Seed, NonCoherent: c.NonCoherent,
	}
}

func body(app func(*UE) error) launch.Body {
	return func(core *chip.Core) error { return app((*UE)(unit.New(core))) }
}
