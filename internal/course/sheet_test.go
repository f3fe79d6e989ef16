package course

import (
	"strings"
	"testing"
)

func TestACellStaysText(t *testing.T) {
	for _, text := range []string{"=1+1", "+x", "-x", "@x", " =x", "\t=x", "'x", "007", "3-4", "1e5", "12:30", "50%", "TRUE", "mar1", "March 3", "1-Dec"} {
		if got := cell(text); !strings.HasPrefix(got, `"'`) {
			t.Errorf("%q becomes %s", text, got)
		}
	}
	for text, want := range map[string]string{
		"": `""`, "Zoë": `"Zoë"`, "April": `"April"`, "maria2": `"maria2"`, "3 programs": `"3 programs"`,
		`a,"b"`: `"a,""b"""`, "a\x1b[2J\xff": "\"a\uFFFD[2J\uFFFD\"",
	} {
		if got := cell(text); got != want {
			t.Errorf("%q becomes %s, not %s", text, got, want)
		}
	}
}
