package tenant

// #include "tenant.h"
import "C"

import (
	"fmt"
	"io"
	"os"

	"golang.org/x/sys/unix"

	"github.com/gorcce/gorcce/internal/host/inherit"
	"github.com/gorcce/gorcce/internal/hw/region"
	"github.com/gorcce/gorcce/internal/machine"
)

// series lets a host make many runs of a search, each of which starts from a snapshot.
// A run in which a UE has crashed, or has done what the snapshot cannot undo, is the host's last,
// and rccerun starts another for the next.
type series struct {
	link     *inherit.Link
	snapshot *snapshot
	stock    region.Stock
	gauge    gauge
	first    usage // of the process, before the first run
}

// usage is what a process holds.
type usage struct {
	descriptors        int
	reserved, resident uintptr // bytes
}

// The heaps of earlier runs may take so much.
const mostReserved, mostResident = 4 << 30, 32 << 20

// startSeries loads the tenants, and returns nil if the host can make only one run.
func (h *host) startSeries(link *inherit.Link) *series {
	if link == nil || isLimited(unix.RLIMIT_AS) || isLimited(unix.RLIMIT_DATA) { // the heaps would count against a later run
		return nil
	}
	own := []span{{addressOf(&h.states[0]), roundUp(addressOf(&h.states[0])+uintptr(len(h.states))*C.sizeof_gorcce_tenant, pageSize)}}
	for _, t := range h.tenants {
		if t.load() != nil {
			return nil // it will try again, and say why it cannot
		}
		own = append(own, t.memory...)
	}
	s := &series{link: link}
	var unknown, unmeasured error
	s.snapshot, unknown = loadAll(h.states, own)
	for _, t := range h.tenants {
		if t.state.reason == C.STOP_LOADED {
			C.gorcce_show_files(t.state, h.path)
		}
	}
	if unknown != nil || s.gauge.open() != nil {
		return nil
	}
	if s.first, unmeasured = s.gauge.measure(); unmeasured != nil {
		return nil
	}
	return s
}

func isLimited(resource int) bool {
	var limit unix.Rlimit
	return unix.Getrlimit(resource, &limit) != nil || limit.Cur != unix.RLIM_INFINITY
}

// gauge is the files that tell a process's usage. To open them takes longer than to read them.
type gauge struct{ pages, descriptors *os.File }

func (g *gauge) open() (err error) {
	if g.pages, err = os.Open("/proc/self/statm"); err == nil {
		g.descriptors, err = os.Open("/proc/self/fd")
	}
	return err
}

func (g *gauge) measure() (u usage, err error) {
	text := make([]byte, 256)
	size, err := unix.Pread(int(g.pages.Fd()), text, 0)
	if err != nil {
		return u, err
	}
	if _, err := fmt.Sscan(string(text[:size]), &u.reserved, &u.resident); err != nil {
		return u, err
	}
	open, err := g.countDescriptors()
	return usage{open, u.reserved * pageSize, u.resident * pageSize}, err
}

func (g *gauge) countDescriptors() (int, error) {
	if folder, err := g.descriptors.Stat(); err == nil && folder.Size() > 0 { // as it is since Linux 6.2
		return int(folder.Size()), nil
	}
	if _, err := g.descriptors.Seek(0, io.SeekStart); err != nil {
		return 0, err
	}
	names, err := g.descriptors.Readdirnames(0)
	return len(names), err
}

// canGoOn reports whether the run that has just ended can be undone.
func (s *series) canGoOn(h *host) bool {
	if s == nil {
		return false
	}
	for _, t := range h.tenants {
		if t.state.irreversible != 0 {
			return false
		}
	}
	// The C library opens some files behind the back of preload/, as for syslog.
	now, err := s.gauge.measure()
	return err == nil && now.descriptors == s.first.descriptors &&
		now.reserved < s.first.reserved+mostReserved && now.resident < s.first.resident+mostResident
}

// next undoes a run, and seats the tenants for another. It returns io.EOF if there is none to be.
func (s *series) next(h *host) error {
	for i := range h.states {
		C.gorcce_unmap(&h.states[i])
	}
	if h.guest.Machine.Region().KeepIn(&s.stock); s.snapshot.discard() != nil || h.guest.Leave() != nil {
		return io.EOF // the run counts all the same
	}
	if err := s.link.End(); err != nil {
		return err
	}
	s.snapshot.restore() // while rccerun reads the run
	chip, err := s.link.Next()
	if err != nil {
		return err
	}
	if h.guest.Machine, err = machine.Attach(chip, &s.stock); err != nil {
		return err
	}
	h.guest.Host()
	return h.seat()
}
