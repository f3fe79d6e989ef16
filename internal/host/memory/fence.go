package memory

import "sync/atomic"

// Fence has every CPU see this thread's plain loads and stores before it happen
// before those after it. The SCC's cores keep that order by themselves. An arm64
// host does not, and even an amd64 one lets a load pass a store.
//
// Go has no fence, but no earlier access passes an atomic store, no later one passes
// an atomic load, and atomics keep their order. Either alone holds only one way.
func Fence() {
	var word atomic.Uint32
	word.Store(0)
	word.Load()
}
