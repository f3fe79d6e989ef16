package search

import (
	"testing"

	"github.com/gorcce/gorcce/internal/testkit"
)

func TestScepticalProgramsInC(t *testing.T) {
	testkit.Long(t)
	path := testkit.CompileC(t, "-instrument", "-O1", "-pthread", "testdata/sceptical.c")
	for _, c := range []struct {
		name, mode string
		end        int
		says       string
	}{
		{"at-once", "goroutine", found, ""},
		{"first-at-once", "goroutine", found, ""},
		{"finished", "goroutine", found, ""},
		{"source", "goroutine", found, ""},
		{"reserved", "goroutine", found, ""},
		{"test-any", "goroutine", found, ""},
		{"halo", "goroutine", proved, " 1 schedule\n"},
		{"gives-up", "goroutine", found, "gives up"},
		{"counts", "goroutine", noProof, "counts its turns"},
		{"counts", "process", noProof, "counts its turns"},
		{"counts-globally", "goroutine", noProof, "counts its turns"},
		{"counts-on-heap", "goroutine", noProof, "counts its turns"},
		{"counts-in-a-double", "goroutine", found, "in vain"},
		{"counts-per-thread", "goroutine", noProof, "counts its turns"},
		{"counts-in-rand", "goroutine", noProof, "counts its turns"},
		{"counts-in-a-file", "process", noProof, "counts its turns"},
		{"prints-dots", "goroutine", proved, ""},
		{"prints-dots", "process", proved, ""},
		{"polls-thrice", "goroutine", proved, ""},
		{"allocates", "goroutine", proved, ""},
		{"swaps-for-a-lock", "goroutine", proved, ""},
		{"sender-by-call", "goroutine", found, ""},
		{"sender-by-field", "goroutine", found, ""},
		{"parses-early", "goroutine", noProof, "while that is open"},
		{"any-length-early", "goroutine", noProof, "while that is open"},
		{"any-length-late", "goroutine", proved, ""},
		{"works-meanwhile", "goroutine", found, ""},
		{"ended-at-once", "goroutine", found, ""},
		{"in-a-macro", "goroutine", found, ""},
		{"heartbeat", "goroutine", noProof, "writes or sends as it polls"},
		{"torn", "goroutine", noProof, "half done"},
		{"remembers", "goroutine", found, ""},
		{"result", "goroutine", found, ""},
		{"changed", "goroutine", noProof, "writes to the buffer of an open request"},
		{"two-exits", "process", found, ""},
		{"two-exits-by-calls", "goroutine", noProof, "sceptical.c:"},
		{"waits-for-the-least", "goroutine", proved, ""},
		{"kills", "process", noProof, "it kills"},
		{"maps-an-mpb", "goroutine", noProof, "a whole MPB"},
		{"helper", "process", noProof, "another thread"},
		{"timeout", "goroutine", found, "timing out"},
		{"sum", "goroutine", noProof, "sceptical.c:"},
		{"unmoved", "goroutine", noProof, "requests move only"},
		{"thread", "process", noProof, "sceptical.c:"},
		{"signal", "process", noProof, "sceptical.c:"},
		{"thread-as-a-limit", "process", noProof, "another thread or a signal handler"},
		{"signal-as-a-limit", "process", noProof, "another thread or a signal handler"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			r := program{mode: c.mode, path: path}.run(t, 2, "-exhaustive", c.name).Expect(t, c.end, c.says)
			if c.end == found {
				replay(t, r, "")
			}
		})
	}
	for _, level := range []string{"-O0", "-O2"} {
		plain := program{mode: "goroutine", path: testkit.CompileC(t, level, "-pthread", "testdata/sceptical.c")}
		plain.run(t, 2, "-exhaustive", "in-a-macro").Expect(t, found)
		plain.run(t, 2, "-exhaustive", "counts-globally").Expect(t, noProof, "counts its turns")
		plain.run(t, 2, "-exhaustive", "counts-in-a-large-block").Expect(t, found)
		plain.run(t, 3, "-exhaustive", "reads-early").Expect(t, noProof, "sceptical.c:", "while that is open")
		plain.run(t, 3, "-exhaustive", "writes-early").Expect(t, noProof, "sceptical.c:", "while that is open")
		for _, name := range []string{"finds-the-message", "finds-the-old-value", "finds-a-part"} {
			plain.run(t, 2, "-exhaustive", name).Expect(t, noProof, "sceptical.c:", "while that is open")
		}
		plain.run(t, 2, "-exhaustive", "listed").Expect(t, proved, " 1 schedule\n")
		plain.run(t, 2, "-exhaustive", "polls-under-a-lock").Expect(t, proved)
	}
	p := program{mode: "goroutine", path: path}
	replay(t, p.run(t, 3, "-exhaustive", "native-broadcast").Expect(t, 3, "the algorithms of a native run"), "")
	p.run(t, 3, "-exhaustive", "most-recent").Expect(t, noProof, "sceptical.c:", "most recent message")
	p.run(t, 3, "-exhaustive", "most-recent-alone").Expect(t, proved)
	p.run(t, 3, "-exhaustive", "one-buffer").Expect(t, noProof, "sceptical.c:", "buffer of an open request")
	p.run(t, 3, "-exhaustive -bcast linear", "native-broadcast").Expect(t, proved)
}
