package space

import (
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"
	"unsafe"
	"weak"

	"github.com/gorcce/gorcce/internal/hw/cpu"
)

func nothingShared(uintptr) bool { return false }

func of[T any](m *Map, p *T) cpu.Address {
	a, _ := m.Of(unsafe.Pointer(p), new(Extent))
	return a
}

var variable [3 * pageSize]byte

func variables() (v Variables) {
	v.Add(Variable{Span: cpu.Span{Start: uintptr(unsafe.Pointer(&variable)), Size: unsafe.Sizeof(variable)}})
	return v
}

// walk touches objects of all sizes, and stack frames, while disturb upsets the host's addresses.
func walk(disturb func()) (seen []cpu.Address) {
	m, random := New(variables(), nothingShared, func() {}), rand.New(rand.NewPCG(1, 2))
	live := make([][]byte, 50)
	for range 5000 {
		i := random.IntN(len(live))
		if live[i] == nil || random.IntN(3) == 0 {
			live[i] = make([]byte, 1+random.IntN(1<<random.IntN(17)))
		}
		seen = append(seen, of(m, &live[i][random.IntN(len(live[i]))]), descend(m, random.IntN(200)), of(m, &variable[i*200]))
		disturb()
	}
	return seen
}

func descend(m *Map, depth int) cpu.Address {
	var frame [100]byte
	if depth == 0 {
		return of(m, &frame[7])
	}
	return descend(m, depth-1) + cpu.Address(frame[depth%100])
}

func TestAddressesRepeatWhateverTheCollectorDoes(t *testing.T) {
	calm, steps := walk(func() {}), 0
	var litter [7][]byte
	upset := walk(func() {
		steps++
		if litter[steps%7] = make([]byte, steps%40); steps%50 == 0 {
			runtime.GC()
		}
	})
	if !slices.Equal(calm, upset) {
		t.Error("the addresses differ")
	}
}

func TestAnObjectIsContiguousAndOverlapsNoOther(t *testing.T) {
	m := New(variables(), nothingShared, func() {})
	var local [64]byte
	var end cpu.Address
	for _, size := range []int{24, 100, 5000, 1 << 20, 33} {
		s := make([]byte, size)
		runtime.SetFinalizer(&s, func(*[]byte) {}) // puts it on the heap
		last, first := of(m, &s[size-1]), of(m, &s[0])
		if int(last-first) != size-1 || first < end {
			t.Errorf("%d bytes are at %#x to %#x, after %#x", size, first, last, end)
		}
		end = last + 1
	}
	if of(m, &variable[len(variable)-1])-of(m, &variable[0]) != cpu.Address(len(variable)-1) || of(m, &local[63])-of(m, &local[0]) != 63 {
		t.Error("a variable is not contiguous")
	}
	if a := of(m, &local[0]); a < stackTop-pageSize || a > stackTop+pageSize {
		t.Errorf("a local variable is at %#x", a)
	}
}

func TestASmallNodeIsOneObject(t *testing.T) {
	m, node := New(nil, nothingShared, func() {}), new([2]*int)
	runtime.SetFinalizer(node, func(*[2]*int) {}) // puts it on the heap
	if second, first := of(m, &node[1]), of(m, &node[0]); uintptr(second-first) != unsafe.Sizeof(node) {
		t.Errorf("its words are at %#x and %#x", first, second)
	}
}

func TestTheStackEndsWhereItDoes(t *testing.T) {
	m := Map{stack: &Goroutine{low: uintptr(unsafe.Pointer(&variable[8])), high: uintptr(unsafe.Pointer(&variable[16]))}}
	for i := range 24 {
		if got := m.OnStack(unsafe.Pointer(&variable[i])); got != (8 <= i && i < 16) {
			t.Errorf("byte %d: %v", i, got)
		}
	}
}

func TestTheMapKeepsNoObjectAliveForLong(t *testing.T) {
	m, big := New(variables(), nothingShared, func() {}), new([1 << 20]byte)
	of(m, big)
	for alive, tries := weak.Make(big), 0; alive.Value() != nil; tries++ {
		if tries == 1000 {
			t.Fatal("the object is never collected")
		}
		runtime.GC()
		of(m, new([1 << 20]byte))
		runtime.GC()
	}
	runtime.KeepAlive(m)
}

func TestSharedMemoryHasNoAddress(t *testing.T) {
	if _, private := New(nil, func(uintptr) bool { return true }, func() {}).Of(unsafe.Pointer(&variable), new(Extent)); private {
		t.Error("it is private")
	}
}
