package event

// The kinds for an instrumented program's own accesses to memory that UEs share.
// No other UE runs between such an event and its access. Site is the access's
// line, Mask its Space, and Value its Manner.
const (
	// Load reads Size bytes at Addr.
	Load Kind = iota + 64
	// Store writes Size bytes at Addr. An atomic update is a Load and then a Store.
	Store
	// SharedVariable says that goroutine UEs share the package variable whose name is
	// the Text in Addr. Peer has used it at the line in Text, and then this UE at that
	// in Detail. Count is 1 if the first wrote to it, and Value if the second did.
	SharedVariable
)

// The spaces, which say what the Addr of a Load or a Store means.
const (
	InMPB    uint8 = iota + 1 // an offset in Peer's MPB
	InShared                  // an offset in the pool of shared memory
	InWindow                  // an address in Peer's off-chip memory, as for OffChipWrite
)

// The bits of an access's manner.
const (
	// Atomic marks the language's atomic operations.
	Atomic = 1 << iota
	// Spin marks a load that a loop repeats until it finds what it waits for.
	Spin
)
