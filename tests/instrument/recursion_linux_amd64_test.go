package instrument_test

import (
	"testing"

	"github.com/gorcce/gorcce/internal/testkit"
)

func TestReturningFromADeepRecursionIsNoEndlessLoop(t *testing.T) {
	path := testkit.CompileC(t, "-instrument", "-O1", "testdata/recursion.c")
	testkit.Run(t, "-nue", "1", "-sim", path).Expect(t, 0, "5000050000")
}
