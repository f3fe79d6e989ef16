// Package check holds the check of each exercise in docs/course. It is teaching
// material, and no part of the library's API.
package check

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/gorcce/gorcce/rcce"
)

// The calls that some exercises allow.
var (
	blocksAndFlags = []string{"Malloc", "Free", "Put", "Get", "AllocFlag", "FreeFlag", "WriteFlag", "WaitFlag", "ReadFlag"}
	messages       = []string{
		"Send", "Recv", "RecvAny", "SendTo", "RecvFrom", "SendRecv",
		"Isend", "Irecv", "IrecvAny", "Test", "Wait", "WaitAll", "WaitAny",
		"SendTag", "RecvTag", "RecvNew", "IsendTag", "IrecvTag", "Probe",
	}
)

// pattern returns bytes that look random, and depend only on their number.
func pattern(size int) []byte {
	random := rand.New(rand.NewPCG(1, uint64(size)))
	data := make([]byte, size)
	for i := range data {
		data[i] = byte(random.Uint32())
	}
	return data
}

// spread returns a program in which broadcast must copy UE 0's bytes to all.
func spread(broadcast func(*rcce.UE, []byte) error, size int) func(*rcce.UE) error {
	want := pattern(size)
	return func(ue *rcce.UE) error {
		got := make([]byte, size)
		if ue.Rank() == 0 {
			copy(got, want)
		}
		if err := broadcast(ue, got); err != nil {
			return err
		}
		if !bytes.Equal(got, want) {
			return errors.New("it does not have UE 0's bytes")
		}
		return nil
	}
}

func same[T comparable](name string, got, want []T) error {
	if !slices.Equal(got, want) {
		return fmt.Errorf("%s is %v, not %v", name, got, want)
	}
	return nil
}
