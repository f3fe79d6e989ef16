package mpi_test

import (
	"testing"

	"github.com/gorcce/gorcce/internal/testkit"
)

func TestAThreadThatComputesIsInNoCall(t *testing.T) {
	testkit.Run(t, "-n", "1", "-sim", testkit.CompileC(t, "-instrument", "-O1", "-pthread", "testdata/beside.c")).Expect(t, 0)
}
