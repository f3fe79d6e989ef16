// Package spec holds the settings of one run. Whoever creates the chip checks
// them and stores them in the region, so that all UEs agree.
package spec

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"runtime"
	"time"

	"github.com/gorcce/gorcce/internal/base/fault"
	"github.com/gorcce/gorcce/internal/hw/choice"
	"github.com/gorcce/gorcce/internal/hw/mesh"
	"github.com/gorcce/gorcce/internal/hw/region"
	"github.com/gorcce/gorcce/internal/hw/timing"
)

// The environment variables that connect rccerun and a program.
const (
	EnvNUE     = "RCCE_NUE"     // the number of UEs
	EnvRank    = "RCCE_RANK"    // this process's rank; unset if it hosts all UEs as goroutines
	EnvCore    = "RCCE_CORE"    // this process's core
	EnvBarrier = "RCCE_BARRIER" // the barrier, where the settings name none
)

// Defaults and limits.
const (
	DefaultUEs        = 4
	DefaultMPBSize    = 8 << 10 // SCC: one core's half of its tile's buffer
	MaxMPBSize        = 1 << 20
	DefaultSharedSize = 64 << 20 // RCCE's default pool
	DefaultEager      = 4 << 10
	MaxEager          = 16 << 20
	WatchdogPatience  = 10 * time.Second // after which it looks whether a UE that keeps its turn is waiting
	WatchdogLimit     = 30 * time.Second // after which it names one that is not, or ends a search
	MaxProcesses      = 1024
)

// Spec is the settings of a run. Zero values stand for the defaults.
type Spec struct {
	UEs        int
	Mesh       mesh.Mesh
	Cores      []mesh.CoreID // by rank
	Mapped     bool          // Cores is to keep its order
	MPBSize    int           // bytes per core
	SharedSize int64         // bytes of off-chip shared memory
	Eager      int           // the most bytes that MPI_Send buffers; default 4096, and negative for no message at all
	Barrier    string
	Bcast      string
	Reduce     string
	BitFlags   bool // a flag is a bit, not a byte

	Processes bool // each UE is a process
	CPUs      int  // that the host lets the run use
	KeepGoing bool // survivors run on after a UE fails

	Sim bool
	// Instrument says that the program's probes count its own work. Until the program runs it is
	// only a wish: it is cleared in a UE that has no probes, and then in the job's result.
	Instrument   bool
	NeedProbes   bool // a program without probes is refused
	ClockGHz     float64
	Timing       *timing.Params
	ChargeHost   float64          // virtual seconds charged per second of host CPU time
	Watchdog     time.Duration    // how long a UE may keep its turn; negative for ever, and 0 for as long as it works
	Seed         uint64           // 0 orders UEs by virtual time alone
	Schedule     *choice.Schedule // if given, it orders them instead
	Unguarded    bool             // under a schedule, shared memory is not to be watched
	WatchesFiles bool             // under a schedule, the launcher notes each use of a file

	Record      bool // somebody consumes events
	Check       bool // the checker is among them
	NonCoherent bool // shared memory is cached, and so needs flushing
}

// Controller returns the tile whose memory controller serves a core.
func (s *Spec) Controller(core mesh.CoreID) mesh.Tile {
	return s.Timing.MemoryControllers.Serving(s.Mesh, core)
}

// Oversubscribed reports whether UEs must share the host's CPUs. Under the virtual
// clock each has a core of its own, whatever the host.
func (s *Spec) Oversubscribed() bool { return !s.Sim && s.UEs > s.CPUs }

// ChecksMPI reports whether a search needs the checker's rules on what MPI leaves open.
func (s *Spec) ChecksMPI() bool {
	return s.Schedule != nil && s.Schedule.Buffering == choice.Buffered && !s.Schedule.Prolongs()
}

