package search

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gorcce/gorcce/internal/base/terms"
	"github.com/gorcce/gorcce/internal/hw/choice"
	"github.com/gorcce/gorcce/internal/hw/event"
)

// This file turns a run that fails into a short schedule, and that into words.

// Pin returns a schedule that has a rule for each choice of the run.
func (h *History) Pin(method choice.Method) *choice.Schedule {
	schedule := &choice.Schedule{Method: method}
	for _, loop := range h.givenUp {
		if loop.Pick >= cmp.Or(method.Spin, choice.UsualSpin) { // it has been released
			schedule.Long = loop.before
		}
	}
	for _, s := range h.steps {
		if s.Kind.Picks() {
			schedule.Rules = append(schedule.Rules, choice.Rule{Step: s.moment(), Pick: s.Pick})
		}
		for _, earlier := range s.follows {
			schedule.Rules = append(schedule.Rules, choice.Rule{Step: s.moment(), After: earlier.moment()})
		}
	}
	return schedule
}

// Unreached returns rules that hold back the steps which a stopped run never came to.
// Any of them might have saved it.
func (h *History) Unreached() (rules []choice.Rule) {
	covered := make(clock, len(h.clocks[0]))
	for _, last := range slices.Backward(h.steps) {
		if last.precedes(covered) {
			continue
		}
		covered.join(last.clock)
		for actor, steps := range h.byActor {
			if !last.precedes(h.clocks[actor]) {
				rules = append(rules, choice.Rule{Step: choice.Moment{Actor: choice.Actor(actor), Nth: int32(len(steps) + 1)}, After: last.moment()})
			}
		}
	}
	return rules
}

// Shrink leaves out what it can of a schedule, so that it still fails. It drops ever
// smaller runs of rules, as in delta debugging, and gives up after some hundred tries.
func Shrink(s *choice.Schedule, fails func(*choice.Schedule) bool) *choice.Schedule {
	const maxTries = 300
	tries := 0
	for size := max(len(s.Rules), 1); size > 0; {
		before := len(s.Rules)
		for end := before; end > 0 && tries < maxTries; end -= size {
			shorter := &choice.Schedule{Rules: slices.Concat(s.Rules[:max(end-size, 0)], s.Rules[end:]), Method: s.Method}
			if tries++; fails(shorter) {
				s = shorter
			}
		}
		if size > 1 || len(s.Rules) == before { // one rule less may free another
			size /= 2
		}
	}
	if plain := (&choice.Schedule{Rules: s.Rules, Method: choice.Method{Most: s.Most}}); plain.String() != s.String() && fails(plain) {
		return plain
	}
	return s
}

// mostLines is the length past which an explanation names no more loops.
const mostLines = 10

// Explain puts the rules of a recorded run's schedule into words.
func (h *History) Explain(schedule *choice.Schedule, texts *event.Texts) (lines []string) {
	if schedule.Buffering == choice.Unbuffered {
		lines = append(lines, "no send is buffered, and every collective call waits for all members, as MPI allows")
	} else if h.mayBuffer && len(schedule.Rules) > 0 {
		lines = append(lines, "sends are buffered, and a collective call waits only for the data that it needs, as MPI allows")
	}
	if schedule.Native {
		lines = append(lines, "broadcasts and reductions take the algorithms of a native run on this host")
	}
	for _, r := range schedule.Rules {
		switch s, earlier := h.at(r.Step), h.at(r.After); {
		case s == nil && earlier != nil:
			lines = append(lines, fmt.Sprintf("%s comes before UE %d's next step, which is never taken", h.describe(earlier, texts), r.Step.Actor.Rank()))
		case s == nil: // the run has failed before it
		case earlier != nil:
			lines = append(lines, fmt.Sprintf("%s comes before %s", h.describe(earlier, texts), h.describe(s, texts)))
		case s.Kind == choice.Test && s.Pick == choice.NotYet:
			lines = append(lines, h.describe(s, texts)+" finds that the message is still on its way")
		case s.Kind == choice.Test:
			lines = append(lines, h.describe(s, texts)+" finds all that has been sent")
		case s.Kind == choice.Cancel && s.Pick == choice.Staged:
			lines = append(lines, h.describe(s, texts)+" finds the message staged already, for a receive that has not taken it")
		case s.Kind == choice.Cancel:
		case s.Kind == choice.Probe && int(s.Pick) == len(h.boxes):
			lines = append(lines, h.describe(s, texts)+" finds nothing")
		case s.Kind == choice.WaitAny:
			lines = append(lines, fmt.Sprintf("%s ends with its request number %d", h.describe(s, texts), s.Pick))
		default:
			lines = append(lines, fmt.Sprintf("%s gets the message of UE %d", h.describe(s, texts), int(s.Pick)%len(h.boxes)))
		}
	}
	for _, loop := range h.givenUp {
		lines = append(lines, fmt.Sprintf("UE %d's loop%s polls in vain until it gives up", loop.Actor.Rank(), inBrackets(lineOf(loop.Site, texts))))
	}
	for _, loop := range h.spins {
		turns := cmp.Or(schedule.Spin, choice.UsualSpin)
		if loop.before == schedule.Long {
			turns = schedule.MostTurns()
		}
		if len(schedule.Loops) > 0 && len(lines) < mostLines {
			lines = append(lines, fmt.Sprintf("UE %d's loop%s polls in vain for %d turns", loop.Actor.Rank(), inBrackets(lineOf(loop.Site, texts)), turns))
		}
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(lines, func(line string) bool {
		again := seen[line]
		seen[line] = true
		return again
	})
}

// Named passes on each step that a schedule's rules name, once, with words for it.
func (h *History) Named(schedule *choice.Schedule, texts *event.Texts, visit func(s *choice.Step, words string)) {
	seen := map[*step]bool{nil: true}
	for _, r := range schedule.Rules {
		for _, s := range []*step{h.at(r.After), h.at(r.Step)} {
			if !seen[s] {
				seen[s] = true
				visit(&s.Step, h.describe(s, texts))
			}
		}
	}
}

func (h *History) at(m choice.Moment) *step {
	if steps := h.byActor[m.Actor]; m.Nth > 0 && int(m.Nth) <= len(steps) {
		return steps[m.Nth-1]
	}
	return nil
}

// describe names a step, as in "UE 2's Lock (bank.go:31, round 2)".
func (h *History) describe(s *step, texts *event.Texts) string {
	call := texts.String(s.Call)
	if call == "" {
		call = map[bool]string{false: "load", true: "store"}[s.Kind.Writes()]
	}
	where := lineOf(s.Site, texts)
	if s.Round > 1 || slices.ContainsFunc(h.byActor[s.Actor], func(t *step) bool {
		return t.Call == s.Call && t.Site == s.Site && t.Round > 1 && (t.Call != 0 || t.Kind == s.Kind)
	}) {
		where = append(where, fmt.Sprintf("round %d", s.Round))
	}
	if s.Expires {
		where = append(where, "timing out")
	}
	return fmt.Sprintf("UE %d's %s%s", s.Actor.Rank(), call, inBrackets(where))
}

// lineOf returns "file:line", if it is known.
func lineOf(site event.Text, texts *event.Texts) []string {
	if line := texts.String(site); line != "" {
		return []string{terms.Verbatim(filepath.Base(line))}
	}
	return nil
}

func inBrackets(words []string) string {
	if len(words) == 0 {
		return ""
	}
	return " (" + strings.Join(words, ", ") + ")"
}
