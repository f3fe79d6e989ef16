package barrier

import (
	"strings"
	"testing"
)

func TestParse(t *testing.T) {
	for text, want := range map[string]Algorithm{
		"": Auto, "0": Auto, "1": Linear, "2": DoubleRing, "3": RecursiveDoubling, "4": Bruck, "5": TwoProcs, "6": Tree,
		"rcce": RCCE, "double-ring": DoubleRing, "Recursive_Doubling": RecursiveDoubling,
	} {
		if got, err := Parse(text); got != want || err != nil {
			t.Errorf("Parse(%q) = %v, %v; want %v", text, got, err, want)
		}
	}
	for _, bad := range []string{"7", "-1", "ring"} {
		_, err := Parse(bad)
		for _, name := range names {
			if err == nil || !strings.Contains(err.Error(), name) {
				t.Errorf("Parse(%q) fails with %v, which does not list %s", bad, err, name)
			}
		}
	}
}

func TestChoose(t *testing.T) {
	for _, c := range []struct {
		asked   Algorithm
		size    int
		crowded bool
		want    Algorithm
	}{
		{Auto, 2, true, TwoProcs}, {Auto, 48, true, Linear}, {Auto, 48, false, Bruck}, {Auto, 32, false, RecursiveDoubling},
		{TwoProcs, 3, false, Bruck}, {Tree, 48, true, Tree},
	} {
		if got := Choose(c.asked, c.size, c.crowded); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}
