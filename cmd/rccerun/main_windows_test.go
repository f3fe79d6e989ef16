package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/sys/windows"

	"github.com/gorcce/gorcce/rcce"
)

// TestMain makes the test binary both rccerun and the program ue, so that these
// tests need no go command where they run.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"rccerun": main, "ue": func() { rcce.Main(act) }})
}

func act(ue *rcce.UE) error {
	switch os.Args[1] {
	case "deadlock":
		return rcce.Send(ue, []byte{1}, (ue.Rank()+1)%ue.Size())
	case "leak":
		return ue.Lock(ue.Rank())
	case "fail":
		return errors.New("out of cheese")
	case "exit":
		os.Exit(7)
	case "hang":
		if ue.Rank() == 0 {
			fmt.Println(os.Getpid())
			time.Sleep(time.Hour)
		}
		return ue.World().Barrier()
	case "echo":
		if ue.Rank() == 0 {
			var word string
			_, err := fmt.Scan(&word)
			fmt.Printf("%s %q\n", word, os.Args[2:])
			return err
		}
	case "sum":
		return sum(ue)
	}
	return nil
}

// sum adds up the ranks in shared memory.
func sum(ue *rcce.UE) error {
	total, err := rcce.Shmalloc[int](ue, 1)
	if err != nil {
		return err
	}
	ue.Compute(48_000_000 / int64(ue.Size()))
	err = ue.Lock(0)
	total[0] += ue.Rank()
	if err = errors.Join(err, ue.Unlock(0), ue.World().Barrier()); err == nil && ue.Rank() == 0 {
		fmt.Println("sum", total[0])
	}
	return err
}

func TestTranscripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/windows",
		RequireExplicitExec: true,
		Cmds:                map[string]func(*testscript.TestScript, bool, []string){"status": wantStatus},
	})
}

func TestNothingOutlivesAKilledLauncher(t *testing.T) {
	check := func(err error) {
		if t.Helper(); err != nil {
			t.Fatal(err)
		}
	}
	temp := t.TempDir()
	launcher := exec.Command("rccerun", "-nue", "4", "ue", "hang")
	launcher.Env = append(os.Environ(), "TMP="+temp)
	stdout, err := launcher.StdoutPipe()
	check(errors.Join(err, launcher.Start()))
	lines := bufio.NewScanner(stdout)
	lines.Scan()
	pid, err := strconv.Atoi(lines.Text())
	check(err)
	program, err := windows.OpenProcess(windows.SYNCHRONIZE, false, uint32(pid))
	check(errors.Join(err, launcher.Process.Kill()))
	_ = launcher.Wait() // it was killed
	const forever = 45_000
	if ended, err := windows.WaitForSingleObject(program, forever); ended != windows.WAIT_OBJECT_0 {
		t.Errorf("the program lives on: %v", err)
	}
	check(windows.CloseHandle(program))
	if left, err := os.ReadDir(temp); err != nil || len(left) > 0 {
		t.Errorf("left behind: %v (%v)", left, err)
	}
}
