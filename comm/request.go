package comm

import (
	"hash/crc32"

	"github.com/gorcce/gorcce/chip"
	"github.com/gorcce/gorcce/internal/base/fault"
	"github.com/gorcce/gorcce/internal/hw/event"
)

// Options are the less usual ways to send or receive.
type Options struct {
	Pipelined bool           // send on two half buffers
	AnyLength bool           // receive a message that is shorter than the buffer
	AnySource bool           // receive from whoever sends first
	Link      *Link          // use a private stream, not the one to the given rank
	OnDone    func(*Request) // called when the request ends, from whichever call moves it there
}

// Request is a send or a receive that is under way. Its buffer belongs to the
// library until Wait or Test has said that it is over. It moves whenever its UE
// waits or polls for anything, and at no other time.
type Request struct {
	e       *Endpoint
	sends   bool
	data    []byte
	options Options
	link    [1]*Link // nil while a wildcard receive has no sender

	blocking bool // the program is in the call that made it
	eager    bool // it may have the whole buffer at once, since no other send can need it
	begun    bool // a piece has been staged or copied, so it cannot be cancelled
	done     bool
	reported bool // the program has been told that it is done
	err      error
	out      outgoing
	in       incoming

	number   int64  // names it in events
	checksum uint32 // of data, under the checker
	changed  bool   // the program has written to data
}

// Peer returns the rank at the other end. For a receive from any source it is
// NoRank until a message has matched.
func (r *Request) Peer() int {
	if r.link[0] == nil {
		return NoRank
	}
	return r.link[0].peer()
}

// Len returns the length of the message in bytes.
func (r *Request) Len() int {
	if r.done && r.begun && !r.sends {
		return int(r.in.head.length)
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
	if !r.done {
		dead := r.link[0] != nil && core.Dead(r.Peer())
		if core.Poll(); !r.done && !dead {
			core.Yield()
			return false, nil
		}
	}
	return true, r.wait()
}

// Cancel withdraws a request of which nothing has moved yet, and reports whether
// it could. If so, Wait returns ErrCancelled; if not, the request goes on.
func (r *Request) Cancel() bool {
	if r.e.core.Enter("Cancel") != nil {
		return false
	}
	defer r.e.core.Leave()
	if r.done || r.begun {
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
	link := r.link[0]
	if r.options.AnySource {
		link = nil
	}
	r.reset(r.e, r.sends, r.data, link, r.options)
	r.e.open(r)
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
// error. It passes over those that are nil or already known to be over, and
// returns -1 if that leaves none.
func WaitAny(requests ...*Request) (int, error) {
	var first *Request
	over := -1
	look := func() bool {
		first = nil
		for i, r := range requests {
			if r == nil || r.reported {
				continue
			}
			if first == nil {
				first = r
			}
			if r.done || r.link[0] != nil && !r.e.core.Closed() && r.e.core.Dead(r.Peer()) {
				over = i
				return true
			}
		}
		return false
	}
	if look(); first == nil {
		return -1, nil
	}
	core := first.e.core
	if err := core.Enter("WaitAny"); err != nil {
		return -1, err
	}
	defer core.Leave()
	if err := core.Await(&chip.Wait{Peer: chip.Anyone, What: "to complete a request"}, look); err != nil {
		return -1, err
	}
	return over, requests[over].wait()
}

// Outcome tells the layers above whether a request is over, without moving it.
func Outcome(r *Request) (begun, done bool, err error) { return r.begun, r.done, r.err }

func (r *Request) reset(e *Endpoint, sends bool, data []byte, link *Link, options Options) {
	r.e, r.sends, r.data, r.options, r.link[0] = e, sends, data, options, link
	r.blocking, r.eager, r.begun, r.reported, r.changed, r.err = false, false, false, false, false, nil
	r.done = len(data) == 0 // as in RCCE, an empty message needs no partner
}

// describe says what a wait for r waits for.
func (r *Request) describe() chip.Wait {
	wait := chip.Wait{Peer: chip.Anyone, What: toSend}
	if r.link[0] != nil {
		wait.Peer = r.link[0].peer()
	}
	if r.sends {
		wait.What = toReceive
	}
	return wait
}

// wait blocks until a queued request is over.
func (r *Request) wait() error {
	core := r.e.core
	wait := r.describe()
	err := core.Await(&wait, func() bool {
		if r.link[0] != nil {
			core.WaitingFor(r.link[0].peer(), wait.What)
		}
		return r.done
	})
	if err != nil {
		r.abandon(err)
	}
	return r.report()
}

// abandon ends a request that will not complete.
func (r *Request) abandon(why error) {
	r.e.release(&r.out)
	r.e.forget(r)
	r.end(why)
}

func (r *Request) end(err error) {
	r.done, r.err = true, err
	if core := r.e.core; core.Debugging(chip.DebugComm) && r.begun && err == nil {
		if r.sends {
			core.Debugf("sent %d bytes to UE %d", r.Len(), r.Peer())
		} else {
			core.Debugf("received %d bytes from UE %d", r.Len(), r.Peer())
		}
	}
	if r.options.OnDone != nil {
		r.options.OnDone(r)
	}
}

// report hands the buffer back to the program.
func (r *Request) report() error {
	if !r.reported && !r.blocking && r.e.core.Recording() {
		r.verify()
		closing := event.Event{Kind: event.RequestClose, Addr: r.number}
		if r.changed {
			closing.Value = 1
		}
		r.e.core.Emit(closing)
	}
	r.reported = true
	return r.err
}

// seal remembers the buffer's contents, under the checker.
func (r *Request) seal() {
	if !r.blocking && !r.options.AnyLength && r.e.core.Spec().Check {
		r.checksum = crc32.ChecksumIEEE(r.data)
	}
}

// verify notes whether the buffer has changed since seal.
func (r *Request) verify() {
	before := r.checksum
	r.seal()
	r.changed = r.changed || r.checksum != before
}
