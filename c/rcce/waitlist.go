package rcce

// #include "bridge.h"
// #include "iRCCE.h"
import "C"

import (
	"github.com/gorcce/gorcce/c/ue"
	"github.com/gorcce/gorcce/comm"
	"github.com/gorcce/gorcce/internal/base/fault"
)

func handleOf(entry *C.iRCCE_WAIT_LISTELEM) handle {
	if entry._type == C.iRCCE_WAIT_LIST_SEND_TYPE {
		return handle{send: (*C.iRCCE_SEND_REQUEST)(entry.req)}
	}
	return handle{recv: (*C.iRCCE_RECV_REQUEST)(entry.req)}
}

// listing is requesting for a call on a wait list. body gets its open requests.
func listing(name string, at C.gorcce_site, list *C.iRCCE_WAIT_LIST, body func(u *UE, open []*request) C.int) C.int {
	return requesting(name, at, func(u *UE) (C.int, error) {
		if list == nil {
			return 0, u.refuse(fault.ValUndefined, "the wait list is NULL")
		}
		var open []*request
		for entry := list.first; entry != nil; entry = entry.next {
			if r := u.find(handleOf(entry)); r != nil {
				open = append(open, r)
			}
		}
		return body(u, open), nil
	})
}

// takeOne takes the first request that is over off a list, and returns it with its
// error code. If there is none, the code is iRCCE_PENDING.
func (u *UE) takeOne(list *C.iRCCE_WAIT_LIST) (handle, C.int) {
	var before *C.iRCCE_WAIT_LISTELEM
	for entry := list.first; entry != nil; before, entry = entry, entry.next {
		h := handleOf(entry)
		if status := u.status(h); !isOpen(status) {
			u.unlist(list, before, entry)
			return h, max(status, C.iRCCE_SUCCESS) // a cancelled request is no failure
		}
	}
	return handle{}, C.iRCCE_PENDING
}

// unlist takes out an entry. before is the one in front of it, or nil.
func (u *UE) unlist(list *C.iRCCE_WAIT_LIST, before, entry *C.iRCCE_WAIT_LISTELEM) {
	if before == nil {
		list.first = entry.next
	} else {
		before.next = entry.next
	}
	if list.last == entry {
		list.last = before
	}
	ue.Run(u.UE, C.gorcce_free, entry)
}

// takeAll takes off every request that is over, and returns the first error code.
func (u *UE) takeAll(list *C.iRCCE_WAIT_LIST) (first C.int) {
	for _, code := u.takeOne(list); code != C.iRCCE_PENDING; _, code = u.takeOne(list) {
		if first == 0 {
			first = code
		}
	}
	if first == 0 && list.first != nil {
		return C.iRCCE_PENDING
	}
	return first
}

//export gorcceTestAll
func gorcceTestAll(at C.gorcce_site, list *C.iRCCE_WAIT_LIST, finished *C.int) C.int {
	return listing("iRCCE_test_all", at, list, func(u *UE, open []*request) C.int {
		u.poll(open)
		status := u.takeAll(list)
		store(finished, truth(list.first == nil))
		return status
	})
}

//export gorcceWaitAll
func gorcceWaitAll(at C.gorcce_site, list *C.iRCCE_WAIT_LIST) C.int {
	return listing("iRCCE_wait_all", at, list, func(u *UE, open []*request) C.int {
		for _, r := range open {
			_ = r.Wait() // its struct gets the error
		}
		return u.takeAll(list)
	})
}

//export gorcceTakeAny
func gorcceTakeAny(at C.gorcce_site, list *C.iRCCE_WAIT_LIST, send **C.iRCCE_SEND_REQUEST, recv **C.iRCCE_RECV_REQUEST, block bool) C.int {
	name := [...]string{"iRCCE_test_any", "iRCCE_wait_any"}[truth(block)]
	return listing(name, at, list, func(u *UE, open []*request) C.int {
		h, status := u.takeOne(list)
		switch {
		case status != C.iRCCE_PENDING:
		case list.first == nil && block:
			status = C.iRCCE_NOT_ENQUEUED // iRCCE would wait for ever
		case list.first == nil:
			u.Core().Yield()
		case block:
			u.QuitIfStopped(waitAny(open))
			h, status = u.takeOne(list)
		default:
			u.poll(open)
			h, status = u.takeOne(list)
		}
		store(send, h.send)
		store(recv, h.recv)
		return status
	})
}

func waitAny(open []*request) error {
	inner := make([]*comm.Request, len(open))
	for i, r := range open {
		inner[i] = r.Request
	}
	_, err := comm.WaitAny(inner...)
	return err
}

//export gorcceNotAdded
func gorcceNotAdded(at C.gorcce_site, list *C.iRCCE_WAIT_LIST) {
	call("iRCCE_add_to_wait_list", at, func(u *UE) error {
		if list == nil {
			return u.refuse(fault.ValUndefined, "the wait list is NULL")
		}
		return u.refuse(fault.Malloc, "the process is out of memory")
	})
}
