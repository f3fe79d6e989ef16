package core

import (
	"errors"
	"slices"
	"testing"

	"github.com/gorcce/gorcce/rcce"
)

// Members that give different lengths may choose different algorithms.
func TestUnequalLengthsAreAnErrorAcrossAutosChoices(t *testing.T) {
	for odd := range 4 {
		for _, lengths := range [][2]int{{1, 4096}, {4096, 1}} {
			err := try(rcce.Config{UEs: 4, Sim: true}, func(ue *rcce.UE) error {
				v := make([]int, lengths[0])
				if ue.Rank() == odd {
					v = make([]int, lengths[1])
				}
				return rcce.Allreduce(ue.World(), v, v, rcce.Sum)
			})
			if !errors.Is(err, rcce.ErrLength) {
				t.Errorf("UE %d gives %d elements against %d: %v", odd, lengths[1], lengths[0], err)
			}
		}
	}
}

// unevenParts runs the uneven collectives on parts that are empty, short and longer than an MPB.
func unevenParts(ue *rcce.UE) error {
	c := get(ue.World().Split(0, -ue.Rank()))
	me, n := c.Rank(), c.Size()
	part := func(from, to int) []int32 { return pattern(from, []int{0, 3, 0, 8, 1, 70, 2500}[(from*3+to*to)%7], to) }
	var out [][]int32
	for to := range n {
		out = append(out, part(me, to))
	}
	check := func(name string, parts [][]int32, to int) {
		equal(name+": parts", len(parts), n)
		for from := range n {
			same(name, parts[from], part(from, to))
			_ = append(parts[from], -1) // which must not reach the next
		}
	}
	check("Alltoallv", get(rcce.Alltoallv(c, out)), me)
	check("Allgatherv", get(rcce.Allgatherv(c, part(me, 2))), 2)
	equal("Allgatherv of nothing", len(slices.Concat(get(rcce.Allgatherv[int](c, nil))...)), 0)
	for _, root := range []int{0, n - 1} {
		same("Scatterv", get(rcce.Scatterv(c, out, root)), part(root, me))
		if got := get(rcce.Gatherv(c, part(me, 1), root)); me == root {
			check("Gatherv", got, 1)
		} else {
			equal("Gatherv elsewhere is nil", got == nil, true)
		}
	}
	return nil
}

func TestUnevenCollectives(t *testing.T) {
	for _, n := range sizes() {
		run(t, rcce.Config{UEs: n, Sim: n%2 == 0}, unevenParts)
	}
	asProcesses(t, "uneven", 7)
	run(t, rcce.Config{UEs: 5, Check: true, Explore: 4}, unevenParts)
	err := try(rcce.Config{UEs: 2}, func(ue *rcce.UE) error {
		if ue.Rank() == 0 {
			return fails(rcce.Gatherv(ue.World(), []int32{1}, 0))
		}
		return fails(rcce.Gatherv(ue.World(), []int64{1}, 0))
	})
	if !errors.Is(err, rcce.ErrMismatch) {
		t.Errorf("with unequal types: %v", err)
	}
}

func TestTheRowsAndColumnsOfAGrid(t *testing.T) {
	onBothClocks(t, 12, func(ue *rcce.UE) error {
		grid := get(get(ue.World().Split(0, -ue.Rank())).Cart([]int{3, 4}, []bool{false, true}))
		me, row, column := grid.Rank(), get(grid.Row()), get(grid.Column())
		inRow, inColumn := make([]int, 4), make([]int, 3)
		must(rcce.Allgather(row, inRow, []int{me}))
		must(rcce.Allgather(column, inColumn, []int{me}))
		same("row", inRow, []int{me &^ 3, me&^3 + 1, me&^3 + 2, me&^3 + 3})
		same("column", inColumn, []int{me % 4, me%4 + 4, me%4 + 8})
		wantKind(fails(grid.Along(2)), rcce.ErrArgument)

		source, dest, err := grid.Shift(0, 1)
		got, want := []int{me}, me
		must(errors.Join(err, rcce.SendToRecvFrom(grid.Comm, got, dest, got, source)))
		if me >= 4 {
			want -= 4
		}
		equal("from the row above", got[0], want)
		return nil
	})
}
