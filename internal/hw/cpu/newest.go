package cpu

// IsNewest reports whether Load would have nothing to do. Unlike Load, it is small
// enough to be inlined, which matters to a probe.
func (c *Core) IsNewest(a Address) bool { return c.l1.isNewest(a) }

// ChangesNothing is the same for a Load or a Store.
func (c *Core) ChangesNothing(a Address, store bool) bool {
	t := c.l1.tags[uint32(a)/LineSize&c.l1.mask*c.l1.ways]
	if !store {
		t |= dirty
	}
	return t == tagOf(a)|dirty
}
