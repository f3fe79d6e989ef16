package cpu

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// names holds each class's key in a chip description.
var names = [Classes]string{
	"integer", "load", "store", "branch", "call", "multiply", "divide", "float_add", "float_multiply",
	"float_overlap", "float_divide", "square_root", "convert", "transcendental", "atomic",
}

func (c Class) String() string { return names[c] }

// MarshalJSON writes the costs as an object, by class.
func (c Costs) MarshalJSON() ([]byte, error) {
	byName := map[string]int{}
	for class, cycles := range c {
		byName[names[class]] = cycles
	}
	return json.Marshal(byName)
}

// UnmarshalJSON changes the costs of the classes that an object names.
func (c *Costs) UnmarshalJSON(text []byte) error {
	var byName map[string]*int
	if err := json.Unmarshal(text, &byName); err != nil {
		return fmt.Errorf(`instruction_cycles must give whole numbers by class, as in {"%v": 20}`, Divide)
	}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		class := slices.Index(names[:], name)
		switch {
		case class < 0:
			return fmt.Errorf("instruction_cycles has no class %q: use %s", name, strings.Join(names[:], ", "))
		case byName[name] == nil:
			return fmt.Errorf("instruction_cycles.%s is null: give a value, or leave the key out", name)
		}
		c[class] = *byName[name]
	}
	return nil
}
