package process

import (
	"os"
	"os/signal"
	"sync"
	"syscall"
)

// JobControl makes Ctrl-Z and fg act on the UEs as well as on the launcher. The
// terminal signals only the launcher's process group, which they are not in.
type JobControl struct {
	mu   sync.Mutex
	runs map[*run]bool
}

// NewJobControl takes charge of SIGTSTP and SIGCONT for the rest of this
// process's life. All of its jobs share the result.
func NewJobControl() *JobControl {
	c := &JobControl{runs: map[*run]bool{}}
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, syscall.SIGTSTP, syscall.SIGCONT)
	go func() {
		for sig := range signals {
			c.relay(sig.(syscall.Signal))
		}
	}()
	return c
}

func (c *JobControl) relay(sig syscall.Signal) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for r := range c.runs {
		r.group.signal(sig)
		if r.spec.Sim && sig == syscall.SIGTSTP {
			r.board.Reprieve(r.board.Holder()) // or the pause would count against it
		}
	}
	if sig == syscall.SIGTSTP {
		_ = syscall.Kill(os.Getpid(), syscall.SIGSTOP) // a process may always signal itself
	}
}

// follow includes a run until forget is called.
func (c *JobControl) follow(r *run) (forget func()) {
	if c == nil {
		return func() {}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.runs[r] = true
	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.runs, r)
	}
}
