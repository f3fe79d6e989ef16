package pace

import _ "unsafe" // for linkname

// goyield is runtime.Gosched without the queue that all threads share: it takes no lock,
// keeps the goroutines in their order, and hands none to another thread. The runtime
// has promised to keep it, for the programs that use it: see go.dev/issue/67401.
//
//go:linkname goyield runtime.goyield
func goyield()
