package shmem

// Copy returns a C program's own copy of the pool, or nil. It has one where memory is
// not coherent, and its core's caches hold that as they hold private memory.
func (p *Pool) Copy() []byte {
	if p.cache == nil {
		return nil
	}
	return p.cache.placed
}
