package choice

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// Schedule is how a guided run departs from the usual order, in which actors take
// their steps as they become able to, and pick the lowest outcome.
type Schedule struct {
	Order []Actor // who takes the first steps
	Rules []Rule
	Loops []Loop // where the program is known to poll
	Hasty bool   // a loop is soon taken to be endless, which will do for a guess
}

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

// Loop is the hash of a call and its line.
type Loop uint32

// String writes the rules and loops, with commas between them:
//
//	2.1@1.3   UE 2's step 1 comes after UE 1's step 3
//	0m.1=4    step 1 of UE 0's matcher picks 4
//	p1f3a     the call with this hash polls
//
// With none of them it is "0".
func (s *Schedule) String() string {
	var words []string
	for _, r := range s.Rules {
		if r.After.Nth > 0 {
			words = append(words, fmt.Sprintf("%v@%v", r.Step, r.After))
		} else {
			words = append(words, fmt.Sprintf("%v=%d", r.Step, r.Pick))
		}
	}
	for _, l := range s.Loops {
		words = append(words, fmt.Sprintf("p%x", l))
	}
	if len(words) == 0 {
		return "0"
	}
	return strings.Join(words, ",")
}

func (m Moment) String() string {
	if m.Actor.Matches() {
		return fmt.Sprintf("%dm.%d", m.Actor.Rank(), m.Nth)
	}
	return fmt.Sprintf("%d.%d", m.Actor.Rank(), m.Nth)
}

// Parse reads what String has written.
func Parse(text string) (*Schedule, error) {
	const moment = `(\d{1,5})(m?)\.([1-9]\d{0,8})`
	form := regexp.MustCompile(`^(?:` + moment + `(?:@` + moment + `|=(\d{1,9}))|p([0-9a-f]{1,8}))$`)
	s := new(Schedule)
	if text = strings.TrimSpace(text); text == "0" {
		return s, nil
	}
	for word := range strings.SplitSeq(text, ",") {
		switch m := form.FindStringSubmatch(word); {
		case m == nil:
			return nil, errors.New("it is no schedule; copy all of the one that an exhaustive search has printed, such as 2.1@1.3,0m.1=4")
		case m[8] != "":
			s.Loops = append(s.Loops, Loop(number(m[8], 16)))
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
