package launch

import (
	"errors"
	"time"

	"golang.org/x/sys/unix"

	"github.com/gorcce/gorcce/internal/hw/sched"
)

// Outlet is the two pipes through which one UE's output reaches rccerun.
//
// Under the virtual clock a UE keeps its turn until they are empty. So rccerun
// never has two UEs' output to choose from, and prints in the order of the turns.
type Outlet struct {
	board *sched.Board
	pipes [2]unix.PollFd
}

// NewOutlet takes the pipes' reading ends.
func NewOutlet(board *sched.Board, stdout, stderr int) *Outlet {
	return &Outlet{board, [2]unix.PollFd{{Fd: int32(stdout), Events: unix.POLLIN}, {Fd: int32(stderr), Events: unix.POLLIN}}}
}

// Drain returns when rccerun has taken what the UE wrote, or the run has been
// stopped. If the UE wrote nothing, it costs one system call.
func (o *Outlet) Drain(rank int) {
	const eager = 200 // rccerun has been woken, and usually needs only a CPU
	for tries := 0; o.holdsOutput() && o.board.Stopped() == sched.NotStopped; tries++ {
		if tries < eager {
			sched.YieldProcess()
			continue
		}
		o.board.Reprieve(rank) // a slow reader, such as a pager, is not the UE's fault
		time.Sleep(min(time.Duration(tries-eager+1)*50*time.Microsecond, 10*time.Millisecond))
	}
}

func (o *Outlet) holdsOutput() bool {
	for {
		if _, err := unix.Poll(o.pipes[:], 0); !errors.Is(err, unix.EINTR) {
			return err == nil && (o.pipes[0].Revents|o.pipes[1].Revents)&unix.POLLIN != 0
		}
	}
}
