package pipe

import (
	"os"
	"testing"
)

func TestAPipeHoldsWhatIsUnreadAndThenRunsDry(t *testing.T) {
	reader, writer, err := Open()
	if err != nil {
		t.Fatal(err)
	}
	defer reader.Close()
	want := func(when string, holding bool, bytes int, dry bool) {
		held := Holding(reader, reader)
		if n, isDry := reader.Take(make([]byte, 2)); held != holding || n != bytes || isDry != dry {
			t.Errorf("%s: holding is %v, and Take gives %d and %v", when, held, n, isDry)
		}
	}
	want("at first", false, 0, false)
	file := os.NewFile(uintptr(writer), "writer")
	if _, err := file.WriteString("abc"); err != nil {
		t.Fatal(err)
	}
	want("after a write", true, 2, false)
	if err := file.Close(); err != nil {
		t.Fatal(err)
	}
	want("when the writer has gone", true, 1, false)
	want("in the end", false, 0, true)
}
