package core

import (
	"errors"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gorcce/gorcce/rcce"
)

// letter is a tagged message, as the naive model of matching knows it.
type letter struct{ comm, source, tag, length, salt int }

func (l letter) data() []int32 { return pattern(l.source, l.length, l.salt) }

// lettersTo returns all that a UE is sent in one round, in each sender's order.
func lettersTo(dest, ues, round int) (letters []letter) {
	random := rand.New(rand.NewPCG(uint64(dest), uint64(round)))
	for salt := range random.IntN(16) {
		length := []int{0, 1, 8, 9, 600, 5000}[random.IntN(6)]
		letters = append(letters, letter{random.IntN(2), random.IntN(ues), random.IntN(3), length, salt})
	}
	return letters
}

// postbag is the model: the letters that have not been received.
type postbag []letter

// take returns the letter that MPI's rules give a receive, once its source is known.
func (b *postbag) take(comm, source, tag int) letter {
	i := slices.IndexFunc(*b, func(l letter) bool {
		return l.comm == comm && l.source == source && (l.tag == tag || tag == rcce.AnyTag)
	})
	l := (*b)[i]
	*b = slices.Delete(*b, i, i+1)
	return l
}

func (l letter) check(got rcce.Envelope, buf []int32) {
	equal("envelope", got, rcce.Envelope{Source: l.source, Tag: l.tag, Bytes: 4 * l.length})
	same("body", buf[:l.length], l.data())
}

// randomTags has every UE open sends to all, itself too, on two communicators with the
// same members, and receive its own in a random order and with every kind of call.
func randomTags(ue *rcce.UE) error {
	comms := []*rcce.Comm{ue.World(), get(ue.World().Split(0, 0))}
	me, n := ue.Rank(), ue.Size()
	random := rand.New(rand.NewPCG(uint64(me), 7))
	for round := range rounds(100) {
		var open []*rcce.Request
		for dest := range n {
			for _, l := range lettersTo(dest, n, round) {
				if l.source == me {
					open = append(open, get(rcce.IsendTag(comms[l.comm], l.data(), dest, l.tag)))
				}
			}
		}
		plain := []int{me}
		must(rcce.SendRecv(ue, plain, (me+1)%n, plain, (me+n-1)%n))
		equal("a plain message among tagged ones", plain[0], (me+n-1)%n)
		for bag := postbag(lettersTo(me, n, round)); len(bag) > 0; {
			receiveSome(comms, &bag, random)
		}
		must(rcce.WaitAll(open...))
		must(ue.World().Barrier())
	}
	return nil
}

func receiveSome(comms []*rcce.Comm, bag *postbag, random *rand.Rand) {
	choose := func() (comm, source, tag int) {
		l := (*bag)[random.IntN(len(*bag))]
		return l.comm, l.source, []int{l.tag, rcce.AnyTag}[random.IntN(2)]
	}
	comm, source, tag := choose()
	if random.IntN(2) == 0 {
		source = rcce.AnySource
	}
	c, buf := comms[comm], make([]int32, 5000)
	switch random.IntN(4) {
	case 0:
		got := get(rcce.RecvTag(c, buf, source, tag))
		bag.take(comm, got.Source, tag).check(got, buf)
	case 1:
		probed := get(c.Probe(source, tag))
		buf, got, err := rcce.RecvNew[int32](c, source, tag)
		must(err)
		equal("what was probed", got, probed)
		equal("length", 4*len(buf), got.Bytes)
		bag.take(comm, got.Source, tag).check(got, buf)
	default: // several at once, which are served in the order of their opening
		for i := 0; i < 4 && len(*bag) > 0; i++ {
			comm, source, tag := choose()
			buf, want := make([]int32, 5000), bag.take(comm, source, tag)
			r := get(rcce.IrecvTag(comms[comm], buf, source, tag))
			defer func() {
				must(r.Wait())
				want.check(r.Envelope(), buf)
			}()
		}
	}
}

func TestTagsMatchAsTheModelSays(t *testing.T) {
	inBothModes(t, "random-tags", 5)
	run(t, rcce.Config{UEs: 1}, randomTags)
	run(t, rcce.Config{UEs: 2, MPBSize: 512}, randomTags)
	run(t, rcce.Config{UEs: 4, Check: true, Explore: 3}, randomTags)
}

func TestBlockingTagsOfEveryLength(t *testing.T) {
	onBothClocks(t, 2, func(ue *rcce.UE) error {
		c := get(ue.World().Split(0, -ue.Rank()))
		for tag, length := range []int{0, 1, 2016, 2017, 50_000} {
			if ue.Rank() == 0 {
				must(rcce.SendTag(c, pattern(1, length, 0), 0, tag))
				continue
			}
			buf := make([]int32, 50_001)
			letter{source: 1, tag: tag, length: length}.check(get(rcce.RecvTag(c, buf, rcce.AnySource, rcce.AnyTag)), buf)
		}
		must(rcce.SendTag(c, []int{1}, rcce.NoRank, 0))
		equal("from beyond an edge", get(rcce.RecvTag(c, []int{0}, rcce.NoRank, 0)), rcce.Envelope{Source: rcce.NoRank, Tag: rcce.AnyTag})
		return nil
	})
}

