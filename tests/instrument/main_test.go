// Package instrument_test builds the C programs in testdata, and holds their virtual
// times against the chip's figures.
package instrument_test

import (
	"testing"

	"github.com/gorcce/gorcce/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }
