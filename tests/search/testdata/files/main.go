// UEs that share a file. It runs as: PROGRAM NAME FILE. ../files.c is the same in C.
package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"syscall"

	"github.com/gorcce/gorcce/rcce"
)

func must(err error) {
	if err != nil {
		panic(err)
	}
}

func get() int {
	text, err := os.ReadFile(os.Args[2])
	must(err)
	return int(text[0] - '0')
}

func put(count, flags int) *os.File {
	file, err := os.OpenFile(os.Args[2], os.O_WRONLY|os.O_CREATE|flags, 0o600)
	must(err)
	_, err = file.Write([]byte{'0' + byte(count)})
	must(err)
	return file
}

func main() {
	rcce.Main(func(ue *rcce.UE) error {
		name := os.Args[1]
		switch {
		case name == "log":
			return put(1, os.O_APPEND).Close()
		case name == "listed" || name == "parts":
			if must(os.WriteFile(fmt.Sprint(os.Args[2], ue.Rank()), nil, 0o600)); name == "parts" {
				must(ue.World().Barrier())
			}
			_, err := filepath.Glob(os.Args[2] + "*")
			return err
		case name == "claims":
			_ = os.Remove(os.Args[2])
			return nil
		case name == "locks-a-log":
			return syscall.FcntlFlock(put(1, os.O_APPEND).Fd(), syscall.F_GETLK, &syscall.Flock_t{Type: syscall.F_WRLCK})
		case name == "offsets":
			_, err := put(1, os.O_APPEND).Seek(0, io.SeekCurrent)
			return err
		case (name == "makes-a-folder" || name == "counts-runs") && ue.Rank() > 0:
			return nil
		case name == "makes-a-folder":
			return os.Mkdir(os.Args[2]+".d", 0o700)
		case name == "makes-a-missing-folder":
			if _, err := os.Stat(os.Args[2] + ".d"); err == nil {
				return nil
			}
			return os.Mkdir(os.Args[2]+".d", 0o700)
		case name == "counts-runs":
			return put(get()+1, os.O_TRUNC).Close()
		case name == "input":
			get()
			return nil
		case ue.Rank() == 0 && name == "closed-late":
			defer put(0, os.O_TRUNC).Close()
		case ue.Rank() == 0:
			must(put(0, os.O_TRUNC).Close())
		}
		if must(ue.World().Barrier()); name == "closed-late" {
			get()
			return nil
		}
		if name == "locked" {
			must(ue.Lock(0))
		}
		if must(put(get()+1, os.O_TRUNC).Close()); name == "locked" {
			must(ue.Unlock(0))
		}
		if must(ue.World().Barrier()); get() != ue.Size() {
			panic("an update is lost")
		}
		return nil
	})
}