// Complete fills in the defaults, and refuses settings that cannot work with an
// error that wraps fault.Config.
func (s *Spec) Complete() error {
	s.UEs = cmp.Or(s.UEs, len(s.Cores), DefaultUEs)
	s.Mesh = cmp.Or(s.Mesh, mesh.SCC())
	s.MPBSize = cmp.Or(s.MPBSize, DefaultMPBSize)
	s.SharedSize = cmp.Or(s.SharedSize, DefaultSharedSize)
	s.Eager = cmp.Or(s.Eager, DefaultEager)
	s.Barrier = cmp.Or(s.Barrier, os.Getenv(EnvBarrier))
	s.CPUs = cmp.Or(s.CPUs, min(runtime.NumCPU(), runtime.GOMAXPROCS(0)))
	s.Sim = s.Sim || s.Instrument || s.Check || s.Seed != 0 || s.Schedule != nil
	s.Record = s.Record || s.Check
	if s.Timing == nil {
		s.Timing = new(timing.Default())
	}
	for _, check := range []func() error{s.Place, s.checkMemory, s.checkAlgorithms, s.checkClock, s.checkSchedule} {
		if err := check(); err != nil {
			return &fault.Worded{Code: fault.Config, Text: err.Error()}
		}
	}
	return nil
}

// Place gives each rank a core. As in RCCE, ranks follow the sorted core ids, unless they are Mapped.
func (s *Spec) Place() error {
	if err := mesh.Validate(s.Mesh); err != nil {
		return err
	}
	switch {
	case s.UEs < 1 || s.UEs > mesh.MaxCores:
		return fmt.Errorf("%d UEs: a run has from 1 to %d", s.UEs, mesh.MaxCores)
	case s.UEs > s.Mesh.Cores():
		larger := mesh.Grow(s.Mesh, s.UEs)
		if mesh.Validate(larger) != nil {
			larger = mesh.Mesh{Width: 64, Height: 32}
		}
		return fmt.Errorf("%d UEs: a %v mesh has %d cores; try -mesh %v", s.UEs, s.Mesh, s.Mesh.Cores(), larger)
	case s.Processes && s.UEs > MaxProcesses:
		return fmt.Errorf("%d UEs: at most %d can be processes; for a Go program, try -mode goroutine", s.UEs, MaxProcesses)
	case len(s.Cores) != 0 && len(s.Cores) != s.UEs:
		return fmt.Errorf("%d cores are listed for %d UEs: list one for each", len(s.Cores), s.UEs)
	}
	sorted, err := mesh.Choose(s.Mesh, s.Cores, s.UEs)
	if !s.Mapped || len(s.Cores) == 0 {
		s.Cores = sorted
	}
	return err
}

// CheckMPB refuses a size that no MPB can have.
func CheckMPB(size int) error {
	if size < 0 || size > MaxMPBSize || size%LineSize != 0 {
		return fmt.Errorf("an MPB of %d bytes: use a multiple of %d, up to %d", size, LineSize, MaxMPBSize)
	}
	return nil
}

func (s *Spec) checkMemory() error {
	if err := CheckMPB(s.MPBSize); err != nil {
		return err
	}
	if need := LayoutFor(s.UEs).Heap; s.MPBSize < need {
		return fmt.Errorf("the flags of %d UEs do not fit an MPB of %d bytes: use fewer UEs, or -mpb %d or more", s.UEs, s.MPBSize, need)
	}
	if s.Eager > MaxEager {
		return fmt.Errorf("an eager limit of %d bytes: use at most %d", s.Eager, MaxEager)
	}
	host, err := region.HostMemory()
	if err != nil {
		return fmt.Errorf("asking for the host's memory size: %w", err)
	}
	if s.SharedSize < 0 || s.SharedSize > host {
		return fmt.Errorf("%d bytes of shared memory: use at most the %d that this host has", s.SharedSize, host)
	}
	return nil
}

func (s *Spec) checkClock() error {
	if s.ClockGHz != 0 && !(s.ClockGHz >= 0.001 && s.ClockGHz <= 100) {
		return fmt.Errorf("a clock of %g GHz: use 0.001 to 100, as in 0.533", s.ClockGHz)
	}
	if !(s.ChargeHost >= 0 && s.ChargeHost <= 1e6) {
		return errors.New("the scale for host CPU time must be from 0 to 1000000")
	}
	if s.Instrument && s.ChargeHost > 0 {
		return errors.New("-instrument and -charge-host would each charge the program's work: use one")
	}
	return cmp.Or(s.Timing.Validate(), s.Timing.Fit(s.Mesh))
}

func (s *Spec) checkSchedule() error {
	switch {
	case s.Schedule == nil:
		return nil
	case s.Seed != 0:
		return errors.New("a seed and a schedule each decide the order of the UEs: use one of them")
	case s.ChargeHost > 0:
		return errors.New("a run that charges host time does not repeat, so it cannot follow a schedule")
	}
	return s.Schedule.Check(s.UEs)
}
