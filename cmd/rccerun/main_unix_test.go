//go:build unix

package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	_ "github.com/gorcce/gorcce/rcce" // so that a change to the library reruns these tests
)

// TestMain puts two programs on PATH: rccerun, and ue, which is testdata/ue.
func TestMain(m *testing.M) {
	bin, err := os.MkdirTemp("", "rccerun-test")
	if err == nil {
		if err = install(bin); err == nil {
			m.Run()
		}
		err = errors.Join(err, os.RemoveAll(bin))
	}
	if err != nil {
		log.Fatal(err)
	}
}

func install(bin string) error {
	info, _ := debug.ReadBuildInfo()
	race := slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
	for _, args := range [][]string{
		{"-race=" + strconv.FormatBool(race), "-o", filepath.Join(bin, "rccerun"), "."},
		{"-o", filepath.Join(bin, "ue"), "./testdata/ue"},
	} {
		if out, err := exec.Command("go", append([]string{"build", "-buildvcs=false"}, args...)...).CombinedOutput(); err != nil {
			return fmt.Errorf("go build %v: %w\n%s", args, err, out)
		}
	}
	return errors.Join(
		os.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH")),
		os.Setenv("GORACE", "atexit_sleep_ms=0"),
	)
}

// TestTranscripts runs testdata/script. There $ROOT is the repository's root.
func TestTranscripts(t *testing.T) {
	root, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	out, err := exec.Command("go", "env", "-json", "GOCACHE", "GOMODCACHE", "GOPATH", "GOENV", "GOFLAGS", "GOPROXY", "GOTOOLCHAIN").Output()
	var goEnv map[string]string
	if err := errors.Join(err, json.Unmarshal(out, &goEnv)); err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/script",
		RequireExplicitExec: true,
		Cmds:                map[string]func(*testscript.TestScript, bool, []string){"status": wantStatus},
		Setup: func(env *testscript.Env) error {
			env.Setenv("ROOT", root)
			for name, value := range goEnv {
				env.Setenv(name, value)
			}
			return nil
		},
	})
}
