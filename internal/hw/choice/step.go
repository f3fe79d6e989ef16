// Package choice lets a schedule decide everything that a program can observe.
//
// A guided run is a run on the virtual clock in which each UE stops before every
// Step: an access whose outcome could depend on who comes first. The library's own
// protocols come out the same in any order, so they run on until they can go no
// further. Then the Guide lets one step happen, and writes it in the trail.
//
// Package search reads trails, and works out which other schedules are worth a run.
package choice

import "github.com/gorcce/gorcce/internal/hw/event"

// Actor is who takes steps. Each UE has two: its program, and its matcher, which
// gives messages to its open wildcard receives while the program does other things.
type Actor int32

// Program returns the actor that is a UE's program.
func Program(rank int) Actor { return Actor(2 * rank) }

// Matcher returns the actor that matches a UE's wildcard receives.
func Matcher(rank int) Actor { return Actor(2*rank + 1) }

// Rank returns the UE that an actor belongs to.
func (a Actor) Rank() int { return int(a / 2) }

// Matches reports whether an actor is a matcher.
func (a Actor) Matches() bool { return a%2 == 1 }

// Kind says what a step does.
type Kind uint8

// The steps.
const (
	Read    Kind = iota + 1 // reads its span
	Write                   // writes it, and may read it first
	Await                   // reads it, once its value is as wanted
	Lowest                  // reads the words in Range as far as the first that is not 0; may wait for one
	Add                     // adds Delta to a word, and does not look at it
	Lock                    // takes a lock, once it is free
	Unlock                  // frees it
	Send                    // opens a send
	Receive                 // opens a receive
	Cancel                  // withdraws a request, unless it has its partner, or Pick is Staged
	Abandon                 // ends a UE that has a request open
	Arrive                  // opens the request of a collective, which is number Tag on its Stream

	// These pick one of several outcomes.
	Match   // gives a Guided receive its message: Pick is the sender, plus UEs for each older one that is open
	Probe   // waits for a message: Pick is its sender, or the number of UEs if it has been taken away
	WaitAny // waits for a request: Pick is its index
	Test    // reads what could end a request, or what a probe could find: Pick is NotYet or 0
)

// The notes. They stand in the trail among the steps, and say what else orders those.
const (
	Give           Kind = iota + 32 // the library signals at Span.At; if that is a word, with the value Old
	Take                            // the library has seen that signal
	Finish                          // the program has learnt that Request is over
	Candidate                       // Request is number Pick among those of the WaitAny that follows
	Reserve                         // the UE has reserved the span
	Polls                           // the call Loop has turned out to poll
	Spins                           // the loop at Loop has made its turns without a change, and waits
	GivesUp                         // it has ended instead, after Pick turns
	Exposes                         // the UE's last step has opened a request whose end the program could see without asking; Peer is Any for a wildcard
	Uncovered                       // the search cannot try all that the line Site may do: Call is the reason and the remedy
	LooseRead                       // the UE has read the span, and that was no step: Site and Call are those of Uncovered, should it race
	LooseWrite                      // the same for a write. Either goes on until Returns, if it has a Request
	Returns                         // the library has given back the buffer of Request
	Guards                          // the UE's shared memory is guarded from now on: Site and Call are those of Uncovered, should it never say Unguards
	Unguards                        // the UE ends, and has noted all its loose accesses
	Rewinds                         // the guard has shown that an access came later than its step
	OpensPart                       // the collective Request has opened a message to or from Peer
	EndsPart                        // the latest such message is over
	EndsCollective                  // and so is the collective
	OtherAlgorithm                  // a collective would have run in another way on the host's clock
	Lends                           // the UE's next step opens a request that has a buffer; for a receive, Pick others are open, and Delta is its size
	Alters                          // the program has written to such a buffer
	Extends                         // Request is a receive of any length, and has got Delta bytes
	Delivers                        // Request has received Delta more bytes, which are the low ones of Old
	Reuses                          // the program has changed the buffer of Request, a send that it has freed at Site
	Ranges                          // the program goes through a map of several keys, which Go may give it in any order; Delta is the RangeBits, and Pick the keys
	MayBuffer                       // the program uses MPI, which leaves open whether a call waits for the other ranks
)

