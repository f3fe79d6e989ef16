package report

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/gorcce/gorcce/internal/hw/mesh"
	"github.com/gorcce/gorcce/internal/hw/spec"
)

// The limits on a trace. Only its "gorcce" part is ever held whole.
const (
	maxTraceBytes = 1 << 30
	maxOursBytes  = 256 << 20
	maxValueBytes = 16 << 20  // of anything else, such as one of a viewer's events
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
		return nil, fmt.Errorf("%s: %w", path, errTooLarge)
	}
	t, err := parse(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return t, nil
}

var errTooLarge = errors.New(`too large: a trace may have 1 GiB in all, 256 MiB in its "gorcce" part, and 16 MiB in any other value`)

// ration is a reader that gives out only as much as it has been told to allow.
type ration struct {
	io.Reader
	used, limit int
}

func (r *ration) allow(bytes int) { r.limit = min(r.used+bytes, maxTraceBytes+1) }

// Read fills p if it can: a JSON decoder goes over its blanks again after each read.
func (r *ration) Read(p []byte) (int, error) {
	if r.used >= r.limit {
		return 0, errTooLarge
	}
	n, err := io.ReadFull(r.Reader, p[:min(len(p), r.limit-r.used)])
	if r.used += n; errors.Is(err, io.ErrUnexpectedEOF) {
		err = nil
	}
	return n, err
}

// ours returns the "gorcce" part of a JSON object, and passes over the rest. What
// is no JSON is refused at its first wrong byte.
func ours(file io.Reader) (part json.RawMessage, err error) {
	in := &ration{Reader: transform.NewReader(file, unicode.BOMOverride(transform.Nop)), limit: maxValueBytes}
	decoder := json.NewDecoder(in)
	// each reads an object or an array, and calls member for everything in it.
	each := func(opening json.Delim, member func() error) error {
		if token, err := decoder.Token(); err != nil || token != opening {
			return cmp.Or(err, fmt.Errorf("found %.40v, and expected %v", token, opening))
		}
		for decoder.More() {
			if err := member(); err != nil {
				return err
			}
			in.allow(maxValueBytes)
		}
		_, err := decoder.Token()
		return err
	}
	var other json.RawMessage
	skip := func() error { return decoder.Decode(&other) }
	err = each('{', func() error {
		switch name, err := decoder.Token(); {
		case err != nil:
			return err
		case name == "traceEvents":
			return each('[', skip)
		case name == "gorcce":
			in.allow(maxOursBytes)
			return decoder.Decode(&part)
		}
		return skip()
	})
	return part, err
}

func parse(file io.Reader) (*Trace, error) {
	part, err := ours(file)
	if errors.Is(err, errTooLarge) {
		return nil, err
	} else if err != nil {
		return nil, fmt.Errorf("not a whole trace, as -trace writes in JSON: %w", err)
	}
	var head struct{ Version int }
	if err := json.Unmarshal(part, &head); err != nil || head.Version == 0 {
		return nil, errors.New(`not a trace that -trace has written: it has no "gorcce" part with a version`)
	}
	if head.Version < 1 || head.Version > Version {
		return nil, fmt.Errorf("the trace has version %d, and this rccerun reads versions 1 to %d; use the rccerun that wrote it", head.Version, Version)
	}
	t := new(Trace)
	err = json.Unmarshal(part, t)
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
			inRange(&i, "a mark's site", m.Site, 0, len(t.Sites)-1)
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
	inRange(&i, "the bytes in an array of flags", l.Array, min(len(l.Flags), 1), l.Buffer)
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
		case opThread:
			inRange(&i, "a record's thread", r.value, 0, math.MaxUint8)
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
