package rcce

import (
	"github.com/gorcce/gorcce/comm"
	"github.com/gorcce/gorcce/internal/hw/region"
)

// Gory is a buffer and two flags of the program's own, on which to send as RCCE's
// "gory" interface does. One UE at a time may send to a given UE with one Gory.
type Gory struct {
	Buffer      *Block
	Ready, Sent *Flag
}

func (g Gory) on(ue *UE) *comm.Gory {
	return &comm.Gory{Endpoint: ue.endpoint(), Flags: ue.unit().Flags(), Buffer: g.Buffer, Ready: g.Ready, Sent: g.Sent}
}

// SendGory is Send through g, to a RecvGory.
func SendGory[T any](ue *UE, g Gory, buf []T, dest int) error {
	if err := enter[T](ue, "SendGory"); err != nil {
		return err
	}
	defer ue.core().Leave()
	return g.on(ue).Send(region.Bytes(buf), dest)
}

// RecvGory is Recv through g, from a SendGory.
func RecvGory[T any](ue *UE, g Gory, buf []T, source int) error {
	if err := enter[T](ue, "RecvGory"); err != nil {
		return err
	}
	defer ue.core().Leave()
	return g.on(ue).Recv(region.Bytes(buf), source)
}

// RecvTestGory is RecvTest through g.
func RecvTestGory[T any](ue *UE, g Gory, buf []T, source int) (bool, error) {
	if err := enter[T](ue, "RecvTestGory"); err != nil {
		return false, err
	}
	defer ue.core().Leave()
	return g.on(ue).RecvTest(region.Bytes(buf), source)
}
