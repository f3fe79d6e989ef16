package guard

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	page      = 4 << 10
	maxRanges = 1024

	// Between a Raise and its Lower, so many instructions are logged one by one, and then
	// so many pages. After that an access opens all of its range.
	maxSingle = 256
	maxPages  = 256
)

// pages is a range of whole pages.
type pages struct{ start, size uintptr }

// Guard watches some memory. One goroutine at a time may call its methods, but any thread may access the memory.
type Guard struct {
	next   *Guard
	taken  bool
	raised bool

	watched int
	ranges  [maxRanges]pages

	// The handler's.
	logged int
	log    [maxSingle + maxPages + 2*maxRanges]Access
	step   step
	trace  trace
}

// guards is the process's, as signal handlers are. The handler can take no lock of
// Go's, so the list only grows, and a guard that is closed is used again.
var guards struct {
	sync.Mutex
	first *Guard
}

// New returns a guard that watches nothing yet, or says why the host cannot have one.
func New() (*Guard, error) {
	var blocked unix.Sigset_t
	if err := unix.PthreadSigmask(unix.SIG_BLOCK, nil, &blocked); err != nil || blocked.Val[0]&(1<<(unix.SIGSEGV-1)|1<<(unix.SIGTRAP-1)) != 0 {
		return nil, errors.New("the program has blocked SIGSEGV or SIGTRAP")
	}
	if err := works(); err != nil {
		return nil, err
	}
	return take(), nil
}

func take() *Guard {
	guards.Lock()
	defer guards.Unlock()
	install(unix.SIGSEGV, &displaced.fault)
	install(unix.SIGTRAP, &displaced.trap)
	g := guards.first
	for g != nil && g.taken {
		g = g.next
	}
	if g == nil {
		g = &Guard{next: guards.first}
		guards.first = g
	}
	g.taken = true
	return g
}

// works tries a guard once: an emulator of x86-64 may have no single steps.
var works = sync.OnceValue(func() error {
	if status, err := os.ReadFile("/proc/self/status"); err == nil && !bytes.Contains(status, []byte("TracerPid:\t0\n")) {
		return errors.New("a debugger would stop at each access")
	}
	mem, err := unix.Mmap(-1, 0, page, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err != nil {
		return err
	}
	g := take()
	g.ranges[0], g.watched = pagesOf(mem), 1
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	g.Raise()
	mem[0], mem[page/2] = 1, 1
	if len(g.Lower()) != 2 {
		blocked := unix.Sigset_t{Val: [16]uint64{uint64(g.step.mask)}} // as before the step that has not ended
		err = errors.Join(errors.New("this host cannot run one instruction at a time"), unix.PthreadSigmask(unix.SIG_SETMASK, &blocked, nil))
	}
	g.step = step{}
	g.Close()
	return errors.Join(err, unix.Munmap(mem))
})

func pagesOf(mem []byte) pages {
	return pages{uintptr(unsafe.Pointer(unsafe.SliceData(mem))), (uintptr(len(mem)) + page - 1) / page * page}
}

// Watch adds some mapped memory, which starts on a page and has its last page to itself.
// It is guarded from the next Raise on.
func (g *Guard) Watch(mem []byte) error {
	if g.watched == maxRanges {
		return fmt.Errorf("a UE may have %d pieces of it", maxRanges)
	}
	g.ranges[g.watched] = pagesOf(mem)
	g.watched++
	return nil
}

// Forget undoes Watch, which must be done before the memory is unmapped.
func (g *Guard) Forget(mem []byte) {
	if i := slices.Index(g.ranges[:g.watched], pagesOf(mem)); i >= 0 {
		g.watched--
		g.ranges[i] = g.ranges[g.watched]
	}
}

// Raise starts to log accesses. Of several guards that watch the same memory, only one may be raised.
func (g *Guard) Raise() {
	g.logged, g.raised = 0, true
	for _, r := range g.ranges[:g.watched] {
		protect(r, unix.PROT_NONE)
	}
}

// Lower returns the accesses since Raise, in order. They last until the next Raise.
func (g *Guard) Lower() []Access {
	if !g.raised {
		return nil
	}
	g.raised = false
	for _, r := range g.ranges[:g.watched] {
		protect(r, readWrite)
	}
	return g.log[:g.logged]
}

// Close ends the guard.
func (g *Guard) Close() {
	g.Lower()
	guards.Lock()
	defer guards.Unlock()
	g.watched, g.taken = 0, false
}

// action is the kernel's struct sigaction.
type action struct{ handler, flags, restorer, mask uintptr }

// install puts our handler in front of a signal's present one, unless it is there.
func install(signal unix.Signal, old *action) {
	const flags = saSiginfo | saOnStack | saRestorer | saRestart
	entry, restorer := entryPoints()
	var present action
	if sigaction(uintptr(signal), nil, &present); present.handler != entry {
		*old = present
		sigaction(uintptr(signal), &action{entry, flags, restorer, ^uintptr(0)}, nil)
	}
}
