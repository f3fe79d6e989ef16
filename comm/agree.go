package comm

import (
	"bytes"

	"github.com/gorcce/gorcce/internal/base/fault"
	"github.com/gorcce/gorcce/internal/hw/region"
)

// Agree is a barrier that also checks that all members give the same text, which
// says what each is doing. Only its first 64 bytes count.
func Agree(c *Comm, text string) error {
	if err := c.begin(&call{kind: kindAgree, root: noRoot, text: text}); err != nil {
		return err
	}
	defer c.e.core.Leave()
	var verdict struct {
		first, other [64]byte
		dissenter    int
	}
	copy(verdict.first[:], text)
	c.label.total = len(verdict.first)
	if c.rank != 0 {
		if err := c.send(verdict.first[:], 0); err != nil {
			return err
		}
	}
	for rank := 1; c.rank == 0 && rank < c.size; rank++ {
		var theirs [64]byte
		if err := c.recv(theirs[:], rank); err != nil {
			return err
		}
		if theirs != verdict.first && verdict.dissenter == 0 {
			verdict.other, verdict.dissenter = theirs, rank
		}
	}
	if err := c.broadcast(region.BytesOf(&verdict), 0); err != nil || verdict.dissenter == 0 {
		return err
	}
	return c.e.core.Errorf(fault.Mismatch, "UE %d %s but UE %d %s; all must make the same calls in the same order",
		c.ue(0), bytes.TrimRight(verdict.first[:], "\x00"), c.ue(verdict.dissenter), bytes.TrimRight(verdict.other[:], "\x00"))
}
