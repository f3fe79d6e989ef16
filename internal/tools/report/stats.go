package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
)

// statsRows is how many calls, pairs and links the table names.
const statsRows = 3

// writeStats writes a table of the totals, of much the same length for any run.
func (t *Trace) writeStats(w io.Writer) error {
	var text strings.Builder
	clock := "real"
	if t.Sim {
		clock = "virtual"
	}
	fmt.Fprintf(&text, "statistics: %d UEs, %s of %s time\n", len(t.UEs), duration(float64(t.End)), clock)
	for _, rows := range [][][]string{t.trafficRows(), t.timeRows(), t.callRows(), t.pairRows(), t.linkRows(), t.algorithmRows()} {
		if len(rows) == 1 {
			continue
		}
		text.WriteByte('\n')
		table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', tabwriter.AlignRight)
		width := len("busiest links, by tile")
		for _, row := range rows {
			width = max(width, len(row[0]))
		}
		for _, row := range rows {
			fmt.Fprintf(table, "%-*s\t%s\t\n", width, row[0], strings.Join(row[1:], "\t"))
		}
		_ = table.Flush() // a strings.Builder cannot fail
	}
	_, err := io.WriteString(w, text.String())
	return err
}

func (t *Trace) trafficRows() [][]string {
	var all Pair
	for _, p := range t.Pairs {
		all.Program.add(p.Program)
		all.Collective.add(p.Collective)
		all.Signals += p.Signals
	}
	return [][]string{
		{"traffic", "messages", "bytes"},
		{"point to point", decimal(all.Program.Messages), decimal(all.Program.Bytes)},
		{"in collectives", decimal(all.Collective.Messages), decimal(all.Collective.Bytes)},
		{"barrier signals", decimal(all.Signals), "0"},
	}
}

func (t *Trace) timeRows() [][]string {
	var whole float64
	for _, u := range t.UEs {
		whole += float64(u.Computing) + float64(u.Transferring) + float64(u.Waiting)
	}
	row := func(name string, of func(UETotals) int64) []string {
		var total float64
		most := 0
		for ue, u := range t.UEs {
			total += float64(of(u))
			if of(u) > of(t.UEs[most]) {
				most = ue
			}
		}
		return []string{
			name, percent(total, whole), duration(total / float64(len(t.UEs))),
			duration(float64(of(t.UEs[most]))), fmt.Sprintf("UE %d", most),
		}
	}
	return [][]string{
		{"time", "share", "mean", "most", "on"},
		row("computing", func(u UETotals) int64 { return u.Computing }),
		row("transferring", func(u UETotals) int64 { return u.Transferring }),
		row("waiting", func(u UETotals) int64 { return u.Waiting }),
	}
}

func (t *Trace) callRows() [][]string {
	calls := slices.SortedStableFunc(slices.Values(t.Calls), func(a, b Call) int { return cmp.Compare(b.Time, a.Time) })
	rows := [][]string{{"costliest calls", "calls", "total", "waiting"}}
	for _, c := range calls[:min(len(calls), statsRows)] {
		rows = append(rows, []string{
			c.Name + " " + t.Sites[c.Site].String(), decimal(c.Count), duration(float64(c.Time)), percent(float64(c.Waiting), float64(c.Time)),
		})
	}
	return rows
}

func (t *Trace) pairRows() [][]string {
	pairs := slices.DeleteFunc(slices.Clone(t.Pairs), func(p Pair) bool { return p.data().Messages == 0 })
	slices.SortStableFunc(pairs, func(a, b Pair) int { return cmp.Compare(b.data().Bytes, a.data().Bytes) })
	rows := [][]string{{"heaviest pairs", "messages", "bytes"}}
	for _, p := range pairs[:min(len(pairs), statsRows)] {
		rows = append(rows, []string{fmt.Sprintf("UE %d -> UE %d", p.From, p.To), decimal(p.data().Messages), decimal(p.data().Bytes)})
	}
	return rows
}

func (t *Trace) linkRows() [][]string {
	rows := [][]string{{"busiest links, by tile", "bytes"}}
	for _, l := range t.Links[:min(len(t.Links), statsRows)] {
		from, to := t.Die.tile(l.From), t.Die.tile(l.To)
		rows = append(rows, []string{fmt.Sprintf("(%d,%d) -> (%d,%d)", from.X, from.Y, to.X, to.Y), decimal(l.Bytes)})
	}
	return rows
}

// algorithmRows has a row for each algorithm, with the sizes of the communicators that used it.
func (t *Trace) algorithmRows() [][]string {
	rows, smallest := [][]string{{"algorithms", "members"}}, 0
	for _, a := range t.Algorithms {
		name, last := a.Collective+": "+a.Name, rows[len(rows)-1]
		if name == last[0] {
			last[1] = fmt.Sprintf("%d to %d", smallest, a.Members)
		} else {
			rows, smallest = append(rows, []string{name, strconv.Itoa(a.Members)}), a.Members
		}
	}
	return rows
}

func decimal(n int64) string { return strconv.FormatInt(n, 10) }

func percent(part, whole float64) string { return fmt.Sprintf("%.1f%%", 100*part/max(whole, 1)) }

func duration(picoseconds float64) string {
	value := picoseconds / 1000
	for _, unit := range []string{"ns", "µs", "ms"} {
		if value < 1000 {
			return fmt.Sprintf("%.2f %s", value, unit)
		}
		value /= 1000
	}
	return fmt.Sprintf("%.2f s", value)
}
