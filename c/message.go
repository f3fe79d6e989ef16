package main

// #include "bridge.h"
// #include "RCCE.h"
import "C"

import (
	"github.com/gorcce/gorcce/comm"
	"github.com/gorcce/gorcce/internal/base/fault"
)

//export gorcceSend
func gorcceSend(at C.gorcce_site, p *C.char, size C.size_t, dest C.int) C.int {
	return call("RCCE_send", at, func() error {
		data, err := buffer(p, int(size), fault.Source)
		if err != nil {
			return err
		}
		return send(data, dest, comm.Options{})
	})
}

//export gorcceRecv
func gorcceRecv(at C.gorcce_site, p *C.char, size C.size_t, source C.int) C.int {
	return call("RCCE_recv", at, func() error {
		data, err := buffer(p, int(size), fault.Target)
		if err == nil {
			_, _, err = recv(data, source, comm.Options{})
		}
		return err
	})
}

//export gorcceRecvTest
func gorcceRecvTest(at C.gorcce_site, p *C.char, size C.size_t, source C.int, received *C.int) C.int {
	return call("RCCE_recv_test", at, func() error {
		data, err := buffer(p, int(size), fault.Target)
		if err != nil {
			return err
		}
		if err := needed(received); err != nil {
			return err
		}
		*received = 0
		if len(data) > 0 {
			if _, found, err := self.Endpoint().Probe(int(source), comm.Options{}, false); !found {
				return err
			}
		}
		_, _, err = recv(data, source, comm.Options{})
		*received = truth(err == nil)
		return err
	})
}

// send blocks until dest has data. The endpoint has room for one blocking call, so
// a thread that is not alone in the library uses a request.
func send(data []byte, dest C.int, options comm.Options) error {
	if sleepers == 0 {
		return self.Endpoint().Send(data, int(dest), options)
	}
	r, err := self.Endpoint().Isend(data, int(dest), options)
	if err != nil {
		return err
	}
	return r.Wait()
}

// recv is the partner of send.
func recv(data []byte, source C.int, options comm.Options) (from, length int, err error) {
	lengthUnknown = false // the probed message may be this one
	if sleepers == 0 {
		return self.Endpoint().Recv(data, int(source), options)
	}
	r, err := self.Endpoint().Irecv(data, int(source), options)
	if err != nil {
		return 0, 0, err
	}
	err = r.Wait()
	return r.Peer(), r.Len(), err
}
