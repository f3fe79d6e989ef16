package rcce

// #include "ue.h"
// #include "iRCCE_lib.h"
import "C"

import (
	"cmp"
	"slices"

	"github.com/gorcce/gorcce/comm"
	"github.com/gorcce/gorcce/internal/base/fault"
)

// handle is one of the program's request structs, or with both fields nil, none.
type handle struct {
	send *C.iRCCE_SEND_REQUEST
	recv *C.iRCCE_RECV_REQUEST
}

// request is a send or receive that the program has not been told the end of.
type request struct {
	*comm.Request
	handle
	sends  bool
	number C.size_t // its stamp
}

// openRequests is what iRCCE remembers from call to call.
type openRequests struct {
	requests      []*request // oldest first
	nextStamp     C.size_t
	lengthUnknown bool // the most recent message was only probed
}

// A struct is tied to its request by a stamp, and not by its address: programs
// copy one, reuse it while it is open, or leave it behind on the stack. Stamps count
// up from a number that stray memory is unlikely to hold.
const firstStamp = 0x1e9e_57a3_0000_0000

func (h handle) stamp() *C.size_t {
	switch {
	case h.send != nil:
		return &h.send.stamp
	case h.recv != nil:
		return &h.recv.stamp
	}
	return new(C.size_t)
}

// find returns the struct's request, which from now on reports to this copy.
func (u *UE) find(h handle) *request {
	i, found := slices.BinarySearchFunc(u.requests, *h.stamp(), func(r *request, stamp C.size_t) int { return cmp.Compare(r.number, stamp) })
	if !found {
		return nil
	}
	u.requests[i].handle = h
	return u.requests[i]
}

func (r *request) done() bool { return comm.Known(r.Request) }

// publish writes a request's end into its struct, where programs look for it.
func (u *UE) publish(r *request, ended *comm.Request) {
	_, _, err := comm.Outcome(ended)
	code := C.int(fault.Of(err))
	switch {
	case *r.stamp() != r.number: // the struct has become something else
	case fault.Of(err) == fault.Cancelled:
		*r.stamp() = 0
	case r.send != nil:
		r.send.finished, r.send.error = 1, code
	case r.recv != nil:
		r.recv.started, r.recv.finished, r.recv.error = 1, 1, code
		if ended.Peer() != comm.NoRank {
			r.recv.source, r.recv.size = C.int(ended.Peer()), min(r.recv.size, C.size_t(ended.Len()))
			u.noteReceived(ended.Peer(), int(r.recv.size))
		}
	}
}

// status returns what iRCCE says of a request.
func (u *UE) status(h handle) C.int {
	if r := u.find(h); r != nil && !r.done() {
		first := slices.IndexFunc(u.requests, func(other *request) bool {
			return other.sends == r.sends && other.Peer() == r.Peer() && !other.done()
		})
		if u.requests[first] != r || r.Peer() == comm.NoRank {
			return C.iRCCE_RESERVED
		}
		return C.iRCCE_PENDING
	}
	switch {
	case h.send != nil && h.send.finished != 0:
		return h.send.error
	case h.recv != nil && h.recv.finished != 0:
		return h.recv.error
	case *h.stamp() < firstStamp || *h.stamp() >= u.nextStamp:
		return C.iRCCE_NOT_ENQUEUED
	case h.send != nil: // a copy, of a request that has ended since
		h.send.finished = 1
	default:
		h.recv.finished = 1
	}
	return C.iRCCE_SUCCESS
}

func isOpen(status C.int) bool { return status == C.iRCCE_PENDING || status == C.iRCCE_RESERVED }

// retire forgets the requests that are over, and says aloud how any has failed.
func (u *UE) retire() {
	u.requests = slices.DeleteFunc(u.requests, func(r *request) bool {
		if !r.done() {
			return false
		}
		if _, err := r.Test(); err != nil && fault.Of(err) != fault.Cancelled {
			u.QuitIfStopped(err)
			u.Warn("a request", u.Site(), err)
		}
		return true
	})
}

// requesting is call for a call that returns a request's status, if it has no error.
func requesting(name string, at C.gorcce_site, body func(*UE) (C.int, error)) C.int {
	var status C.int
	code := call(name, at, func(u *UE) (err error) {
		status, err = body(u)
		u.retire()
		return err
	})
	if code != 0 {
		return code
	}
	return status
}

// open starts a request for a struct that has been filled in.
func (u *UE) open(h handle, data []byte, peer C.int, options comm.Options) (status C.int, err error) {
	r := &request{handle: h, sends: h.send != nil, number: u.nextStamp}
	*h.stamp() = u.nextStamp
	u.nextStamp++
	options.OnDone = func(ended *comm.Request) { u.publish(r, ended) }
	if r.sends {
		r.Request, err = u.Endpoint().Isend(data, int(peer), options)
	} else {
		r.Request, err = u.Endpoint().Irecv(data, int(peer), options)
	}
	if err != nil {
		return 0, err
	}
	u.requests = append(u.requests, r)
	return u.status(h), nil
}

