// Package barrier holds the barrier algorithms, apart from any way of sending a
// signal. Each is a function that lists one member's steps. comm takes the steps
// over MPB flags, and gaspi over off-chip memory.
package barrier

import (
	"fmt"
	"math/bits"
	"slices"
	"strconv"
	"strings"
)

// Algorithm is a way to hold members until all have come. The first seven have
// Open MPI's numbers.
type Algorithm int

// The algorithms.
const (
	Auto Algorithm = iota
	Linear
	DoubleRing
	RecursiveDoubling
	Bruck
	TwoProcs
	Tree
	RCCE
)

var names = []string{"auto", "linear", "double-ring", "recursive-doubling", "bruck", "two-procs", "tree", "rcce"}

func (a Algorithm) String() string { return names[a] }

// Parse reads a name, or Open MPI's number. The empty string is Auto, and so is
// "native", which tells the run's settings how to Choose.
func Parse(s string) (Algorithm, error) {
	if s == "" || s == "native" {
		return Auto, nil
	}
	if i := slices.Index(names, strings.ReplaceAll(strings.ToLower(s), "_", "-")); i >= 0 {
		return Algorithm(i), nil
	}
	if n, err := strconv.Atoi(s); err == nil && n >= 0 && n <= int(Tree) {
		return Algorithm(n), nil
	}
	return Auto, fmt.Errorf("unknown barrier %q: use auto (0), linear (1), double-ring (2), "+
		"recursive-doubling (3), bruck (4), two-procs (5), tree (6), rcce or native", s)
}

// Choose turns Auto, and TwoProcs at another size, into an algorithm that fits.
// crowded says that UEs outnumber the host's CPUs. Then every round of an
// algorithm costs a turn for each UE, so the one with the fewest rounds wins.
func Choose(a Algorithm, size int, crowded bool) Algorithm {
	switch {
	case a != Auto && a != TwoProcs:
		return a
	case size == 2:
		return TwoProcs
	case crowded:
		return Linear
	case size&(size-1) == 0:
		return RecursiveDoubling
	default:
		return Bruck
	}
}

// Action is what a step does.
type Action uint8

// The actions. Signals between two members arrive in order, and at most two are
// ever outstanding: a member leaves barrier k+1 only after all have left barrier k.
const (
	Signal   Action = iota // write a flag at the peer
	Await                  // wait for the peer's Signal
	Announce               // write a flag at home, for the peer to read
	Inspect                // wait for the peer's Announce, by reading remotely
)

// Step is one action towards one member.
type Step struct {
	Action Action
	Peer   int
}

// Plan lists the steps of member me out of n, for an algorithm from Choose.
func Plan(a Algorithm, me, n int) []Step {
	if n == 1 {
		return nil
	}
	algorithms := [...]func(p *plan, me, n int){
		Linear: linear, DoubleRing: doubleRing, RecursiveDoubling: recursiveDoubling,
		Bruck: bruck, TwoProcs: twoProcs, Tree: tree, RCCE: rcce,
	}
	var p plan
	algorithms[a](&p, me, n)
	return p
}

type plan []Step

func (p *plan) do(a Action, peer int) { *p = append(*p, Step{a, peer}) }

// linear: all report to member 0, which then releases all. 2(n-1) signals.
func linear(p *plan, me, n int) { centralised(p, me, n, Signal, Await) }

// rcce is linear, except that members report in their own MPB and member 0
// fetches the reports across the mesh. 2(n-1) signals.
func rcce(p *plan, me, n int) { centralised(p, me, n, Announce, Inspect) }

func centralised(p *plan, me, n int, report, collect Action) {
	if me != 0 {
		p.do(report, 0)
		p.do(Await, 0)
		return
	}
	for peer := 1; peer < n; peer++ {
		p.do(collect, peer)
	}
	for peer := 1; peer < n; peer++ {
		p.do(Signal, peer)
	}
}

// doubleRing: a token's first lap shows member 0 that all have come, and its
// second lap tells the rest. 2n signals.
func doubleRing(p *plan, me, n int) {
	left, right := (me+n-1)%n, (me+1)%n
	for range 2 {
		if me == 0 {
			p.do(Signal, right)
			p.do(Await, left)
		} else {
			p.do(Await, left)
			p.do(Signal, right)
		}
	}
}

// recursiveDoubling: in round k, partners whose ranks differ in bit k exchange
// signals. Members beyond the largest power of two, m, are represented by a
// member below it. m log m + 2(n-m) signals.
func recursiveDoubling(p *plan, me, n int) {
	m := 1 << (bits.Len(uint(n)) - 1)
	if me >= m {
		p.do(Signal, me-m)
		p.do(Await, me-m)
		return
	}
	if me+m < n {
		p.do(Await, me+m)
	}
	for bit := 1; bit < m; bit *= 2 {
		p.do(Signal, me^bit)
		p.do(Await, me^bit)
	}
	if me+m < n {
		p.do(Signal, me+m)
	}
}

// bruck: in round k, signal the member 2^k ahead and await the one 2^k behind.
// n ceil(log n) signals.
func bruck(p *plan, me, n int) {
	for d := 1; d < n; d *= 2 {
		p.do(Signal, (me+d)%n)
		p.do(Await, (me+n-d)%n)
	}
}

// twoProcs: one exchange. 2 signals.
func twoProcs(p *plan, me, _ int) {
	p.do(Signal, 1-me)
	p.do(Await, 1-me)
}

// tree: arrivals climb a binomial tree, and the release comes down it. 2(n-1) signals.
func tree(p *plan, me, n int) {
	d := 1
	for ; d < n && me&d == 0; d *= 2 {
		if me+d < n {
			p.do(Await, me+d)
		}
	}
	if me != 0 {
		p.do(Signal, me-d)
		p.do(Await, me-d)
	}
	for d /= 2; d > 0; d /= 2 {
		if me+d < n {
			p.do(Signal, me+d)
		}
	}
}
