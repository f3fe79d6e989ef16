package search

import (
	"testing"

	"github.com/gorcce/gorcce/internal/testkit"
)

// sceneInC is a program in testdata/sceptical, how its search ends, and what that says.
type sceneInC struct {
	name, mode string
	end        int
	says       string
}

// searchScenesInC builds a file with probes, and returns that program.
func searchScenesInC(t *testing.T, file string, scenes []sceneInC) program {
	testkit.Long(t)
	path := testkit.CompileC(t, "-instrument", "-O1", "-pthread", "testdata/sceptical/"+file)
	for _, c := range scenes {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			r := program{mode: c.mode, path: path}.run(t, 2, "-exhaustive", c.name).Expect(t, c.end, c.says)
			if c.end == found {
				replay(t, r, "")
			}
		})
	}
	return program{mode: "goroutine", path: path}
}

func withoutProbes(t *testing.T, file string) (builds []program) {
	for _, level := range []string{"-O0", "-O2"} {
		builds = append(builds, program{mode: "goroutine", path: testkit.CompileC(t, level, "-pthread", "testdata/sceptical/"+file)})
	}
	return builds
}

func TestRequestsInC(t *testing.T) {
	p := searchScenesInC(t, "requests.c", []sceneInC{
		{"recv-test-cancelled", "goroutine", proved, ""},
		{"srecv-test-cancelled", "goroutine", proved, ""},
		{"at-once", "goroutine", found, ""},
		{"first-at-once", "goroutine", found, ""},
		{"finished", "goroutine", found, ""},
		{"source", "goroutine", found, ""},
		{"reserved", "goroutine", found, ""},
		{"test-any", "goroutine", found, ""},
		{"halo", "goroutine", proved, " 1 schedule\n"},
		{"sender-by-call", "goroutine", found, ""},
		{"sender-by-field", "goroutine", found, ""},
		{"parses-early", "goroutine", noProof, "while that is open"},
		{"any-length-early", "goroutine", noProof, "while that is open"},
		{"any-length-late", "goroutine", proved, ""},
		{"ended-at-once", "goroutine", found, ""},
		{"in-a-macro", "goroutine", found, ""},
		{"changed", "goroutine", noProof, "writes to the buffer of an open request"},
	})
	p.run(t, 2, "-exhaustive", "length-of-a-cancelled").Expect(t, 3, "iRCCE_get_length")
	p.run(t, 3, "-exhaustive", "most-recent").Expect(t, noProof, "requests.c:", "most recent message")
	p.run(t, 3, "-exhaustive", "most-recent-alone").Expect(t, proved)
	p.run(t, 3, "-exhaustive", "one-buffer").Expect(t, noProof, "requests.c:", "buffer of an open request")
	for _, plain := range withoutProbes(t, "requests.c") {
		plain.run(t, 2, "-exhaustive", "in-a-macro").Expect(t, found)
		plain.run(t, 3, "-exhaustive", "reads-early").Expect(t, noProof, "requests.c:", "while that is open")
		plain.run(t, 3, "-exhaustive", "writes-early").Expect(t, noProof, "requests.c:", "while that is open")
		for _, name := range []string{"finds-the-message", "finds-the-old-value", "finds-a-part"} {
			plain.run(t, 2, "-exhaustive", name).Expect(t, noProof, "requests.c:", "while that is open")
		}
		plain.run(t, 2, "-exhaustive", "listed").Expect(t, proved, " 1 schedule\n")
	}
}

func TestPollingLoopsInC(t *testing.T) {
	searchScenesInC(t, "loops.c", []sceneInC{
		{"beats-after-a-store", "goroutine", noProof, "loops.c:1000: "},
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
		{"works-meanwhile", "goroutine", found, ""},
		{"heartbeat", "goroutine", noProof, "writes or sends as it polls"},
		{"remembers", "goroutine", found, ""},
		{"two-exits", "process", found, ""},
		{"two-exits-by-calls", "goroutine", noProof, "loops.c:"},
		{"waits-for-the-least", "goroutine", proved, ""},
		{"sum", "goroutine", noProof, "loops.c:"},
		{"unmoved", "goroutine", noProof, "requests move only"},
		{"thread", "process", noProof, "loops.c:"},
		{"signal", "process", noProof, "loops.c:"},
		{"thread-as-a-limit", "process", noProof, "another thread"},
		{"signal-as-a-limit", "process", noProof, "a signal handler"},
	})
	unoptimised := program{mode: "goroutine", path: testkit.CompileC(t, "-instrument", "-O0", "-pthread", "testdata/sceptical/loops.c")}
	unoptimised.run(t, 2, "-exhaustive", "counts-to-300").Expect(t, found)
	for _, plain := range withoutProbes(t, "loops.c") {
		plain.run(t, 2, "-exhaustive", "counts-globally").Expect(t, noProof, "counts its turns")
		plain.run(t, 2, "-exhaustive", "counts-in-a-large-block").Expect(t, found)
		plain.run(t, 2, "-exhaustive", "polls-under-a-lock").Expect(t, proved)
	}
}

func TestOtherScepticalProgramsInC(t *testing.T) {
	p := searchScenesInC(t, "others.c", []sceneInC{
		{"torn", "goroutine", noProof, "half done"},
		{"result", "goroutine", found, ""},
		{"kills", "process", noProof, "it kills"},
		{"maps-an-mpb", "goroutine", noProof, "a whole MPB"},
		{"helper", "process", noProof, "another thread"},
		{"timeout", "goroutine", found, "timing out"},
	})
	replay(t, p.run(t, 3, "-exhaustive", "native-broadcast").Expect(t, 3, "the algorithms of a native run"), "")
	p.run(t, 3, "-exhaustive -bcast linear", "native-broadcast").Expect(t, proved)
}