// NotYet is the Pick of a Test that finds nothing, although the other end has been opened.
const NotYet = 1

// Staged is the Pick of a Cancel that fails without a partner. The send has been copied
// into the MPB for a receive, which has then been cancelled, or has got another message.
const Staged = 1

// IsStep reports whether k is the kind of a step, and not of a note.
func (k Kind) IsStep() bool { return k < Give }

// Picks reports whether a step of this kind has several outcomes.
func (k Kind) Picks() bool { return k == Cancel || k >= Match && k <= Test }

// Writes reports whether a step of this kind may change its span.
func (k Kind) Writes() bool { return k == Write || k >= Add && k <= Match }

// Commutes reports whether steps of two kinds give the same in either order, even on one span.
func (k Kind) Commutes(other Kind) bool {
	return !k.Writes() && !other.Writes() || k == Add && other == Add
}

// Want is what an Await waits for. A Lowest waits if it wants NonZero.
type Want uint8

// The conditions.
const (
	Zero Want = iota
	NonZero
	NonPositive
)

// Met reports whether a value ends the wait.
func (w Want) Met(value int64) bool {
	return [...]bool{Zero: value == 0, NonZero: value != 0, NonPositive: value <= 0}[w]
}

// Any is the wildcard among ranks, tags and picks.
const Any = -1

// Envelope says which message a send is, or which ones a receive takes.
type Envelope struct {
	Stream    uint64 // messages on different streams never meet
	Peer, Tag int32
}

// Step is one entry of the trail.
type Step struct {
	Span
	Range int64 // for Lowest: how far from At it would look
	Old   int64 // what the flag, lock or word held, if Valued
	Delta int64 // for Add
	Envelope
	Request int64 // the UE's number for it
	Time    int64 // picoseconds on the UE's clock when it was taken

	Actor      Actor
	Settles    int32 // for Spins: its turns have changed some variable, up to this one
	Pick       int32
	Round      int32      // the program has made this call on this line so often, if the run is recorded
	Call, Site event.Text // if the run is recorded

	Kind    Kind
	Want    Want
	Valued  bool
	Sets    bool // it leaves a word other than 0
	Changes bool // it is no mere look
	Eager   bool // it is a Send, or a part, that is over without a receive
	Sends   bool // it is a part that goes to Peer
	Guided  bool // it is a Receive that needs a Match: a wildcard, or one on a contested link
	InOrder bool // the oldest receive that fits takes the message; otherwise one that names its source goes first. A WaitAny takes the request that ended first

	Expires bool // it is the last look of a wait with a timeout, and finds nothing

	// See reads.go.
	Loop    LoopSite // the call, if it is known to poll
	Fresh   bool     // it starts a read set
	Again   bool     // it starts another turn of a polling loop, once something has changed
	Due     bool     // or at once, since a Test of the last turn has said NotYet
	Counts  bool     // for Spins: they have gone on doing so
	Traces  bool     // for Spins: the first turn has changed some variable, so the program may remember it; for Exposes: it may keep the result
	Wide    bool     // it copies more than a line of an MPB or a word of off-chip memory, which is not atomic
	Retests bool     // it is a Test that an earlier turn has made too, so it cannot say NotYet
}

// Choose reports whether the Pick that the schedule wants is among the possible ones
// of n. If it wants Any, Choose sets Pick to the lowest.
func (s *Step) Choose(n int, possible func(pick int) bool) bool {
	if s.Pick != Any {
		return int(s.Pick) < n && possible(int(s.Pick))
	}
	for pick := range n {
		if possible(pick) {
			s.Pick = int32(pick)
			return true
		}
	}
	return false
}
