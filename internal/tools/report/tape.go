package report

// limits bounds what a tape keeps: the start of a run, and the end, where a
// deadlock or a failure has its causes.
type limits struct {
	chunk      int // events
	head, tail int // whole chunks
}

func defaultLimits() limits { return limits{chunk: 50_000, head: 20, tail: 4} }

// tape holds the records of a run, in chunks that can be dropped one by one.
type tape struct {
	limits
	chunks []chunk // the last is being written
	packer packer
	events int // in the last chunk
	gap    Gap
}

type chunk struct {
	records []byte
	began   int64
	opening []byte // what each UE was doing, for when the previous chunk is dropped
}

func newTape(l limits) *tape { return &tape{limits: l, chunks: make([]chunk, 1)} }

// count makes room for the records of one more event. restate must pack what
// each UE is doing.
func (t *tape) count(now int64, restate func(*packer)) {
	if t.events++; t.events <= t.chunk {
		return
	}
	t.chunks[len(t.chunks)-1].records = t.packer.bytes
	var room []byte
	if len(t.chunks) > t.head+t.tail {
		dropped := t.chunks[t.head]
		if t.gap.Events == 0 {
			t.gap.From = dropped.began
		}
		t.gap.Events += int64(t.chunk)
		t.chunks = append(t.chunks[:t.head], t.chunks[t.head+1:]...)
		room = dropped.records[:0]
	} else {
		room = make([]byte, 0, len(t.packer.bytes)*9/8)
	}
	var opening packer
	if len(t.chunks) >= t.head {
		restate(&opening)
	}
	t.chunks = append(t.chunks, chunk{began: now, opening: opening.bytes})
	t.packer, t.events = packer{bytes: room}, 1
}

// finish returns what was kept, and what was not.
func (t *tape) finish() (chunks [][]byte, gap *Gap) {
	t.chunks[len(t.chunks)-1].records = t.packer.bytes
	for i, c := range t.chunks {
		if i == t.head && t.gap.Events > 0 {
			t.gap.To, gap = c.began, &t.gap
			chunks = append(chunks, c.opening)
		}
		if len(c.records) > 0 {
			chunks = append(chunks, c.records)
		}
	}
	return chunks, gap
}
