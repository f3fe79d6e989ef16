package main

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// Five senders to one wildcard receiver have 5! schedules.
const searchUEs, searchSchedules = "6", 120

// searcher is one way to run all those schedules.
type searcher struct {
	name    string
	command []string

	rates, cpuRates []float64 // schedules for each second, and for each second of CPU time
}

// run counts the CPU time of the command's children too.
func (s *searcher) run() error {
	cmd := exec.Command(s.command[0], s.command[1:]...)
	began := time.Now()
	out, err := cmd.CombinedOutput()
	if err != nil || !strings.Contains(string(out), fmt.Sprint(searchSchedules, " ")) {
		return fmt.Errorf("%s has not run %d schedules (%v):\n%s", s.name, searchSchedules, cmd.ProcessState, out)
	}
	s.rates = append(s.rates, searchSchedules/time.Since(began).Seconds())
	s.cpuRates = append(s.cpuRates, searchSchedules/(cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime()).Seconds())
	return nil
}

// search compares searches under rccerun, where each run has fresh variables, with one through rcce.Config.
func (b *bench) search(t *table) error {
	rccerun, rccecc := b.path("bin/rccerun"), b.path("bin/rccecc")
	if err := runAll([][]string{
		{"go", "build", "-o", b.path("search-go"), "./bench/search"},
		{rccerun, "-instrument", "-o", b.path("search-go-probes"), "./bench/search"},
		{rccecc, "-O2", "-Wall", "-Werror", "bench/c/search.c", "-o", b.path("search-c")},
		{rccecc, "-O2", "-instrument", "bench/c/search.c", "-o", b.path("search-c-probes")},
	}); err != nil {
		return err
	}
	under := func(name, mode, program string, flags ...string) *searcher {
		return &searcher{name: name, command: slices.Concat([]string{rccerun, "-nue", searchUEs, "-mode", mode}, flags, []string{b.path(program)})}
	}
	config := &searcher{name: "`Config`", command: []string{b.path("search-go"), "config", searchUEs}}
	all := []*searcher{
		config,
		under("C in one process", "goroutine", "search-c", "-exhaustive"),
		under("C in one process, with probes", "goroutine", "search-c-probes", "-exhaustive"),
		under("C in one process, `-explore`", "goroutine", "search-c", "-explore", fmt.Sprint(searchSchedules), "-seed", "1"),
		under("goroutines", "goroutine", "search-go", "-exhaustive"),
		under("goroutines, with probes", "goroutine", "search-go-probes", "-exhaustive"),
		under("C processes", "process", "search-c", "-exhaustive"),
		under("Go processes", "process", "search-go", "-exhaustive"),
	}
	order := slices.Clone(all)
	for range b.pairs {
		for _, s := range order {
			if err := s.run(); err != nil {
				return err
			}
		}
		slices.Reverse(order)
	}
	t.head("Search|Schedules a second|Compared with `Config`|The same, by CPU time", "---|--:|--:|--:")
	for _, s := range all {
		t.row(s.name, figure(median(s.rates)), spread(quotients(s.rates, config.rates)), spread(quotients(s.cpuRates, config.cpuRates)))
	}
	return nil
}

func quotients(above, below []float64) (list []float64) {
	for i := range above {
		list = append(list, above[i]/below[i])
	}
	return list
}
