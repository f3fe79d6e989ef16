// Package mpi is MPI for C programs, as a thin layer on package comm. That matches the messages
// and runs the collectives. This package adds handles, datatypes and error handlers.
//
// Each public function is a line of C, which passes its arguments to an export here. Read call.go,
// and then message.go, request.go and collective.go. buffer.go turns a program's buffer into bytes.
package mpi

// #cgo CFLAGS: -I${SRCDIR}/../include -I${SRCDIR}/../ue -DGORCCE_LIBRARY -Wall
// #include "bridge.h"
import "C"

import (
	"sync"
	"sync/atomic"

	_ "github.com/gorcce/gorcce/c/include" // see Headers there
	"github.com/gorcce/gorcce/c/ue"
	"github.com/gorcce/gorcce/comm"
	"github.com/gorcce/gorcce/internal/base/fault"
	"github.com/gorcce/gorcce/internal/base/group"
	"github.com/gorcce/gorcce/internal/base/terms"
	"github.com/gorcce/gorcce/internal/call"
	"github.com/gorcce/gorcce/internal/hw/event"
)

// process is what MPI keeps for one UE. One thread uses it at a time.
type process struct {
	*ue.UE
	phase       phase
	world, self *communicator

	comms    handles[C.MPI_Comm, communicator]
	groups   handles[C.MPI_Group, group.Group]
	types    handles[C.MPI_Datatype, dataType]
	ops      handles[C.MPI_Op, userOp]
	requests handles[C.MPI_Request, request]
	infos    handles[C.MPI_Info, info]
	handlers handles[C.MPI_Errhandler, errorHandler]
	renamed  map[C.MPI_Datatype]string // predefined types

	initialised    origin
	onlyMainThread bool

	// For the checker.
	labels   map[*dataType]event.Label
	checked  map[checkedBuffer]bool
	reported sync.Map // of the findings that it has made

	detached
	freed      []freedSend // in a search
	readsClock sync.Mutex  // held while MPI_Wtime has the UE, which any thread may call at any time

	// Kept for reuse, so that calls allocate nothing.
	entered      Call
	spareCall    atomic.Pointer[Call] // for a local call, of which several may be under way
	spent        []*request
	exchanged    *comm.Request // the send of the last MPI_Sendrecv
	active, over []int         // see findOver
}

type phase uint8

const (
	beforeInit phase = iota
	running
	afterFinalize
)

var processes = ue.Local[process]{New: func(u *ue.UE) *process {
	p := &process{UE: u, renamed: map[C.MPI_Datatype]string{}}
	p.comms.kind, p.groups.kind, p.types.kind, p.ops.kind, p.requests.kind, p.infos.kind, p.handlers.kind = 1, 2, 3, 4, 5, 6, 7
	return p
}}

// Call is one call of the program's. Its methods check the arguments. The first mistake stays
// in err, and the method returns something harmless, so a function can check them all and then look once.
type Call struct {
	*process
	from    C.gorcce_mpi_call
	err     error
	on      *communicator // whose error handler applies, if the call names one
	unpacks []unpack      // to be done when its messages have arrived
	sending int           // the bytes of the send in standard mode that it waits for, or 0

	// For the checker and the search.
	blame   *finding // for err, if the call itself is at fault
	blocks  []block
	given   []event.Part
	inPlace bool // it may write what it reads
	tests   bool // it would return even if its next request were not over
	chooses bool // it needs only one of its requests
}

func (c *Call) name() string { return literal(c.from.name, int(c.from.name_length)) }

func (c *Call) site() ue.Site { return ue.Site(c.from.site.pc) }

// refuse notes a mistake.
func (c *Call) refuse(kind class, format string, args ...any) {
	if c.err == nil {
		c.err, c.blame = fault.Errorf(kind, format, args...), blameFor(kind)
	}
}

// note notes an error, unless it is nil, and reports whether all is well.
func (c *Call) note(err error) bool {
	if c.err == nil {
		c.err = err
	}
	return c.err == nil
}

