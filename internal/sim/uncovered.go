package sim

import (
	"github.com/gorcce/gorcce/internal/hw/choice"
	"github.com/gorcce/gorcce/internal/hw/cpu"
	"github.com/gorcce/gorcce/internal/hw/event"
)

// Uncovered says that the program's present call may have outcomes which the search cannot
// try. The search goes on, since it may yet find a failure, but it is no longer a proof: it ends
// with status 4, and prints "LINE: REASON; REMEDY". It does nothing on a nil Guide.
func (g *Guide) Uncovered(reason, remedy string) {
	if g != nil {
		g.UncoveredAt(g.line(), reason, remedy)
	}
}

// UncoveredAt is Uncovered for a given "file:line", which is 0 if it is not known.
func (g *Guide) UncoveredAt(line event.Text, reason, remedy string) {
	if g == nil || g.unit.Stopped() {
		return
	}
	note := choice.Step{Kind: choice.Uncovered, Actor: choice.Program(g.rank), Site: line, Call: g.o.run.Texts.Intern(reason + "; " + remedy)}
	if !g.uncovered[note] {
		g.uncovered[note] = true
		g.run.Note(&note)
	}
}

// line returns the "file:line" of the present call, or between calls that of the last load or store.
func (g *Guide) line() event.Text {
	if g.o.name == "" {
		return g.o.site
	}
	return g.o.program.Locate()
}

// noteThreads comes at each call. A schedule orders UEs, but not the threads or goroutines of one.
func (g *Guide) noteThreads() {
	const reason, remedy = "the UE has another thread, and the search cannot try every order of their work", "do that work on the UE's own thread"
	switch o := g.o; {
	case o.Work != nil && o.Work.Unseen.FirstThread != "":
		g.UncoveredAt(o.run.Texts.Intern(o.Work.Unseen.FirstThread), reason, remedy)
	case o.program.HasThreads != nil && o.program.HasThreads():
		g.Uncovered(reason, remedy)
	}
}

// ChoosesAtRandom says that a Go program with probes lets Go make a choice, on a "file:line". It does nothing on a nil Guide.
func (g *Guide) ChoosesAtRandom(construct, line string) {
	if g != nil {
		g.UncoveredAt(g.o.run.Texts.Intern(line), "Go makes the choices of "+construct+" at random", "try the channels one by one, or range over a plain map")
	}
}

// Ranges says that a Go program with probes goes through a map, and returns in which order. That of a nil Guide is the sorted one.
func (g *Guide) Ranges(at *cpu.Line, keys int) (start int, backwards bool) {
	const noted = 4 // after which the bits repeat
	if g == nil || keys < 2 {
		return 0, false
	}
	bits, starts, order := choice.RangeBits(g.rank, g.ranges), min(keys, choice.MapStarts), g.o.run.Spec.Schedule.Maps
	if g.ranges++; g.ranges <= noted || starts > g.mostKeys {
		g.mostKeys = max(g.mostKeys, starts)
		g.record(choice.Step{Kind: choice.Ranges, Delta: int64(bits), Pick: int32(starts)}).Site = g.o.Work.siteOf(at)
	}
	return order.Start % starts * keys / starts, bits&order.Reversed != 0
}
