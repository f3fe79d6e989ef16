package chip

// What only a tool needs of a core stands behind a door of its own, and is no part of
// this package's interface: its types have no names outside, and may change.

type (
	searchDoor struct{ *Core } // guided.go, steps.go and steps_offchip.go
	workDoor   struct{ *Core } // work.go, touch.go and spin.go
)

// Search is where the layers above tell a search of schedules what the program can observe.
func (c *Core) Search() searchDoor { return searchDoor{c} } //nolint:revive // see above

// Work is where instrumented code reports its instructions, loads and stores.
func (c *Core) Work() workDoor { return workDoor{c} } //nolint:revive // see above
