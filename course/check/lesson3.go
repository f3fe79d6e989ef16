package check

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/gorcce/gorcce/grader"
	"github.com/gorcce/gorcce/rcce"
)

// transfer is Send or Recv.
type transfer func(*rcce.UE, rcce.Gory, []byte, int) error

// Protocol relays messages from UE 2 through UE 0 to UE 1.
func Protocol(g *grader.Grader, send, recv transfer) error {
	g.Calls = blocksAndFlags
	_, err := g.Run(rcce.Config{UEs: 3}, func(ue *rcce.UE) error {
		buffer, errBuffer := ue.Malloc(2 * rcce.LineSize)
		ready, errReady := ue.AllocFlag()
		sent, errSent := ue.AllocFlag()
		if err := errors.Join(errBuffer, errReady, errSent); err != nil {
			return err
		}
		pipe := rcce.Gory{Buffer: buffer, Ready: ready, Sent: sent}
		for _, lines := range []int{1, 5, 2} {
			want := pattern(lines * rcce.LineSize)
			got := make([]byte, len(want))
			var err error
			switch ue.Rank() {
			case 2:
				copy(got, want)
				err = send(ue, pipe, got, 0)
			case 0:
				err = errors.Join(recv(ue, pipe, got, 2), send(ue, pipe, got, 1))
			case 1:
				err = recv(ue, pipe, got, 0)
			}
			if err != nil {
				return err
			}
			if !bytes.Equal(got, want) {
				return fmt.Errorf("the message of %d bytes is damaged", len(want))
			}
		}
		return nil
	})
	return err
}
