package comm

// shares is a vector cut into one part for each member. Parts are whole units, and
// the last ones may be short or empty.
type shares struct {
	whole []byte
	size  int // bytes in a full part
}

func (c *Comm) shares(whole []byte, unit int) shares {
	units := (len(whole) + unit - 1) / unit
	return shares{whole, (units + c.size - 1) / c.size * unit}
}

// span returns the parts from first up to end.
func (s shares) span(first, end int) []byte {
	return s.whole[min(first*s.size, len(s.whole)):min(end*s.size, len(s.whole))]
}

func (s shares) part(i int) []byte { return s.span(i, i+1) }

// circulate gives every member all parts. Each starts with part mine, which is one
// more than its left neighbour's, and passes to the right what it got last.
func (c *Comm) circulate(s shares, mine int) error {
	n := c.size
	for step := range n - 1 {
		if err := c.swap(s.part((mine-step+n)%n), (c.rank+1)%n, s.part((mine-step-1+n)%n), (c.rank+n-1)%n); err != nil {
			return err
		}
	}
	return nil
}
