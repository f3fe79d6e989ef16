package instrument_test

import (
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/gorcce/gorcce/internal/testkit"
)

// figures is the "name figure" lines that a C program has printed.
type figures map[string]float64

func figuresOf(t *testing.T, r testkit.Result) figures {
	t.Helper()
	all := figures{}
	for line := range strings.Lines(r.Expect(t, 0).Stdout) {
		name, text, _ := strings.Cut(strings.TrimSpace(line), " ")
		figure, err := strconv.ParseFloat(text, 64)
		if err != nil {
			t.Fatal(r)
		}
		all[name] = figure
	}
	return all
}

func (f figures) within(t *testing.T, name string, low, high float64) figures {
	t.Helper()
	if got, printed := f[name]; !printed || got < low || got > high {
		t.Errorf("%s is %v, want %v to %v", name, got, low, high)
	}
	return f
}

func (f figures) near(t *testing.T, name string, want float64) figures {
	t.Helper()
	return f.within(t, name, 0.99*want, 1.01*want)
}

func TestCClocksAreVirtual(t *testing.T) {
	t.Parallel()
	dynamic, static := testkit.CompileC(t, "testdata/clocks.c"), testkit.CompileC(t, "-static", "testdata/clocks.c")
	for _, run := range []struct {
		args    []string
		figures int
	}{
		{[]string{"-nue", "2", dynamic, "sleeps", "readings", "loops", "deadlines"}, 22},
		{[]string{"-nue", "2", "-mode", "goroutine", dynamic, "sleeps", "readings", "loops"}, 21},
		{[]string{"-nue", "2", static, "sleeps", "deadlines"}, 11},
	} {
		got := figuresOf(t, testkit.Run(t, append([]string{"-sim"}, run.args...)...))
		if len(got) != run.figures {
			t.Errorf("%v: got %v", run.args, got)
		}
		for name := range got {
			got.near(t, name, 1)
		}
	}
	firstDay := float64(time.Date(2010, 1, 1, 0, 0, 0, 0, time.UTC).Unix())
	figuresOf(t, testkit.Run(t, "-nue", "1", "-sim", dynamic, "date")).within(t, "date", firstDay, firstDay)
	for _, program := range []string{dynamic, static} {
		before := float64(time.Now().Unix())
		figuresOf(t, testkit.Run(t, "-nue", "1", program, "date")).within(t, "date", before, float64(time.Now().Unix()))
	}
}
