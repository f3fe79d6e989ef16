package event

// Under -instrument a UE reports each stretch of its own work as a Compute, and
// just before its Exit these two for each line of source, which is their Site.
const (
	// LineCycles says that the line computed for Value cycles and stalled for Size,
	// of which Addr were spent queueing at the memory controller.
	LineCycles Kind = iota + 80
	// LineMisses says that it missed L1 Value times and L2 Size times, and made
	// Addr loads and stores of shared memory.
	LineMisses
)

// Queued comes just before the Exit of a simulated UE that has waited behind other cores:
// in all for Value picoseconds at MPBs, and for Size at memory controllers.
const Queued Kind = 90
