package main

import (
	"fmt"
	"strconv"
)

// printGrowth shows what goroutine UEs take over ten times the work.
func printGrowth(m method, t *tools) error {
	fmt.Println("\n| work | from | to | µs | µs | times as long |\n|---|--:|--:|--:|--:|--:|")
	for _, g := range []struct {
		name, program, op string
		ues, size         int // the one that is 0 grows
		from              int
		flags             []string
		clock             clock
	}{
		{name: "UEs: barrier", program: "msgbench", op: "barrier", size: 8, from: 100},
		{name: "UEs: start and end", program: "msgbench", op: "barrier", size: 8, from: 100, clock: wholeRun},
		{name: "UEs: each takes a contended lock", program: "growth", op: "lock", size: 1, from: 100},
		{name: "UEs: `Comm.Split`", program: "growth", op: "split", size: 1, from: 100},
		{name: "UEs: `UE.Split`", program: "growth", op: "world-split", size: 1, from: 100},
		{name: "blocks: `Shmalloc` and `Shfree`", program: "growth", op: "shmalloc", ues: 2, from: 10_000},
		{name: "open requests", program: "growth", op: "requests", ues: 2, from: 2000},
		{name: "open wildcard receives, with `-check`", program: "growth", op: "wildcards", ues: 2, from: 2000, flags: []string{"-check"}, clock: wholeRun},
		{name: "open tags, received in reverse", program: "growth", op: "tags", ues: 2, from: 2000},
	} {
		at := func(n int) *contender {
			k := task{ues: g.ues, op: g.op, bytes: g.size}
			if k.ues == 0 {
				k.ues = n
			} else {
				k.bytes = n
			}
			c := t.gorcce(k, g.name+" at "+strconv.Itoa(n), 0, g.program, append([]string{"-mode", "goroutine", "-mesh", "32x16"}, g.flags...)...)
			c.clock = g.clock
			return c
		}
		small, large := at(g.from), at(10*g.from)
		if err := m.measure([]*contender{small, large}); err != nil {
			return err
		}
		large.role = peer
		fmt.Printf("| %s | %d | %d | %s | %s | %s |\n", g.name, g.from, 10*g.from,
			figure(median(small.samples)), figure(median(large.samples)), spread(ratios(small, []*contender{large})))
	}
	return nil
}
