package search

import "fmt"

// Class returns a text that two histories share just if they are the same partial order.
func (h *History) Class() (text string) {
	for _, steps := range h.byActor {
		for _, s := range steps {
			text += fmt.Sprint(s.Actor, s.Kind, s.Span, s.Pick, s.clock)
		}
	}
	return text
}
