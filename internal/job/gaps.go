package job

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gorcce/gorcce/internal/base/fault"
	"github.com/gorcce/gorcce/internal/hw/choice"
	"github.com/gorcce/gorcce/internal/hw/event"
	"github.com/gorcce/gorcce/internal/hw/sched"
	"github.com/gorcce/gorcce/internal/machine"
	"github.com/gorcce/gorcce/internal/run/launch"
	"github.com/gorcce/gorcce/internal/tools/search"
)

// This file collects what a search could not cover, and puts it into words.

func noProof(lines ...string) error {
	return fmt.Errorf("%w: no run has failed, but that is no proof, since it could not cover:\n  %s", ErrUnfinished, strings.Join(lines, "\n  "))
}

// gaps is a search's lines so far, by what tells them apart.
type gaps map[string]string

func (g gaps) lines() []string { return slices.Compact(slices.Sorted(maps.Values(g))) }

// add takes those that a run has noted, and those that the search has seen in it.
func (g gaps) add(ctx context.Context, j Job, r *Result, seen []search.Gap) {
	for _, line := range r.uncovered {
		g[line] = line
	}
	for _, gap := range seen {
		key := r.lines[gap.Line] + gap.Why
		if g[key] != "" {
			continue
		}
		named := r
		if gap.Line == 0 { // only a recorded run has the lines of its steps
			if j.Outputs = j.trial().Outputs; !r.Spec.Record {
				named = j.guided(ctx, r.Spec.Schedule)
			}
			if named.history != nil {
				gap.Line = named.history.LineOf(gap.At)
			}
		}
		g[key] = named.blame(gap.At.Actor.Rank(), gap.Line, gap.Why)
	}
}

func (r *Result) blame(rank int, line event.Text, why string) string {
	if r.lines[line] == "" {
		return r.Terms.Say(fmt.Sprintf("UE %d: %s", rank, why))
	}
	return filepath.Base(r.lines[line]) + ": " + r.Terms.Say(why)
}

const unseenWait = "it goes on for long without a call, perhaps to wait for something that the search cannot see; " +
	"wait for a flag or a message instead, or spin on shared memory with probes (-instrument); if it only computes, give -watchdog 0"

// waitsUnseen reports whether the watchdog has ended a UE that seems to wait. In a native run, another UE may well end that.
func (r *Result) waitsUnseen() bool { return r.Spec.Watchdog == 0 && errors.Is(r.Err, fault.Watchdog) }

// readGaps takes them from a run that has ended, while its texts last.
func (r *Result) readGaps(m *machine.Machine, written map[string]bool) {
	board, texts := m.Board(), m.Texts()
	trail := board.Guide().Trail()
	r.lines, r.exiter = map[event.Text]string{}, choice.Any
	note := func(rank int, line event.Text, why string) {
		r.lines[line] = texts.String(line)
		if text := r.blame(rank, line, why); !slices.Contains(r.uncovered, text) {
			r.uncovered = append(r.uncovered, text)
		}
	}
	for i := range trail {
		if s := &trail[i]; s.Kind == choice.Uncovered {
			note(s.Actor.Rank(), s.Site, texts.String(s.Call))
		} else if s.Site != 0 && r.lines[s.Site] == "" {
			r.lines[s.Site] = texts.String(s.Site)
		}
	}
	unseen := append(search.LooseRaces(r.withFiles(trail, written, texts), r.Spec.UEs), r.fileGaps(written, texts)...)
	if r.guarding = guardingOf(trail); r.Err == nil && r.verdict == choice.Followed {
		unseen = append(unseen, unguardedExits(trail)...)
	}
	for _, s := range unseen {
		note(s.Actor.Rank(), s.Site, texts.String(s.Call))
		r.history.Uncovered = true
	}
	for rank := range r.Spec.UEs {
		if line, polls := board.Guide().PollingAt(rank); polls && r.verdict == choice.Polled {
			note(rank, line, "the loop goes on polling when no UE can change what it reads, so it may never end; "+
				"if it is meant to wait, look for what should have ended it, and otherwise lower its limit")
		}
		if r.Err == nil && board.State(rank) < sched.Exited && !r.Spec.Processes {
			r.exiter = max(board.Holder(), 0)
		}
	}
	if stuck, is := errors.AsType[*launch.StuckError](r.Err); is && r.waitsUnseen() {
		line, _ := board.Guide().PollingAt(stuck.Holder)
		r.uncovered = nil
		note(stuck.Holder, line, unseenWait)
	}
	if r.verdict == choice.TooLong {
		last := &trail[len(trail)-1]
		for i := len(trail) - 1; i > 0 && !last.Kind.IsStep(); i-- {
			last = &trail[i-1]
		}
		note(last.Actor.Rank(), last.Site, fmt.Sprintf("one run has gone past %d steps or %d signals; make the program smaller, "+
			"and look for a loop that changes something in each turn, which may never end", choice.MaxSteps, choice.MaxTrail))
	}
}
