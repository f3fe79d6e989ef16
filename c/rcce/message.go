package rcce

// #include "ue.h"
// #include "RCCE.h"
import "C"

import (
	"github.com/gorcce/gorcce/comm"
	"github.com/gorcce/gorcce/internal/base/fault"
)

//export gorcceSend
func gorcceSend(at C.gorcce_site, p *C.char, size C.size_t, dest C.int) C.int {
	return call("RCCE_send", at, func(u *UE) error {
		data, err := buffer(u, p, int(size), fault.Source)
		if err != nil {
			return err
		}
		return u.send(data, dest, comm.Options{})
	})
}

//export gorcceRecv
func gorcceRecv(at C.gorcce_site, p *C.char, size C.size_t, source C.int) C.int {
	return call("RCCE_recv", at, func(u *UE) error {
		data, err := buffer(u, p, int(size), fault.Target)
		if err == nil {
			_, _, err = u.recv(data, source, comm.Options{})
		}
		return err
	})
}

//export gorcceRecvTest
func gorcceRecvTest(at C.gorcce_site, p *C.char, size C.size_t, source C.int, received *C.int) C.int {
	return call("RCCE_recv_test", at, func(u *UE) error {
		data, err := buffer(u, p, int(size), fault.Target)
		if err != nil {
			return err
		}
		if err := needed(received); err != nil {
			return err
		}
		store(u, received, 0)
		if len(data) > 0 {
			if from, err := u.Endpoint().ProbeStaged(int(source), &comm.Options{}); from == comm.NoRank {
				return err
			}
		}
		_, _, err = u.recv(data, source, comm.Options{})
		store(u, received, truth(err == nil))
		return err
	})
}

// send blocks until dest has data. A blocking send takes the whole transfer buffer, and would hold up
// those of other threads, so they use requests.
func (u *UE) send(data []byte, dest C.int, options comm.Options) error {
	if !u.SeveralCallers() {
		return u.Endpoint().Send(data, int(dest), &options)
	}
	r, err := u.Endpoint().Isend(data, int(dest), options)
	if err != nil {
		return err
	}
	return r.Wait()
}

// recv is the partner of send. The endpoint has room for one blocking call, so a thread
// that is not alone in the library uses a request.
func (u *UE) recv(data []byte, source C.int, options comm.Options) (from, length int, err error) {
	u.lengthUnknown = false // the probed message may be this one
	if u.Alone() {
		return u.recvOrBcast(data, int(source), &options)
	}
	r, err := u.Endpoint().Irecv(data, int(source), options)
	if err != nil {
		return 0, 0, err
	}
	err = r.Wait()
	return r.Peer(), r.Len(), err
}