func tooLong(ue *rcce.UE) error {
	c := ue.World()
	if ue.Rank() == 0 {
		return errors.Join(rcce.SendTag(c, make([]int32, 3), 1, 4), rcce.SendTag(c, make([]byte, 5), 1, 4), rcce.SendTag(c, []int32{9}, 1, 4))
	}
	buf := make([]int32, 2)
	got, err := rcce.RecvTag(c, buf, 0, 4)
	wantKind(err, rcce.ErrLength)
	wantText(err, "RecvTag: ", "12 bytes with tag 4 but the buffer holds 8 (3 elements against 2)", "tag_test.go:")
	equal("length", got.Bytes, 12)
	_, _, err = rcce.RecvNew[int32](c, 0, 4)
	wantText(err, "no whole number of int32")
	get(rcce.RecvTag(c, buf, 0, 4))
	equal("the next message", buf[0], 9)
	return nil
}

func TestATooLongMessageLeavesThePairUsable(t *testing.T) { onBothClocks(t, 2, tooLong) }

func TestTheCheckerKnowsTags(t *testing.T) {
	for want, program := range map[string]app{
		"length-mismatch.*sends 12 bytes with tag 4 to UE 1.*receives at most 8 bytes": tooLong,
		"message-leak.*a send of 0 bytes to UE 1 with tag 3": func(ue *rcce.UE) error {
			if ue.Rank() == 0 {
				get(rcce.IsendTag(ue.World(), []int{}, 1, 3))
			}
			return nil
		},
		"buffer-changed.*with any tag": func(ue *rcce.UE) error {
			buf := []int{0}
			if ue.Rank() == 0 {
				must(ue.World().Barrier())
				return rcce.SendTag(ue.World(), buf, 1, 3)
			}
			r := get(rcce.IrecvTag(ue.World(), buf, 0, rcce.AnyTag))
			buf[0] = 5
			must(ue.World().Barrier())
			return r.Wait()
		},
	} {
		err := try(rcce.Config{UEs: 2, Check: true}, program)
		if !errors.Is(err, rcce.ErrFinding) || !regexp.MustCompile("(?s)"+want).MatchString(err.Error()) {
			t.Errorf("want %s, got %v", want, err)
		}
	}
}

func TestAWaitForATagNamesWhatIsOffered(t *testing.T) {
	for want, twin := range map[string]bool{
		"waits for UE 0 to send tag 5 (tag 6 is offered)":                          false,
		"waits for UE 0 to send tag 5 (tag 6 is offered, on another communicator)": true,
	} {
		for _, sim := range []bool{false, true} {
			err := try(rcce.Config{UEs: 2, Sim: sim}, func(ue *rcce.UE) error {
				c := get(ue.World().Split(0, 0))
				if ue.Rank() == 0 {
					return rcce.SendTag(c, []int{1}, 1, 6)
				}
				if twin {
					c = ue.World()
				}
				return fails(rcce.RecvTag(c, []int{0}, 0, 5))
			})
			if !errors.Is(err, rcce.ErrDeadlock) || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "waits for UE 1 to receive tag 6") {
				t.Errorf("want %q, got %v", want, err)
			}
		}
	}
}

func TestTaggedRequestsCancelAndRestart(t *testing.T) {
	onBothClocks(t, 2, func(ue *rcce.UE) error {
		c, other, in := ue.World(), 1-ue.Rank(), []int{0}
		for _, r := range []func() (*rcce.Request, error){
			func() (*rcce.Request, error) { return rcce.IsendTag(c, []int{-1}, other, 1) },
			func() (*rcce.Request, error) { return rcce.IrecvTag(c, in, rcce.AnySource, 1) },
		} {
			r := get(r())
			equal("Cancel", r.Cancel(), true)
			wantKind(r.Wait(), rcce.ErrCancelled)
			must(c.Barrier())
		}
		r := get(rcce.IrecvTag(c, in, rcce.AnySource, rcce.AnyTag))
		for tag := range 3 {
			must(rcce.SendTag(c, []int{10 + tag}, other, tag))
			must(r.Wait())
			same("source, tag, length and body", []int{r.Peer(), r.Envelope().Tag, r.Len(), in[0]}, []int{other, tag, 8, 10 + tag})
			must(r.Restart())
		}
		r.Cancel()
		return nil
	})
}

// The answer to an envelope needs a lane, so a plain send must not take them all.
func TestAPlainSendLeavesRoomForATaggedReceive(t *testing.T) {
	onBothClocks(t, 2, func(ue *rcce.UE) error {
		if ue.Rank() == 0 {
			r := get(rcce.IrecvTag(ue.World(), []int{0}, 1, 0))
			return errors.Join(rcce.Send(ue, []int{1}, 1), r.Wait())
		}
		ue.Compute(1e6)
		return errors.Join(rcce.SendTag(ue.World(), []int{2}, 0, 0), rcce.Recv(ue, []int{0}, 0))
	})
}

func TestBadTagsAreRefused(t *testing.T) {
	run(t, rcce.Config{UEs: 1}, func(ue *rcce.UE) error {
		c := ue.World()
		wantKind(rcce.SendTag(c, []int{}, 0, -1), rcce.ErrArgument)
		wantKind(rcce.SendTag(c, []int{}, rcce.AnySource, 0), rcce.ErrArgument)
		wantKind(rcce.SendTag(c, []int{}, 0, 0), rcce.ErrRank)
		wantKind(fails(rcce.RecvTag(c, []int{}, -1, 0)), rcce.ErrRank)
		wantKind(fails(rcce.IrecvTag(c, []string{}, 0, 0)), rcce.ErrType)
		wantKind(fails(c.Probe(0, 1<<31)), rcce.ErrArgument)
		wantKind(rcce.SendTag(nil, []int{}, 0, 0), rcce.ErrCommUndefined)
		return nil
	})
}
