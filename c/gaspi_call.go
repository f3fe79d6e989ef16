package main

// #include "gaspi_bridge.h"
import "C"

import (
	"errors"
	"math"
	"sync"
	"time"

	"github.com/gorcce/gorcce/comm"
	"github.com/gorcce/gorcce/internal/lib/pgas"
)

// gaspiCall runs body as the call that the program has made, and returns its code.
func gaspiCall(from C.gorcce_origin, timeout C.gaspi_timeout_t, body func(*pgas.Call) error) C.int {
	p, name := gaspi.Load(), callName(from)
	if p == nil {
		return C.GASPI_ERR_NOINIT
	}
	if p.sim { // the call uses the same core as RCCE's calls
		if !turn.TryLock() {
			return gaspiCode(from, p.RefuseOverlap(name))
		}
		defer turn.Unlock()
		turn.at = from.site
	}
	c, err := p.EnterAt(name, uintptr(from.site), patience(timeout))
	if err == nil {
		err = body(c)
		c.Leave()
	}
	if err == nil {
		return C.GASPI_SUCCESS
	}
	return gaspiCode(from, err)
}

// gaspiAsk is gaspiCall for a call that stores a number.
func gaspiAsk[R, T comm.Number](from C.gorcce_origin, timeout C.gaspi_timeout_t, result *R, body func(*pgas.Call) (T, error)) C.int {
	return gaspiCall(from, timeout, func(c *pgas.Call) error {
		if result == nil {
			return nullResult(c)
		}
		value, err := body(c)
		if err == nil {
			*result = R(value)
		}
		return err
	})
}

func nullResult(c *pgas.Call) error {
	return c.Errorf(pgas.ErrNil, "the pointer for the result is NULL")
}

// gaspiCode returns the code for an error. The code alone says little, so the
// first real failure of each call is also said aloud.
func gaspiCode(from C.gorcce_origin, err error) C.int {
	code, _ := errors.AsType[pgas.Code](err)
	if code != pgas.ErrTimeout && code != pgas.ErrQueueFull && !self.Core().Closed() {
		quitIfStopped(err)
		warn(callName(from), from.site, err)
	}
	if code == 0 || code > C.GASPI_ERR_MEMALLOC {
		return C.GASPI_ERROR
	}
	return C.int(code)
}

func patience(timeout C.gaspi_timeout_t) time.Duration {
	if timeout > C.gaspi_timeout_t(pgas.Block/time.Millisecond) {
		return pgas.Block
	}
	return time.Duration(timeout) * time.Millisecond
}

// bounded keeps a huge size huge, where a conversion would make it negative.
func bounded(size C.gaspi_size_t) int { return int(min(size, math.MaxInt)) }

// gaspiMeanings holds a C string for each code that has been asked about.
var gaspiMeanings sync.Map

//export gorcceGaspiMeaning
func gorcceGaspiMeaning(code C.int) *C.char {
	text, known := gaspiMeanings.Load(code)
	if !known {
		meaning := pgas.Code(code).Error()
		switch code {
		case C.GASPI_SUCCESS:
			meaning = "success"
		case C.GASPI_ERROR:
			meaning = "the call failed"
		}
		text, _ = gaspiMeanings.LoadOrStore(code, C.CString(meaning))
	}
	return text.(*C.char)
}
