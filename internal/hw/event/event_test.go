package event

import (
	"go/ast"
	"go/parser"
	"go/token"
	"reflect"
	"slices"
	"testing"

	"github.com/gorcce/gorcce/internal/hw/region"
)

// declared returns the name of each type that kind.go makes a payload.
func declared(t *testing.T) (names []string) {
	file, err := parser.ParseFile(token.NewFileSet(), "kind.go", nil, 0)
	if err != nil {
		t.Fatal(err)
	}
	for _, d := range file.Decls {
		if f, ok := d.(*ast.FuncDecl); ok && f.Name.Name == "kind" {
			names = append(names, f.Recv.List[0].Type.(*ast.StarExpr).X.(*ast.Ident).Name)
		}
	}
	return names
}

func isPlain(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Struct:
		return !slices.ContainsFunc(slices.Collect(t.Fields()), func(f reflect.StructField) bool { return !isPlain(f.Type) })
	case reflect.Array:
		return isPlain(t.Elem())
	case reflect.Bool, reflect.Uint8, reflect.Int32, reflect.Uint32, reflect.Int64, reflect.Uint64:
		return true
	}
	return false
}

func TestEveryPayloadFitsAndHasNoPointers(t *testing.T) {
	room := reflect.TypeOf(Event{}.payload).Size()
	for i, name := range declared(t) {
		e := Event{kind: kind(i + 1)}
		p := e.Payload() // which panics if the struct does not fit
		if p == nil || p.kind() != e.kind {
			t.Fatalf("%s is kind %d, which reads back as %T", name, e.kind, p)
		}
		if typ := reflect.TypeOf(p).Elem(); typ.Name() != name || typ.Size() > room || !isPlain(typ) {
			t.Errorf("%s reads back as %v, of %d bytes; it must fit in %d, and hold only numbers of fixed sizes", name, typ, typ.Size(), room)
		}
	}
}

func TestTheLogFitsItsRoom(t *testing.T) {
	if size := region.SizeOf[cell](); size*logCells+3*region.HostLine > LogBytes || !isPlain(reflect.TypeFor[Event]()) {
		t.Errorf("a cell has %d bytes, which LogBytes must allow for, and an event must have no pointers", size)
	}
}

func TestAPayloadComesBackWithoutAllocating(t *testing.T) {
	r, err := region.Create(nil, LogBytes, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close() //nolint:errcheck // nothing is left to lose
	log := NewLog(r)
	sent := TaggedReceive{Size: -1, Room: 2, Request: 3, Peer: 4, Label: Label{5, 6, 7}, Tag: 8, Serial: 1<<32 - 1}
	var got TaggedReceive
	exits := 0
	allocations := testing.AllocsPerRun(9, func() {
		for _, e := range [...]Event{New(sent), New(Exit{})} {
			log.Append(&e)
		}
		log.Read(func(e *Event) {
			switch p := e.Payload().(type) {
			case *TaggedReceive:
				got = *p
			case *Exit:
				exits++
			}
		})
	})
	if got != sent || exits != 10 || allocations != 0 {
		t.Errorf("got %+v and %d exits, with %v allocations a round", got, exits, allocations)
	}
}
