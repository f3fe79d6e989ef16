// Package machine is all that the UEs of one run share: the chip, the scheduler's board,
// the state of the virtual clock and the event log. A launcher makes it, and each process
// of the run attaches to it.
package machine

import (
	"errors"
	"fmt"
	"os"
	"sync"

	"github.com/gorcce/gorcce/chip"
	"github.com/gorcce/gorcce/internal/hw/event"
	"github.com/gorcce/gorcce/internal/hw/region"
	"github.com/gorcce/gorcce/internal/hw/sched"
	"github.com/gorcce/gorcce/internal/hw/site"
	"github.com/gorcce/gorcce/internal/hw/spec"
	"github.com/gorcce/gorcce/internal/hw/timing"
	"github.com/gorcce/gorcce/internal/hw/unseen"
	"github.com/gorcce/gorcce/internal/sim"
)

// Machine is one process's view of a run.
type Machine struct {
	region   *region.Region
	chip     *chip.Chip
	run      sim.Run
	notes    []byte
	crashes  []byte
	overflow *region.Extent
	sites    *site.Finder

	dropProbes sync.Once
}

// NoteBytes is the size of what Notes returns.
const NoteBytes = 5 * region.HostLine

// backtraceBytes is the size of what Backtrace returns.
const backtraceBytes = 8 << 10

// New makes a machine, after completing and checking its settings.
func New(s *spec.Spec) (*Machine, error) { return NewFrom(nil, s) }

// NewFrom is New with the memory of an earlier machine, if a stock has any.
func NewFrom(stock *region.Stock, s *spec.Spec) (*Machine, error) {
	if err := s.Complete(); err != nil {
		return nil, err
	}
	settings, err := encodeSettings(s)
	if err != nil {
		return nil, fmt.Errorf("storing the settings: %w", err)
	}
	r, err := region.Create(settings, event.TextBytes+sched.Bytes(s)+hardware(s).Bytes()+sim.Bytes(s)+s.UEs*(NoteBytes+backtraceBytes), stock)
	if err != nil {
		return nil, err
	}
	m := assemble(r, s, true)
	if *m.run.Pool, err = r.Reserve(s.SharedSize); err != nil {
		return nil, errors.Join(err, r.Close())
	}
	if *m.overflow, err = r.Reserve(int64(s.UEs) * int64(s.Overflow().Part)); err != nil {
		return nil, errors.Join(err, r.Close())
	}
	return m, nil
}

// Attach opens the machine whose file this process has inherited. The stock may be nil.
func Attach(file *os.File, stock *region.Stock) (*Machine, error) {
	r, settings, err := region.Attach(file, stock)
	if err != nil {
		return nil, err
	}
	s, err := decodeSettings(settings)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("reading the settings: %w", err), r.Close())
	}
	return assemble(r, s, false), nil
}

// hardware describes a run's chip. spec.Flag says why its MPBs are twice as large as they seem.
func hardware(s *spec.Spec) chip.Config {
	return chip.Config{Mesh: s.Mesh, MPBSize: 2 * s.MPBSize, Cores: s.Cores}
}

// assemble carves the machine's parts. Changing the order changes region.Version.
func assemble(r *region.Region, s *spec.Spec, fresh bool) *Machine {
	m := &Machine{region: r, run: sim.Run{Spec: s}}
	extents := region.Carve[region.Extent](r, 2)
	m.run.Pool, m.overflow = &extents[0], &extents[1]
	m.run.Texts = event.NewTexts(r)
	m.run.Board = sched.NewBoard(r, s, m.run.Texts, fresh)
	m.notes = region.Carve[byte](r, s.UEs*NoteBytes)
	m.chip = chip.Carve(r, hardware(s))
	m.run.Carve(r)
	m.crashes = region.Carve[byte](r, s.UEs*backtraceBytes) // in either mode, or off-chip addresses would depend on that
	m.sites = site.NewFinder(m.run.Texts)
	return m
}

// Start starts the core of unit's rank, and returns it with its observer, which is nil in a plain run.
func (m *Machine) Start(unit *sched.Unit, program sim.Program) (*chip.Core, *sim.Observer) {
	return m.run.Start(m.chip, unit, program)
}

// Spec returns the run's settings, which must not be changed.
func (m *Machine) Spec() *spec.Spec { return m.run.Spec }

// Region returns the memory that holds the machine.
func (m *Machine) Region() *region.Region { return m.region }

// Board returns the state of the UEs, for launchers and supervisors.
func (m *Machine) Board() *sched.Board { return m.run.Board }

// Texts returns the strings that events and activities refer to.
func (m *Machine) Texts() *event.Texts { return m.run.Texts }

// Sites finds the lines of a Go program's calls.
func (m *Machine) Sites() *site.Finder { return m.sites }

// Log returns the run's events, or nil if they are not recorded.
func (m *Machine) Log() *event.Log { return m.run.Log }

// Model returns the chip's timing model.
func (m *Machine) Model() *timing.Model { return m.run.Model }

// Account says what the run's virtual time is made of.
func (m *Machine) Account() sim.Account { return m.run.Account() }

// HasRunAhead reports whether UEs have computed side by side under the virtual clock.
func (m *Machine) HasRunAhead() bool { return m.run.HasRunAhead() }

// RunWithoutProbes is for a process whose program has none, before it starts a UE. From then on its
// own copy of the settings says so. It reports false if the run insists on probes.
func (m *Machine) RunWithoutProbes() bool {
	m.dropProbes.Do(func() { m.run.Spec.Instrument = false })
	return !m.run.Spec.NeedProbes
}

// Unseen returns the work that the program's probes could not see. Call it when the UEs have ended.
func (m *Machine) Unseen() unseen.Summary {
	hertz := m.Model().Start().MHz * 1e6
	timed, marked := m.Board().Timed()
	if !marked {
		return m.run.Unseen.Summary(timed.Seconds()*hertz, -1)
	}
	return m.run.Unseen.Summary(m.Board().Elapsed().Seconds()*hertz, timed.Seconds()*hertz)
}

// Shared returns where the pool of off-chip shared memory lies in the region.
func (m *Machine) Shared() region.Extent { return *m.run.Pool }

// Overflow is the same for the memory in which tagged messages wait.
func (m *Machine) Overflow() region.Extent { return *m.overflow }

// MPB returns a UE's buffer as its program sees it, as raw memory.
func (m *Machine) MPB(rank int) []byte {
	s := m.run.Spec
	return m.chip.MPB(s.Cores[rank])[:s.MPBSize:s.MPBSize]
}

// Notes returns the bytes in which a UE tells the others what its messages are. The chip
// has no such memory: it takes no time, makes no event, and serves to diagnose a program.
func (m *Machine) Notes(rank int) []byte { return m.notes[rank*NoteBytes:][:NoteBytes] }

// Backtrace returns the bytes in which a C program that has a process to itself lists its calls, if it crashes.
func (m *Machine) Backtrace(rank int) []byte { return m.crashes[rank*backtraceBytes:][:backtraceBytes] }

// Close unmaps the machine. Every UE of this process must have ended.
func (m *Machine) Close() error {
	m.run.Close()
	m.Board().Close()
	return m.region.Close()
}
