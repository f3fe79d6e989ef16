package spec

import (
	"fmt"
	"slices"
)

// Bcast is a broadcast algorithm.
type Bcast int

// The broadcast algorithms.
const (
	BcastAuto Bcast = iota
	BcastLinear
	BcastBinomial
	BcastPipelined
)

// ParseBcast reads an algorithm's name. The empty string is BcastAuto.
func ParseBcast(s string) (Bcast, error) {
	if s == "" {
		return BcastAuto, nil
	}
	i := slices.Index([]string{"auto", "linear", "binomial", "pipelined"}, s)
	if i < 0 {
		return BcastAuto, fmt.Errorf("unknown broadcast %q: use auto, linear, binomial or pipelined", s)
	}
	return Bcast(i), nil
}
