package surface

import (
	"reflect"
	"regexp"
	"testing"

	"github.com/gorcce/gorcce/rcce"
)

// go doc does not follow an alias, so the alias's own comment lists the methods.
func TestTheReferenceHasEveryMethod(t *testing.T) {
	for _, alias := range []reflect.Type{reflect.TypeFor[*rcce.Comm](), reflect.TypeFor[*rcce.Cart](), reflect.TypeFor[*rcce.Request](), reflect.TypeFor[*rcce.Block]()} {
		name := alias.Elem().Name()
		reference := output(t, "go", "doc", "./rcce", name)
		for method := range alias.Methods() {
			_, embedded := reflect.TypeFor[*rcce.Comm]().MethodByName(method.Name)
			if !regexp.MustCompile(`\s`+method.Name+`\(.*\) `).MatchString(reference) && (name != "Cart" || !embedded) {
				t.Errorf("go doc ./rcce lacks %s.%s", name, method.Name)
			}
		}
	}
}
