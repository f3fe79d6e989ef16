package chip

import "github.com/gorcce/gorcce/internal/hw/choice"

// This file says what each access to memory off the chip is in a guided run. Every
// change of a word is a step. The library's wait for one of its own is not, but it
// orders the steps around it. In any other run the exported methods do nothing.

func (w *Window) span(offset, size int64) choice.Span {
	return choice.OffChip(w.Extent.Offset+offset, size)
}

func (c *Core) stepOffChip(kind choice.Kind, w *Window, offset int64, size int) {
	if c.guided != nil && !w.Library {
		c.step(kind, w.span(offset, int64(size)), nil)
	}
}

func (c *Core) stepWord(kind choice.Kind, w *Window, offset int64, change func(old uint64) uint64) {
	var value uint64
	c.step(kind, w.span(offset, 8), func(s *choice.Step) {
		old := c.PeekWord(w, offset)
		value = change(old)
		s.Old, s.Delta, s.Valued, s.Changes, s.Sets = int64(old), int64(value-old), true, value != old, value != 0
	})
	c.noteWord(choice.Give, w, offset, value)
}

func (c *Core) noteWord(kind choice.Kind, w *Window, offset int64, value uint64) {
	if c.guided != nil && !c.unit.Stopped() {
		c.guided.Note(&choice.Step{Kind: kind, Span: w.span(offset, 8), Old: int64(value), Valued: true, Actor: choice.Program(c.rank)})
	}
}

// Follow says that the library has waited until one of its words had reached a value.
func (c searchDoor) Follow(w *Window, offset int64, value uint64) {
	c.noteWord(choice.Take, w, offset, value)
}

// StepLook comes before a look at some bytes whose outcome the program is told.
func (c searchDoor) StepLook(w *Window, offset, size int64) {
	if c.guided != nil {
		c.step(choice.Read, w.span(offset, size), nil)
	}
}

// StepPool comes before a cache writes back some bytes of the pool of shared memory, or fetches them.
func (c searchDoor) StepPool(writes bool, offset, size int) {
	if c.guided != nil {
		c.step(accessKind(writes), choice.OffChip(c.chip.shared.Offset+int64(offset), int64(size)), nil)
	}
}

// StepFirstSet comes before FirstSetWord. Given a wait, it returns only when that will find a word.
func (c searchDoor) StepFirstSet(wait *Wait, w *Window, offset int64, count int) error {
	if c.guided == nil {
		return nil
	}
	step := choice.Step{Kind: choice.Lowest, Span: w.span(offset, 8*int64(count)), Range: 8 * int64(count)}
	if wait != nil {
		step.Want = choice.NonZero
	}
	return c.Search().Step(&step, wait, func(s *choice.Step) bool {
		index, value := c.FirstSetWord(w, offset, count)
		if s.Size = s.Range; value != 0 {
			s.Size = 8 * int64(index+1)
		}
		return value != 0 || wait == nil
	})
}

// StepCountdown comes before a wait for a word to fall to 0, which is then over at once.
func (c searchDoor) StepCountdown(wait *Wait, w *Window, offset int64) error {
	if c.guided == nil {
		return nil
	}
	step := choice.Step{Kind: choice.Await, Span: w.span(offset, 8), Valued: true, Want: choice.NonPositive}
	return c.Search().Step(&step, wait, func(s *choice.Step) bool { s.Old = int64(c.PeekWord(w, offset)); return s.Want.Met(s.Old) })
}
