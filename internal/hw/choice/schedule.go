package choice

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// Schedule is how a guided run departs from the default, in which actors take
// their steps as they become able to, and pick the lowest outcome.
type Schedule struct {
	Order []Actor // who takes the first steps
	Rules []Rule
	Method
}

// Method is how a guided run treats loops and requests. It decides what the steps are.
type Method struct {
	Loops   []Loop // where the program is known to poll
	Spin    int32  // the turns that a polling loop makes before it waits; 0 is UsualSpin
	Long    Moment // the loop that waits before this step makes the most turns
	Most    int32  // turns that any loop is given; 0 is LongSpin
	Brief   bool   // a loop gets no more turns when all else has stopped, which will do for a guess
	Rewinds bool   // some steps are taken only under a guard, so even a run that Prolongs needs one

	// Ends is when a C program can learn, without asking, that a request is over.
	// Pretend has the library claim at those times that it is, to see whether the program cares.
	Ends, Pretend Ending
	Sender        int32 // whom a wildcard pretends to have got

	Shows    Contents
	Received []Received // as far as Shows needs to know

	Maps MapOrder // of a Go program with probes

	// Contested is the links on which a cancel races with a transfer. There each message waits for a Match.
	Contested []Link

	Buffering Buffering
	Native    bool // collectives take the algorithms of a run on the host's clock
}

// Link is the way from one UE to another.
type Link struct{ From, To int32 }

// Pretends reports whether the run is one that cannot really happen.
func (m *Method) Pretends() bool {
	return m.Pretend != WhenAsked || m.Shows != Real || m.Maps != MapOrder{}
}

// MapOrder is how a run departs from the sorted order of keys.
type MapOrder struct {
	Reversed MapRanges
	Start    int // every range starts so many keys further on, and goes round
}

// MapStarts is how many keys a search lets come first. In a larger map they are evenly spread.
const MapStarts = 16

// MapRanges is some of a program's ranges over maps: those whose RangeBits have one in common with it.
type MapRanges int

// AllRanges is the bit that every range has.
const AllRanges MapRanges = 1

// RangeBits returns the bits of a UE's nth range. Those of different UEs differ, and so do any four in a row.
func RangeBits(rank, nth int) MapRanges { return MapRanges(rank<<3|nth%4<<1) | AllRanges }

// Contents is what a program finds in the buffer of an open receive.
type Contents uint8

// The contents.
const (
	Real     Contents = iota
	Nonsense          // other random bytes after each call
	OldData           // what it held before
	NewData           // the message, even if that has not been sent yet
	EvenNew           // the same for every other receive of a UE, and old data for the rest
	OddNew            // the other way round
	HalfNew           // the first half of the message
)

// Received is what a UE's request has got in an earlier run.
type Received struct {
	Rank    int32
	Request int64
	Length  int64  // if the receive takes any
	Data    []byte // or the start of it
}

// Buffering is what a guided run makes of MPI's standard sends and collectives, which may or may not wait for the other ranks.
type Buffering uint8

// The ways.
const (
	Unannounced Buffering = iota // as Buffered, until the program turns out to use MPI
	Buffered                     // a call waits only for the data that it needs, and the checker tells whether it could have been stuck
	Unbuffered                   // a send waits for its receive, and a collective for all members
)

// The turns that a polling loop makes to show that it does not give up.
const (
	UsualSpin = 256
	LongSpin  = 1 << 17
)

// MostRacingTurns is how far a loop is unrolled if each turn is a class of its own.
const MostRacingTurns = 2000

// MostTurns returns Most, with its default.
func (m *Method) MostTurns() int32 { return cmp.Or(m.Most, LongSpin) }

// Prolongs reports whether s only repeats an earlier run with longer spins, which need not be watched again.
func (s *Schedule) Prolongs() bool { return len(s.Order) > 0 && (s.Long.Nth > 0 || s.Spin > UsualSpin) }

// Ending is when a request is seen to end.
type Ending uint8

// The endings. Each includes those before it.
const (
	WhenAsked  Ending = iota
	WhenOpened        // by the result of the call that opens it
	InAnyCall         // by the fields of its struct
)

// Moment is an actor's nth step, counted from 1.
type Moment struct {
	Actor Actor
	Nth   int32
}

// Rule holds a step back until another has been taken. If it names none, it holds the
// step back until it can pick Pick.
type Rule struct {
	Step, After Moment
	Pick        int32
}

// Loop is a call that may be polling.
type Loop struct {
	Site     LoopSite
	Unrolled int32 // so many of its turns are ordinary steps, since it has been seen to give up after them
}

