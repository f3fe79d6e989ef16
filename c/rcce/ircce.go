package rcce

// #include "ue.h"
// #include "iRCCE_lib.h"
import "C"

import (
	"math"

	"github.com/gorcce/gorcce/chip"
	"github.com/gorcce/gorcce/comm"
	"github.com/gorcce/gorcce/internal/base/fault"
)

// The values of iRCCE_ANY_SOURCE and iRCCE_ANY_LENGTH.
const (
	anySource = -1
	anyLength = math.MaxInt32
)

func (u *UE) noteReceived(source, length int) {
	*own(u, &C.iRCCE_recent_source), *own(u, &C.iRCCE_recent_length), u.lengthUnknown = C.int(source), C.iRCCE_ERROR, false
	u.recent = recency{count: u.recent.count + 1, inLastCall: true}
	if length <= math.MaxInt32 {
		*own(u, &C.iRCCE_recent_length) = C.int(length)
	}
}

// payload is buffer for iRCCE, whose pipelined calls wait for their partner even
// when there is nothing to send. They do so with one spare byte.
func (u *UE) payload(p *C.char, size C.ssize_t, pipelined bool, ifNull fault.Code) ([]byte, error) {
	if size == 0 && pipelined {
		return make([]byte, 1), nil
	}
	return buffer(u, p, int(size), ifNull)
}

func wildcards(size C.ssize_t, source C.int) comm.Options {
	return comm.Options{AnySource: source == anySource, AnyLength: size == anyLength}
}

//export gorcceSsend
func gorcceSsend(at C.gorcce_site, p *C.char, size C.ssize_t, dest C.int) C.int {
	return call("iRCCE_ssend", at, func(u *UE) error {
		data, err := u.payload(p, size, true, fault.Source)
		if err != nil {
			return err
		}
		return u.send(data, dest, comm.Options{Pipelined: true})
	})
}

//export gorcceSrecv
func gorcceSrecv(at C.gorcce_site, p *C.char, size C.ssize_t, source C.int, received *C.int, block bool) C.int {
	name, found := "iRCCE_srecv", true
	if !block {
		name = "iRCCE_srecv_test"
		store(caller(at), received, 0)
	}
	code := call(name, at, func(u *UE) error {
		options := wildcards(size, source)
		data, err := u.payload(p, size, true, fault.Target)
		if err != nil {
			return err
		}
		if !block {
			from, err := u.Endpoint().ProbeStaged(int(source), &options)
			if found = from != comm.NoRank; !found {
				return err
			}
			source, options.AnySource = C.int(from), false
		}
		from, length, err := u.recv(data, source, options)
		if err == nil {
			store(u, received, 1)
			u.noteReceived(from, min(length, int(size)))
		}
		return err
	})
	if code == 0 && !found {
		return C.iRCCE_PENDING
	}
	return code
}

//export gorcceProbe
func gorcceProbe(at C.gorcce_site, source C.int, sender, found *C.int, block bool) C.int {
	name := "iRCCE_iprobe"
	if block {
		name = "iRCCE_probe"
	}
	return call(name, at, func(u *UE) error {
		from, err := u.Endpoint().Probe(int(source), new(wildcards(0, source)), block)
		there := from != comm.NoRank
		if there {
			*own(u, &C.iRCCE_recent_source), u.lengthUnknown = C.int(from), true
			u.recent = recency{count: u.recent.count + 1, inLastCall: true}
		} else {
			from = anySource
		}
		store(u, sender, C.int(from))
		store(u, found, truth(there))
		return err
	})
}

//export gorcceLength
func gorcceLength(at C.gorcce_site, name *C.char) (length C.int) {
	gorcceRecent(at)
	recent := caller(at).recent
	call(nameOf(name), at, func(u *UE) error {
		defer func() { u.recent = recent }() // this call moves no request
		if source := int(*own(u, &C.iRCCE_recent_source)); u.lengthUnknown {
			n, err := u.Endpoint().ProbedLength(source)
			if err != nil {
				return err
			}
			u.noteReceived(source, n)
		}
		length = *own(u, &C.iRCCE_recent_length)
		return nil
	})
	return length
}

//export gorcceIbarrier
func gorcceIbarrier(at C.gorcce_site, c *C.RCCE_COMM) C.int {
	return collective("iRCCE_barrier", at, c, barrier)
}

//export gorcceMulticast
func gorcceMulticast(at C.gorcce_site, name *C.char, p *C.char, size C.size_t, root C.int, c *C.RCCE_COMM) C.int {
	return collective(nameOf(name), at, c, func(u *UE, group *comm.Comm) error {
		if size == anyLength {
			return fault.Errorf(fault.MessageLength, "a multicast takes no wildcard; give the sender's length")
		}
		s := u.Context().Spec()
		algorithm, _ := s.ChooseBcast(s.Bcast) // rccerun has checked it
		group.UseBcast(algorithm)
		defer group.UseBcast(s.BcastOfC())
		return u.bcast(group, p, int(size), int(root))
	})
}

// counter makes one access to an atomic counter, and returns what it held before.
func (u *UE) counter(air *C.iRCCE_AIR, op chip.Op, operand C.int) (C.int, error) {
	if air == nil {
		return 0, fault.Errorf(fault.ValUndefined, "the counter is NULL; get one from iRCCE_atomic_alloc")
	}
	old, err := u.Counter(int(air.index), op, int64(operand))
	return C.int(old), err
}

//export gorcceAtomicInc
func gorcceAtomicInc(at C.gorcce_site, air *C.iRCCE_AIR, before *C.int) C.int {
	return call("iRCCE_atomic_inc", at, func(u *UE) error {
		old, err := u.counter(air, chip.FetchAdd, 1)
		if err == nil {
			store(u, before, old)
		}
		return err
	})
}

//export gorcceAtomicRead
func gorcceAtomicRead(at C.gorcce_site, air *C.iRCCE_AIR, value *C.int) C.int {
	return call("iRCCE_atomic_read", at, func(u *UE) error {
		now, err := u.counter(air, chip.Read, 0)
		if err != nil {
			return err
		}
		store(u, value, now)
		return needed(value)
	})
}

//export gorcceAtomicWrite
func gorcceAtomicWrite(at C.gorcce_site, air *C.iRCCE_AIR, value C.int) C.int {
	return call("iRCCE_atomic_write", at, func(u *UE) error {
		_, err := u.counter(air, chip.Swap, value)
		return err
	})
}
