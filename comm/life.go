package comm

import (
	"github.com/gorcce/gorcce/chip"
	"github.com/gorcce/gorcce/internal/hw/event"
)

// This file is what becomes of a request between its opening and its report.

func (r *Request) reset(e *Endpoint, sends bool, data []byte, link *Link, options Options) {
	*r = Request{
		e: e, sends: sends, data: data, options: options, link: link,
		done: len(data) == 0, // as in RCCE, an empty message needs no partner
	}
	r.message.fill(data, &options)
}

// begun reports whether a piece has been staged or copied.
func (r *Request) begun() bool { return r.message.pieces > 0 || r.parcel != nil && r.parcel.begun() }

func (r *Request) hopeless() bool { return r.awaited() != chip.Anyone && r.e.core.Dead(r.awaited()) }

// awaited returns the UE that the request needs, or chip.Anyone.
func (r *Request) awaited() int {
	switch {
	case r.parcel != nil:
		return r.parcel.peer
	case r.link == nil:
		return chip.Anyone
	}
	return r.link.peer
}

func (r *Request) goal() event.Goal {
	if r.parcel != nil {
		return r.parcel.goal()
	}
	return event.Goal{Kind: pick(r.sends, event.ToReceive, event.ToSend)}
}

// counter returns the count of open requests that r is in.
func (r *Request) counter() *int {
	if r.sends || r.parcel != nil {
		return &r.e.sends
	}
	return &r.e.receives
}

// wait blocks until a request is over.
func (r *Request) wait() error {
	core := r.e.core
	err := core.Await(&chip.Wait{Peer: r.awaited(), For: r.goal()}, func() bool {
		if !r.done {
			core.Awaiting(r.awaited(), r.goal())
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
	r.e.release(&r.message)
	r.unlink()
	switch {
	case r.parcel != nil:
		r.parcel.withdraw(why)
	case r.link != nil:
		r.link.withdraw(r.sends)
	case r.e.unmatched.empty():
		r.e.court(nil)
	}
	r.end(why)
}

// end takes an open request off its queue.
func (r *Request) end(err error) {
	r.unlink()
	*r.counter()--
	r.conclude(err)
}

func (r *Request) conclude(err error) {
	r.e.ended++
	r.done, r.err, r.ended = true, err, r.e.ended
	if r.options.OnDone != nil && !r.untold() {
		r.giveBack()
		r.options.OnDone(r)
	}
}

// report hands the buffer back to the program.
func (r *Request) report() error {
	if r.e.guided != nil {
		r.noteFinish()
	}
	if !r.reported {
		r.reportClose()
	}
	r.reported = true
	return r.err
}
