package cpu

// IsNewest reports whether Load would have nothing to do. Unlike Load, it is small
// enough to be inlined, which matters to a probe.
func (c *Core) IsNewest(a Address) bool { return c.l1.isNewest(a) }
