// Package goroutines says what the goroutines of this process are doing. Go tells that only in the dump that runtime.Stack prints:
//
//	goroutine 7 [chan receive, 2 minutes]:
//	main.work.func1()
//		main.go:9 +0x1c
//	created by main.work in goroutine 1
//		main.go:8 +0x4a
package goroutines

import (
	"iter"
	"runtime"
	"slices"
	"strings"
)

// Goroutine is what the dump says of one.
type Goroutine struct {
	State  string
	number string
	// owner is the function that has started it, or else the one that it was started for, as by
	// sync.WaitGroup.Go. That is not known until it runs. The main goroutine has none.
	owner string
}

func parse(dump string) (g Goroutine) {
	g.number, dump, _ = strings.Cut(strings.TrimPrefix(dump, "goroutine "), " ")
	_, dump, _ = strings.Cut(dump, "[")
	g.State = dump[:max(strings.IndexAny(dump, ",]"), 0)]
	frames, creator, _ := strings.Cut(dump, "\ncreated by ")
	g.owner, _, _ = strings.Cut(creator, " ")
	for _, line := range slices.Backward(strings.Split(frames, "\n")[1:]) {
		if HasPrefix(g.owner, "sync.", "context.") && !strings.HasPrefix(line, "\t") {
			g.owner = line
		}
	}
	return g
}

// all returns all, but for the runtime's own.
func all() iter.Seq[Goroutine] {
	return func(yield func(Goroutine) bool) {
		var dump []byte
		for size := 2048 * runtime.NumGoroutine(); len(dump) == cap(dump); size *= 4 {
			dump = make([]byte, size)
			dump = dump[:runtime.Stack(dump, true)]
		}
		for one := range strings.SplitSeq(string(dump), "\n\n") {
			if !yield(parse(one)) {
				return
			}
		}
	}
}

// This returns the number of the calling goroutine.
func This() (number string) {
	var start [64]byte
	return parse(string(start[:runtime.Stack(start[:], false)])).number
}

// Numbered returns the goroutine with a number, or the zero value.
func Numbered(number string) Goroutine {
	for g := range all() {
		if g.number == number {
			return g
		}
	}
	return Goroutine{}
}

// HasPrefix reports whether the name of a function or a state starts in one of some ways.
func HasPrefix(s string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(s, prefix) })
}

// IsParked reports whether it waits for another goroutine or a timer.
func (g Goroutine) IsParked() bool {
	return HasPrefix(g.State, "chan ", "select", "sync.", "coroutine")
}

// IsRunning reports whether it runs, or waits for a CPU. In C, or in a system call, it is taken to.
func (g Goroutine) IsRunning() bool { return HasPrefix(g.State, "runn", "syscall") }

// isHelper reports whether the program has started it, and not the library, or Go for its own ends.
func (g Goroutine) isHelper() bool {
	const library = "github.com/gorcce/gorcce/"
	if inside, is := strings.CutPrefix(g.owner, library); is {
		return strings.HasSuffix(inside, "meter.callAside") || strings.Contains(inside, "/testdata/") || HasPrefix(inside, "course/", "examples/")
	}
	return g.owner != "" && !HasPrefix(g.owner, "runtime.", "os/signal.", "testing.", "time.goFunc", "iter.")
}

// Helpers reports whether the program has started any goroutines, and whether one can get on without the UEs.
func Helpers() (found, busy bool) {
	for g := range all() {
		if g.isHelper() {
			found, busy = true, busy || !g.IsParked()
		}
	}
	return found, busy
}
