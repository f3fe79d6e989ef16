package comm

import (
	"slices"

	"github.com/gorcce/gorcce/chip"
	"github.com/gorcce/gorcce/internal/base/fault"
	"github.com/gorcce/gorcce/internal/hw/choice"
	"github.com/gorcce/gorcce/internal/hw/event"
)

// Request is a send or a receive that is under way. Its buffer belongs to the
// library until Wait or Test has said that it is over. It moves whenever its UE
// waits or polls for anything, and at no other time.
type Request struct {
	e       *Endpoint
	sends   bool
	data    []byte
	options Options
	link    *Link // nil while a wildcard receive has no sender
	message message

	parcel *parcel // in place of those two, if it is tagged
	partOf *parcel // the tagged request that it helps to carry, if any

	blocking bool // the program is in the call that made it
	eager    bool // it may have the whole buffer at once, since no other send can need it
	expected bool // its receiver is sure to come for it, so it need not wait for posted
	done     bool
	reported bool // the program has been told that it is done
	err      error

	number, ended int64 // its place among those opened, and among those that are over
	in            *list[Request]
	node          node[Request]
	audit
}

// Peer returns the rank at the other end. For a receive from any source it is
// NoRank until a message has matched. That of a tagged request is a rank in its communicator.
func (r *Request) Peer() int {
	switch {
	case r.untold() && r.e.guided.unreported[r].Peer == choice.Any:
		return NoRank
	case r.parcel != nil:
		return pick(r.parcel.rank == AnySource, r.parcel.envelope.Source, r.parcel.rank)
	case r.link == nil:
		return NoRank
	}
	return r.link.peer
}

// Len returns the length of the message in bytes.
func (r *Request) Len() int {
	if r.done && r.begun() && !r.sends {
		if r.parcel != nil {
			return r.parcel.envelope.Bytes
		}
		return r.message.length
	}
	return len(r.data)
}

// Wait blocks until the request is over, and returns its error. A send is over
// when the receiver has all of it.
func (r *Request) Wait() error {
	if err := r.e.core.Enter("Wait"); err != nil {
		return err
	}
	defer r.e.core.Leave()
	return r.wait()
}

// Test reports whether the request is over, and if so returns its error.
func (r *Request) Test() (done bool, err error) {
	core := r.e.core
	if err := core.Enter("Test"); err != nil {
		return false, err
	}
	defer core.Leave()
	if Look(r); !r.done {
		dead := r.hopeless()
		if core.Poll(); !r.done && !dead {
			core.Yield()
			return false, nil
		}
	}
	return true, Finish(r)
}

// Cancel withdraws a request of which nothing has moved yet, and reports whether
// it could. If so, Wait returns ErrCancelled; if not, the request goes on.
func (r *Request) Cancel() bool {
	if r.e.core.Enter("Cancel") != nil {
		return false
	}
	defer r.e.core.Leave()
	untouched := func() bool { return !r.done && !r.begun() }
	if r.e.guided != nil {
		r.stepCancel(untouched)
	}
	if !untouched() {
		return false
	}
	r.abandon(r.e.core.Errorf(fault.Cancelled, "nothing was moved"))
	_ = r.report() // the error just made
	return true
}

// Restart opens a request that is over once more, with the same buffer and peer.
// Unlike Isend and Irecv, it allocates nothing.
func (r *Request) Restart() error {
	core := r.e.core
	if err := core.Enter("Restart"); err != nil {
		return err
	}
	defer core.Leave()
	if !r.reported {
		return core.Errorf(fault.Argument, "the request is still open; Wait for it first")
	}
	link, origin := r.link, r.message.origin
	if r.parcel != nil {
		r.parcel.reopen(origin)
		return nil
	}
	if r.options.AnySource {
		link = nil
	}
	r.reset(r.e, r.sends, r.data, link, r.options)
	r.message.origin = origin
	r.e.open(r)
	core.Poll()
	return nil
}

// WaitAll waits for every request that is not nil, and returns the first error.
func WaitAll(requests ...*Request) error {
	var first error
	for _, r := range requests {
		if r == nil {
			continue
		}
		if err := r.Wait(); first == nil {
			first = err
		}
	}
	return first
}

// WaitAny waits until one of the requests is over, and returns its index and
// error. Of several, it takes the one that ended first. It passes over those that
// are nil or already known to be over, and returns -1 if that leaves none.
func WaitAny(requests ...*Request) (int, error) {
	first := slices.IndexFunc(requests, func(r *Request) bool { return r != nil && !r.reported })
	if first < 0 {
		return -1, nil
	}
	core := requests[first].e.core
	if err := core.Enter("WaitAny"); err != nil {
		return -1, err
	}
	defer core.Leave()
	if e := requests[first].e; e.guided != nil {
		return e.waitAnyGuided(requests)
	}
	over := -1
	err := core.Await(&chip.Wait{Peer: chip.Anyone, For: event.Goal{Kind: event.ToComplete}}, func() bool {
		for i, r := range requests {
			if r != nil && !r.reported && (r.done || r.hopeless()) && (over < 0 || r.ended < requests[over].ended) {
				over = i
			}
		}
		return over >= 0
	})
	if err != nil {
		return -1, err
	}
	return over, requests[over].wait()
}
