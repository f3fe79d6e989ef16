package report

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/gorcce/gorcce/internal/hw/mesh"
	"github.com/gorcce/gorcce/internal/hw/spec"
)

const (
	maxTraceBytes = 1 << 30
	maxRecords    = 6_000_000 // an event makes at most four
)

// Read reads a trace that an earlier run has saved.
func Read(path string) (*Trace, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // only read
	if info, err := file.Stat(); err == nil && info.Size() > maxTraceBytes {
		return nil, fmt.Errorf("%s: a trace may have at most %d bytes", path, maxTraceBytes)
	}
	data, err := io.ReadAll(io.LimitReader(file, maxTraceBytes))
	if err != nil {
		return nil, err
	}
	t, err := parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return t, nil
}

func parse(data []byte) (*Trace, error) {
	var file struct{ Gorcce json.RawMessage }
	if err := json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), &file); err != nil {
		return nil, fmt.Errorf("not a whole trace, as -trace writes in UTF-8 JSON: %w", err)
	}
	var head struct{ Version int }
	if err := json.Unmarshal(file.Gorcce, &head); err != nil || head.Version == 0 {
		return nil, errors.New(`not a trace that -trace has written: it has no "gorcce" part with a version`)
	}
	if head.Version != Version {
		return nil, fmt.Errorf("the trace has version %d, and this rccerun reads version %d; use the rccerun that wrote it", head.Version, Version)
	}
	t := new(Trace)
	err := json.Unmarshal(file.Gorcce, t)
	if err == nil {
		err = t.validate()
	}
	if err != nil {
		return nil, fmt.Errorf("the trace is damaged: %w", err)
	}
	return t, nil
}

// inspector remembers the first number that was out of its range.
type inspector struct{ err error }

func inRange[T ~int | ~int64](i *inspector, what string, n, low, high T) {
	if i.err == nil && (n < low || n > high) {
		i.err = fmt.Errorf("%s is %d, and must be from %d to %d", what, n, low, high)
	}
}

// validate checks every number that the writers or the page use as an index.
func (t *Trace) validate() error {
	if err := t.Die.validate(); err != nil {
		return err
	}
	var i inspector
	lastUE, lastTile := len(t.Die.Cores)-1, len(t.Die.Domains)-1
	inRange(&i, "the end", t.End, 0, 1<<62)
	inRange(&i, "the number of UEs' totals", len(t.UEs), lastUE+1, lastUE+1)
	for _, p := range t.Pairs {
		inRange(&i, "a sender", p.From, 0, lastUE)
		inRange(&i, "a receiver", p.To, 0, lastUE)
	}
	for _, l := range t.Links {
		inRange(&i, "a link's start", l.From, 0, lastTile)
		inRange(&i, "a link's end", l.To, 0, lastTile)
	}
	for _, c := range t.Calls {
		inRange(&i, "a call's site", c.Site, 0, len(t.Sites)-1)
	}
	for _, p := range t.Problems {
		for _, ue := range p.Cycle {
			inRange(&i, "a UE in a cycle", ue, 0, lastUE)
		}
		for _, m := range p.Marks {
			inRange(&i, "a mark's UE", m.UE, 0, lastUE)
			inRange(&i, "a mark's peer", m.Peer, nobody, lastUE)
			inRange(&i, "a mark's time", m.Time, 0, t.End)
		}
	}
	if i.err != nil {
		return i.err
	}
	return t.validateRecords()
}

func (d *Die) validate() error {
	if err := mesh.Validate(d.mesh()); err != nil {
		return err
	}
	var i inspector
	tiles := d.Width * d.Height
	inRange(&i, "the number of UEs", len(d.Cores), 1, d.mesh().Cores())
	inRange(&i, "the number of tiles", len(d.Domains), tiles, tiles)
	inRange(&i, "the number of controllers", len(d.Controllers), 1, 4)
	for _, core := range d.Cores {
		inRange(&i, "a core", int(core), 0, d.mesh().Cores()-1)
	}
	for _, domain := range d.Domains {
		inRange(&i, "a domain", domain, 0, d.mesh().Domains()-1)
	}
	for _, c := range d.Controllers {
		inRange(&i, "a controller's tile", c.Tile, 0, tiles-1)
	}
	l := d.MPB
	inRange(&i, "the MPB's size", l.Size, spec.LineSize, spec.MaxMPBSize)
	if i.err == nil && !slices.IsSorted([]int{0, l.CollectiveFlags, l.ArrivalFlags, l.Headers, l.Buffer, l.Size}) {
		return errors.New("the parts of the MPB are out of order")
	}
	return i.err
}

func (t *Trace) validateRecords() error {
	var i inspector
	lastUE, count := int64(len(t.UEs)-1), 0
	clocks := make([]int64, len(t.UEs))
	return unpack(t.Chunks, func(r *record) error {
		count++
		inRange(&i, "the number of records", count, 0, maxRecords)
		inRange(&i, "a record's kind", int(r.op), 0, int(ops)-1)
		if inRange(&i, "a record's UE", r.ue, 0, lastUE); i.err != nil {
			return i.err
		}
		inRange(&i, "a record's time", r.time, clocks[r.ue], t.End)
		clocks[r.ue] = r.time
		lowestPeer := int64(0)
		switch r.op {
		case opEnter:
			inRange(&i, "a record's call", r.call, 0, int64(len(t.Calls)-1))
		case opWaitBegin, opOffChipWrite, opOffChipRead, opRelease, opAcquire:
			if _, _, isMessage := r.oneSided(); !isMessage {
				lowestPeer = nobody
			}
		case opCause:
			inRange(&i, "a cause's age", r.size, 0, r.time)
		case opPut, opGet, opFlagWrite, opFlagSeen, opAlloc, opFree, opFlagAlloc, opFlagFree, opBuffer:
			inRange(&i, "an offset in the MPB", r.addr, 0, int64(t.Die.MPB.Size))
			inRange(&i, "a size in the MPB", r.size, 0, int64(t.Die.MPB.Size)-r.addr)
		case opFrequency:
			inRange(&i, "a record's domain", r.addr, 0, int64(t.Die.mesh().Domains()-1))
		}
		inRange(&i, "a record's peer", r.peer, lowestPeer, lastUE)
		return i.err
	})
}
