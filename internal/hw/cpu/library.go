package cpu

import (
	"slices"
	"strings"
)

// The standard libraries are not instrumented. This file says what their
// functions would do on a P54C, for C and Go alike.

// word is the bytes that one integer instruction moves.
const word = 4

// Copy is memcpy: a cycle for each word, and whatever its loads and stores stall.
func (c *Core) Copy(at *Line, to, from Address, size int) {
	for done := 0; done < size; done += word {
		c.Load(at, from+Address(done))
		c.Execute(at, int64(c.Costs[Store]))
		c.Store(at, to+Address(done))
	}
}

// Fill is memset.
func (c *Core) Fill(at *Line, to Address, size int) {
	for done := 0; done < size; done += word {
		c.Execute(at, int64(c.Costs[Store]))
		c.Store(at, to+Address(done))
	}
}

// Scan reads size bytes a word at a time, as a search or a comparison does.
func (c *Core) Scan(at *Line, from Address, size int) {
	for done := 0; done < size; done += word {
		c.Execute(at, int64(c.Costs[Load]+c.Costs[Branch]))
		c.Load(at, from+Address(done))
	}
}

// mathematics holds our estimates of the x87 instructions behind each function.
var mathematics = []struct {
	names string
	mix   Mix
}{
	{"abs fabs copysign signbit isnan isinf", Mix{Integer: 2}},
	{"min max fmin fmax dim fdim", Mix{FloatAdd: 2, Branch: 1}},
	{"fma", Mix{FloatMultiply: 1, FloatAdd: 1}},
	{"floor ceil trunc round roundtoeven rint nearbyint lround llround lrint llrint modf frexp ldexp scalbn", Mix{Convert: 5}},
	{"mod fmod remainder", Mix{FloatDivide: 1, Convert: 2}},
	{"sqrt", Mix{SquareRoot: 1}},
	{"hypot cabs", Mix{SquareRoot: 1, FloatMultiply: 2, FloatAdd: 1}},
	{"sin cos sincos log log2 log10 log1p exp exp2 expm1", Mix{Transcendental: 1, FloatMultiply: 1, FloatAdd: 1}},
	{"tan atan atan2 sinh cosh tanh", Mix{Transcendental: 1, FloatDivide: 1}},
	{"asin acos asinh acosh atanh", Mix{Transcendental: 1, SquareRoot: 1, FloatDivide: 1}},
	{"pow pow10 cbrt erf erfc gamma tgamma lgamma cexp clog", Mix{Transcendental: 2, FloatMultiply: 2, FloatAdd: 2}},
}

// Mathematics returns the work of a function of C's libm or of Go's package math,
// named in lower case, apart from the call.
func Mathematics(name string) (_ Mix, known bool) {
	for _, m := range mathematics {
		if slices.Contains(strings.Fields(m.names), name) {
			return m.mix, true
		}
	}
	return Mix{}, false
}
