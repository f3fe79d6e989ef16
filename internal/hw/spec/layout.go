package spec

const (
	// LineSize is the SCC's cache line: the unit in which an MPB is read and written.
	LineSize = 32
	// Lanes is how many parts the transfer buffer can be cut into, so that
	// several messages leave a core at once. It is our choice.
	Lanes = 4
)

// Layout is how the library spends the start of every MPB. With 48 UEs:
//
//	   0  message flags      a byte for each peer
//	  64  collective flags   a byte for each peer
//	 128  arrival flags      a bit for each peer, for RCCE's barrier
//	 160  gory header        one line
//	 224  lane headers       a line each
//	 352  transfer buffer    at least a line for each lane ...
//	 480  ... and all that the program has not allocated from the top
//	8192
type Layout struct {
	MessageFlags, CollectiveFlags, ArrivalFlags int
	GoryHeader, LaneHeaders                     int
	Buffer                                      int
	Heap                                        int // the lowest offset that a program can allocate
}

// LayoutFor returns the layout for a number of UEs.
func LayoutFor(ues int) Layout {
	// Host cache lines are two of the chip's. Lane 0's header comes last, and
	// starts one, so that a short message and its header travel together.
	const pair = 2 * LineSize
	var l Layout
	l.CollectiveFlags = roundUp(ues, pair)
	l.ArrivalFlags = 2 * l.CollectiveFlags
	l.GoryHeader = l.ArrivalFlags + roundUp((ues+7)/8, LineSize)
	l.Buffer = roundUp(l.GoryHeader+Lanes*LineSize, pair) + LineSize
	l.LaneHeaders = l.Buffer - Lanes*LineSize
	l.Heap = l.Buffer + Lanes*LineSize
	return l
}

// Header returns the offset of a lane's header.
func (l *Layout) Header(lane int) int { return l.Buffer - (lane+1)*LineSize }

func roundUp(n, unit int) int { return (n + unit - 1) / unit * unit }