func caller(from C.gorcce_mpi_call) *process {
	p := processes.At(int(from.site.ue))
	p.Join()
	return p
}

// enter runs body as a call that uses the chip, and returns its code.
func enter(from C.gorcce_mpi_call, body func(*Call)) C.int { return enterIn(running, from, body) }

func enterIn(wanted phase, from C.gorcce_mpi_call, body func(*Call)) C.int {
	p := caller(from)
	if p.phase != wanted {
		return local(from, func(c *Call) { c.refuse(errOther, "MPI has been initialised already; call MPI_Init once") })
	}
	if at := ue.Site(from.site.pc); !p.TryLock(at) && !p.lockUnlessInCall(at) {
		return overlaps(from)
	}
	if !p.Alone() {
		p.Unlock()
		return overlaps(from)
	}
	c := &p.entered
	c.process, c.from, c.err, c.on, c.unpacks, c.sending = p, from, nil, nil, c.unpacks[:0], 0
	if p.Context().Observer() != nil {
		c.blocks, c.given, c.inPlace, c.tests, c.chooses = c.blocks[:0], c.given[:0], false, false, false
		c.checkThread()
	}
	c.blame = nil
	err := p.Context().Do(c.name(), func() error {
		if len(c.freed) > 0 {
			c.noteReuses()
		}
		body(c)
		return c.err
	})
	if p.Unlock(); err == nil {
		return C.MPI_SUCCESS
	}
	return c.raise(err)
}

// lockUnlessInCall waits for a thread that has the UE only for a moment, as for MPI_Wtime or its probes.
func (p *process) lockUnlessInCall(at ue.Site) bool {
	p.readsClock.Lock()
	defer p.readsClock.Unlock()
	if p.Context().InCall() {
		return p.TryLock(at)
	}
	p.Lock(at)
	return true
}

func overlaps(from C.gorcce_mpi_call) C.int {
	return local(from, func(c *Call) {
		c.refuse(errOther, "this rank is in another call; its threads must call MPI one at a time, and the function of an MPI_Op may not communicate")
		c.blame.remedy = "Let one thread at a time call MPI, for example under a mutex."
	})
}

// local is enter for a call that only looks at the UE's own objects, or makes one. It takes no
// virtual time, and may be made from the function of an MPI_Op.
func local(from C.gorcce_mpi_call, body func(*Call)) C.int {
	return always(from, func(c *Call) {
		switch c.phase {
		case beforeInit:
			c.Context().Machine().Board().UseMPI()
			c.refuse(errOther, "MPI is not initialised; call MPI_Init first")
		case afterFinalize:
			c.refuse(errOther, "MPI has ended; make this call before MPI_Finalize")
		case running:
			c.checkThread()
			body(c)
		}
	})
}

// always is local for a call that needs no MPI_Init.
func always(from C.gorcce_mpi_call, body func(*Call)) C.int {
	p := caller(from)
	c := p.spareCall.Swap(nil)
	if c == nil {
		c = new(Call)
	}
	*c = Call{process: p, from: from}
	if body(c); c.err == nil {
		p.spareCall.Store(c)
		return C.MPI_SUCCESS
	}
	return c.raise(&call.Error{Rank: c.Context().Rank(), Call: c.name(), Line: c.Line(c.site()), Err: c.err, Terms: terms.MPI})
}

// needed returns where a result is to go, which must not be NULL.
func needed[T any](c *Call, result *T) *T {
	if result == nil {
		c.refuse(errArg, "a pointer that the call needs is NULL")
		return new(T)
	}
	return result
}

// give stores a result, if all is well.
func give[T any](c *Call, result *T, value T) {
	if result = needed(c, result); c.err == nil {
		*result = value
	}
}

// count refuses a negative number.
func (c *Call) count(n C.int) int {
	if n < 0 {
		c.refuse(errCount, "a count is %d; give 0 or more", n)
	}
	return int(max(n, 0))
}

func truth(b bool) C.int {
	if b {
		return 1
	}
	return 0
}