//export gorcceIsend
func gorcceIsend(at C.gorcce_site, p *C.char, size C.ssize_t, dest C.int, r *C.iRCCE_SEND_REQUEST, pipelined bool) C.int {
	name := [...]string{"iRCCE_isend", "iRCCE_issend"}[truth(pipelined)]
	return requesting(name, at, func(u *UE) (status C.int, err error) {
		store(r, C.iRCCE_SEND_REQUEST{privbuf: p, size: C.size_t(size), dest: dest, sync: truth(pipelined)})
		options := comm.Options{Pipelined: pipelined}
		data, err := u.payload(p, size, pipelined, fault.Source)
		switch {
		case err != nil:
		case r == nil:
			err = u.send(data, dest, options)
		default:
			status, err = u.open(handle{send: r}, data, dest, options)
		}
		if err != nil && r != nil {
			r.finished, r.error = 1, C.int(fault.Of(err))
		}
		return status, err
	})
}

//export gorcceIrecv
func gorcceIrecv(at C.gorcce_site, p *C.char, size C.ssize_t, source C.int, r *C.iRCCE_RECV_REQUEST, pipelined bool) C.int {
	name := [...]string{"iRCCE_irecv", "iRCCE_isrecv"}[truth(pipelined)]
	return requesting(name, at, func(u *UE) (status C.int, err error) {
		store(r, C.iRCCE_RECV_REQUEST{privbuf: p, size: C.size_t(size), source: source, sync: truth(pipelined)})
		data, err := u.payload(p, size, pipelined, fault.Target)
		switch {
		case err != nil:
		case r == nil:
			var from, length int
			if from, length, err = u.recv(data, source, wildcards(size, source)); err == nil && length > 0 {
				u.noteReceived(from, min(length, int(size)))
			}
		default:
			status, err = u.open(handle{recv: r}, data, source, wildcards(size, source))
		}
		if err != nil && r != nil {
			r.finished, r.error = 1, C.int(fault.Of(err))
		}
		return status, err
	})
}

// selected returns the request that a struct stands for, or if there is no struct,
// all those of one direction.
func (u *UE) selected(h handle, sends bool) []*request {
	if h == (handle{}) {
		return slices.DeleteFunc(slices.Clone(u.requests), func(r *request) bool { return r.sends != sends })
	}
	if r := u.find(h); r != nil {
		return []*request{r}
	}
	return nil
}

// poll moves the open requests, and reports whether those of list are all over.
func (u *UE) poll(list []*request) bool {
	u.Core().Poll()
	over := true
	for _, r := range list {
		if over || u.Core().Guided() { // then a request ends only when it is asked about
			done, _ := r.Test() // retire reports the error
			over = over && done
		}
	}
	return over
}

func (h handle) test(name string, at C.gorcce_site, sends bool, finished *C.int) C.int {
	return requesting(name, at, func(u *UE) (C.int, error) {
		over := u.poll(u.selected(h, sends))
		store(finished, truth(over))
		switch {
		case h != handle{}:
			return u.status(h), nil
		case over:
			return C.iRCCE_SUCCESS, nil
		}
		return C.iRCCE_PENDING, nil
	})
}

func (h handle) wait(name string, at C.gorcce_site, sends bool) C.int {
	return requesting(name, at, func(u *UE) (status C.int, _ error) {
		for _, r := range u.selected(h, sends) {
			if err := r.Wait(); status == 0 {
				status = C.int(fault.Of(err))
			}
		}
		if h != (handle{}) {
			status = u.status(h)
		}
		return status, nil
	})
}

func (h handle) cancel(name string, at C.gorcce_site, cancelled *C.int) C.int {
	return requesting(name, at, func(u *UE) (C.int, error) {
		store(cancelled, 0)
		switch r := u.find(h); {
		case r == nil || r.done():
			return C.iRCCE_NOT_ENQUEUED, nil
		case !r.Cancel():
			return C.iRCCE_PENDING, nil
		}
		store(cancelled, 1)
		return C.iRCCE_SUCCESS, nil
	})
}

//export gorcceIsendTest
func gorcceIsendTest(at C.gorcce_site, r *C.iRCCE_SEND_REQUEST, finished *C.int) C.int {
	return handle{send: r}.test("iRCCE_isend_test", at, true, finished)
}

//export gorcceIrecvTest
func gorcceIrecvTest(at C.gorcce_site, r *C.iRCCE_RECV_REQUEST, finished *C.int) C.int {
	return handle{recv: r}.test("iRCCE_irecv_test", at, false, finished)
}

//export gorcceIsendWait
func gorcceIsendWait(at C.gorcce_site, r *C.iRCCE_SEND_REQUEST) C.int {
	return handle{send: r}.wait("iRCCE_isend_wait", at, true)
}

//export gorcceIrecvWait
func gorcceIrecvWait(at C.gorcce_site, r *C.iRCCE_RECV_REQUEST) C.int {
	return handle{recv: r}.wait("iRCCE_irecv_wait", at, false)
}

//export gorcceIsendCancel
func gorcceIsendCancel(at C.gorcce_site, r *C.iRCCE_SEND_REQUEST, cancelled *C.int) C.int {
	return handle{send: r}.cancel("iRCCE_isend_cancel", at, cancelled)
}

//export gorcceIrecvCancel
func gorcceIrecvCancel(at C.gorcce_site, r *C.iRCCE_RECV_REQUEST, cancelled *C.int) C.int {
	return handle{recv: r}.cancel("iRCCE_irecv_cancel", at, cancelled)
}

// leaveRequests runs as the UE ends. In iRCCE a short message arrives even
// if its sender never waits for it. The structs may be gone by now.
func (u *UE) leaveRequests() {
	for _, r := range u.requests {
		r.handle = handle{}
	}
	u.Endpoint().StageOldest()
}
