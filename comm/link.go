package comm

import (
	"github.com/gorcce/gorcce/chip"
	"github.com/gorcce/gorcce/flags"
	"github.com/gorcce/gorcce/internal/hw/event"
	"github.com/gorcce/gorcce/internal/hw/spec"
)

// Link is the flags between this UE and a peer for one ordered stream of messages
// in each direction.
type Link struct {
	handshake
	peer          int
	carries       traffic
	inKey, outKey linkKey

	second   *handshake // for the other half of the buffer, once a message is pipelined
	*backlog            // for requests; nil on a link that has none
	channel  *channel
}

// traffic is whose messages a link carries.
type traffic uint8

const (
	programs traffic = iota
	collectives
	tagged
)

// linkKey names one direction of a link in the sender's notes.
type linkKey int64

// keyOf names a link by its sent flag at the receiver.
func keyOf(receiver int, sent flags.Flag) linkKey {
	offset, mask := flags.Locate(&sent)
	return linkKey(receiver)<<32 | linkKey(offset)<<8 | linkKey(mask)
}

// channel is a link to every UE, on some of the library's arrays of flags. Links
// are made on first use: most pairs of a large chip never talk.
type channel struct {
	e             *Endpoint
	carries       traffic
	sent, ready   spec.FlagArray
	offer, posted spec.FlagArray // 0 if a message is sent only when it is expected

	awaitSent, awaitReady chip.Wait

	links table[Link]
}

func (e *Endpoint) newChannel(carries traffic, sent, ready, offer, posted spec.FlagArray) channel {
	return channel{
		e: e, carries: carries, sent: sent, ready: ready, offer: offer, posted: posted,
		awaitSent: chip.Wait{For: event.Goal{Kind: event.ToSend}}, awaitReady: chip.Wait{For: event.Goal{Kind: event.ToReceive}},
	}
}

func (c *channel) to(peer int) *Link {
	if l := c.links.find(peer); l != nil {
		return l
	}
	return c.connect(peer)
}

func (c *channel) connect(peer int) *Link {
	e := c.e
	l := c.links.add(peer)
	*l = Link{handshake: c.handshake(peer, c.sent, c.ready), peer: peer, carries: c.carries, channel: c}
	if c.carries == collectives {
		l.inKey, l.outKey = -1, -1 // one note may serve many receivers, and there is one collective at a time
		return l
	}
	l.inKey, l.outKey = keyOf(e.rank, e.flag(c.sent, peer)), keyOf(peer, e.flag(c.sent, e.rank))
	l.backlog = new(backlog)
	if l.hints = c.offer != 0; l.hints {
		l.offer, l.posted = e.signal(c.offer, peer, &c.awaitSent), e.signal(c.posted, peer, &c.awaitReady)
	}
	return l
}

func (c *channel) handshake(peer int, sent, ready spec.FlagArray) handshake {
	return handshake{c.e.signal(sent, peer, &c.awaitSent), c.e.signal(ready, peer, &c.awaitReady)}
}

// signal joins a peer's entry in one of this UE's arrays, and this UE's in the peer's.
func (e *Endpoint) signal(a spec.FlagArray, peer int, why *chip.Wait) flags.Signal {
	return flags.NewSignal(e.core, peer, e.flag(a, peer), e.flag(a, e.rank), why)
}

// flag returns a rank's entry in an array. A gory C program may take the place of the
// flags of messages and give it back, and waits for nobody to do either. So they are
// held apart from its bytes, and need no wiping: see chip.Address.
func (e *Endpoint) flag(a spec.FlagArray, rank int) flags.Flag {
	offset, mask := e.layout.Flag(a, rank)
	if a >= spec.Sent {
		offset += e.core.Spec().MPBSize
	}
	return flags.At(offset, mask)
}

// table holds a value for those ranks that need one.
type table[T any] struct {
	near [64]*T
	far  map[int]*T
}

func (t *table[T]) find(rank int) *T {
	if uint(rank) < uint(len(t.near)) {
		return t.near[rank]
	}
	return t.far[rank]
}

func (t *table[T]) add(rank int) *T {
	value := new(T)
	switch {
	case rank < len(t.near):
		t.near[rank] = value
	case t.far == nil:
		t.far = map[int]*T{rank: value}
	default:
		t.far[rank] = value
	}
	return value
}