// LoopSite is the hash of a call and its line. It is never 0.
type LoopSite uint32

// String writes the rules and the method, with commas between them:
//
//	2.1@1.3   UE 2's step 1 comes after UE 1's step 3
//	0m.1=4    step 1 of UE 0's matcher picks 4
//	p1f3a:66  the call with this hash polls, and is unrolled 66 times
//	s3 l2.1   Spin and Long
//	c1.0      the link from UE 1 to UE 0 is contested
//	e1 x2.0   Ends; Pretend and Sender
//	b u       Buffered, or Unbuffered
//	n         Native
//
// With none of them it is "0".
func (s *Schedule) String() string {
	var words []string
	add := func(wanted bool, format string, args ...any) {
		if wanted {
			words = append(words, fmt.Sprintf(format, args...))
		}
	}
	for _, r := range s.Rules {
		add(r.After.Nth > 0, "%v@%v", r.Step, r.After)
		add(r.After.Nth == 0, "%v=%d", r.Step, r.Pick)
	}
	for _, l := range s.Loops {
		add(l.Unrolled == 0, "p%x", l.Site)
		add(l.Unrolled > 0, "p%x:%d", l.Site, l.Unrolled)
	}
	for _, l := range s.Contested {
		add(true, "c%d.%d", l.From, l.To)
	}
	add(s.Spin > 0, "s%d", s.Spin)
	add(s.Long.Nth > 0, "l%v", s.Long)
	add(s.Ends > 0, "e%d", s.Ends)
	add(s.Pretend > 0, "x%d.%d", s.Pretend, s.Sender)
	add(s.Buffering == Buffered, "b")
	add(s.Buffering == Unbuffered, "u")
	add(s.Native, "n")
	add(len(words) == 0, "0")
	return strings.Join(words, ",")
}

func (m Moment) String() string {
	if m.Actor.Matches() {
		return fmt.Sprintf("%dm.%d", m.Actor.Rank(), m.Nth)
	}
	return fmt.Sprintf("%d.%d", m.Actor.Rank(), m.Nth)
}

// Parse reads what String has written of a run that can really happen, and so does not Pretend.
func Parse(text string) (*Schedule, error) {
	const moment, count = `(\d{1,5})(m?)\.([1-9]\d{0,8})`, `(\d{1,9})`
	form := regexp.MustCompile(`^(?:` + moment + `(?:@` + moment + `|=` + count + `)|p([0-9a-f]{1,8})(?::` + count + `)?|s` + count + `|l` + moment + `|e([12])|c(\d{1,5})\.(\d{1,5})|b|u|n)$`)
	s := new(Schedule)
	if text = strings.TrimSpace(text); text == "0" {
		return s, nil
	}
	for word := range strings.SplitSeq(text, ",") {
		m := form.FindStringSubmatch(word)
		if m == nil {
			return nil, errors.New("it is no schedule; copy all of the one that an exhaustive search has printed, such as 2.1@1.3,0m.1=4")
		}
		switch word[0] {
		case 'p':
			s.Loops = append(s.Loops, Loop{LoopSite(number(m[8], 16)), int32(number(m[9], 10))})
		case 's':
			s.Spin = int32(number(m[10], 10))
		case 'l':
			s.Long = parseMoment(m[11:])
		case 'e':
			s.Ends = Ending(number(m[14], 10))
		case 'c':
			s.Contested = append(s.Contested, Link{int32(number(m[15], 10)), int32(number(m[16], 10))})
		case 'b':
			s.Buffering = Buffered
		case 'n':
			s.Native = true
		case 'u':
			s.Buffering = Unbuffered
		default:
			s.Rules = append(s.Rules, Rule{Step: parseMoment(m[1:]), After: parseMoment(m[4:]), Pick: int32(number(m[7], 10))})
		}
	}
	return s, nil
}

func parseMoment(m []string) Moment {
	return Moment{Program(int(number(m[0], 10))) + Actor(len(m[1])), int32(number(m[2], 10))}
}

// number reads digits that have been checked. None are 0.
func number(digits string, base int) int64 {
	n, _ := strconv.ParseInt(digits, base, 64)
	return n
}

// Check refuses a schedule for more UEs than the run has.
func (s *Schedule) Check(ues int) error {
	for _, r := range s.Rules {
		if rank := max(r.Step.Actor, r.After.Actor).Rank(); rank >= ues {
			return fmt.Errorf("the schedule names UE %d, and the run has %d UEs: give it as many as the search had", rank, ues)
		}
	}
	return nil
}
