package files

import (
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
)

// usesOf returns those that a script makes of the files in a folder of its own.
func usesOf(t *testing.T, all bool, script string) (uses []Use) {
	folder, ended := resolve(t.TempDir()), make(chan error)
	var mu sync.Mutex
	go func() {
		runtime.LockOSThread()
		err := Watch(all, func(u Use) {
			mu.Lock()
			defer mu.Unlock()
			if name, inside := strings.CutPrefix(u.Path, folder+string(filepath.Separator)); inside {
				uses = append(uses, Use{name, u.Manner})
			}
		})
		if shell := exec.Command("sh", "-c", script); err == nil {
			shell.Dir = folder
			err = shell.Run()
		}
		ended <- err
	}()
	if err := <-ended; err != nil {
		t.Fatal(err)
	}
	mu.Lock()
	defer mu.Unlock()
	return slices.Clone(uses)
}

func TestAChildsUsesAreReportedInOrder(t *testing.T) {
	const script = "cat absent 2>/dev/null; echo >a; mkdir d; ln -s d link; cat a >link/b; cd d; rm b"
	inOrder := func(uses []Use, wanted ...Use) {
		t.Helper()
		rest := uses
		for _, want := range wanted {
			i := slices.Index(rest, want)
			if i < 0 {
				t.Fatalf("want %v in its turn, got %v", want, uses)
			}
			rest = rest[i+1:]
		}
	}
	inOrder(usesOf(t, true, script), Use{"absent", Reads}, Use{"a", Opens | Writes | Empties}, Use{"a", Closes}, Use{"d", changes},
		Use{"d/b", Opens | Writes | Empties}, Use{"a", Opens | Reads}, Use{"d/b", removes})
	writes := usesOf(t, false, script)
	inOrder(writes, Use{"a", Opens | Writes | Empties}, Use{"d", changes}, Use{"d/b", Opens | Writes | Empties}, Use{"d/b", removes})
	if slices.ContainsFunc(writes, func(u Use) bool { return u.Manner&Writes == 0 }) {
		t.Errorf("want only writes, got %v", writes)
	}
}
