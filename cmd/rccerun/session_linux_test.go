package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

// forever is how long a test waits for something that should happen at once.
// Programs that must be ended would run for longer.
const forever = 45 * time.Second

// session is a running rccerun that a test can talk to. Whatever it starts
// inherits a temporary folder of its own, by which survivors are recognised.
type session struct {
	*testing.T
	cmd      *exec.Cmd
	temp     string
	input    io.WriteCloser
	out, err screen
}

type screen struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (s *screen) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.Write(p)
}

func (s *screen) String() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.String()
}

func inBothModes(t *testing.T, test func(t *testing.T, mode string)) {
	t.Parallel()
	for _, mode := range []string{"process", "goroutine"} {
		t.Run(mode, func(t *testing.T) {
			t.Parallel()
			test(t, "-mode="+mode)
		})
	}
}

func newSession(t *testing.T, name string, args ...string) *session {
	s := &session{T: t, cmd: exec.Command(name, args...), temp: t.TempDir()}
	s.cmd.Env = append(os.Environ(), "TMPDIR="+s.temp, "RCCERUN_TEST="+s.temp)
	s.cmd.Stdout, s.cmd.Stderr, s.cmd.WaitDelay = &s.out, &s.err, forever
	return s
}

func rccerun(t *testing.T, args ...string) *session { return newSession(t, "rccerun", args...).start() }

func (s *session) start() *session {
	s.Helper()
	var err error
	if s.cmd.Stdin == nil {
		s.input, err = s.cmd.StdinPipe()
	}
	s.check(errors.Join(err, s.cmd.Start()))
	s.Cleanup(func() {
		_ = s.cmd.Process.Kill() // it has ended, unless the test has failed
	})
	return s
}

func (s *session) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *session) until(what string, done func() bool) {
	s.Helper()
	for limit := time.Now().Add(forever); !done(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(limit) {
			s.Fatalf("waited in vain for %s\nstdout: %.2000s\nstderr: %s", what, &s.out, &s.err)
		}
	}
}

// await waits until the output has shown a text some number of times.
func (s *session) await(times int, text string) {
	s.Helper()
	s.until(fmt.Sprintf("%d of %q", times, text), func() bool { return strings.Count(s.out.String()+s.err.String(), text) >= times })
}

func (s *session) enter(text string) {
	s.Helper()
	_, err := io.WriteString(s.input, text)
	s.check(err)
}

func (s *session) signal(sig syscall.Signal) {
	s.Helper()
	s.check(s.cmd.Process.Signal(sig))
}

// finish checks the exit status, which is -1 after SIGKILL, and that nothing is left.
func (s *session) finish(status int) *session {
	s.Helper()
	defer time.AfterFunc(forever, func() { _ = s.cmd.Process.Kill() }).Stop()
	if err := s.cmd.Wait(); s.cmd.ProcessState.ExitCode() != status {
		s.Fatalf("got %v, want status %d\nstdout: %.2000s\nstderr: %s", err, status, &s.out, &s.err)
	}
	if status == -1 {
		s.until("the end of all processes", func() bool { return len(s.processes()) == 0 })
	}
	files, err := os.ReadDir(s.temp)
	if left := s.processes(); err != nil || len(files)+len(left) > 0 {
		s.Fatalf("left behind: processes %v, files %v (%v)", left, files, err)
	}
	return s
}

// processes lists rccerun and all that descends from it.
func (s *session) processes() (pids []int) {
	files, _ := filepath.Glob("/proc/[0-9]*/environ")
	for _, file := range files {
		if env, _ := os.ReadFile(file); bytes.Contains(env, []byte("RCCERUN_TEST="+s.temp+"\x00")) {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(file)))
			pids = append(pids, pid)
		}
	}
	return pids
}

// stat returns the fields of /proc/PID/stat from the third, the state, on.
func (s *session) stat(pid int) []string {
	s.Helper()
	text, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	s.check(err)
	return strings.Fields(string(text[bytes.LastIndexByte(text, ')')+1:]))
}

// switches is how often threads have left a CPU: the launcher's, and all others.
type switches struct {
	launcher, others int
	running          bool // one of the others is not asleep
}

func (s *session) switches() (sum switches) {
	for _, pid := range s.processes() {
		threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/status", pid))
		for _, thread := range threads {
			status, _ := os.ReadFile(thread) // it may have ended
			count := &sum.launcher
			if pid != s.cmd.Process.Pid {
				count, sum.running = &sum.others, sum.running || !bytes.Contains(status, []byte("State:\tS"))
			}
			for _, text := range strings.Split(string(status), "ctxt_switches:")[1:] {
				n, err := strconv.Atoi(strings.Fields(text)[0])
				s.check(err)
				*count += n
			}
		}
	}
	return sum
}

func (s *session) want(stdout, stderr string) {
	s.Helper()
	if s.out.String() != stdout || s.err.String() != stderr {
		s.Fatalf("got stdout %.2000q and stderr %q, want %.2000q and %q", &s.out, &s.err, stdout, stderr)
	}
}
