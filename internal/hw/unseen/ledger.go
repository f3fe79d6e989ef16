// Package unseen keeps count of the work that a program's probes cannot see, such as a call of
// a binary library, and decides whether the virtual time is therefore only a lower bound.
//
// The probes of either language count each such call in their UE's Ledger, with the most that
// it can have cost. Nothing here reads the host's clock, so a run's verdict repeats as its times do.
// A ledger goes into the shared Table when its UE ends, and the launcher reads a Summary from that.
package unseen

// Bound is the most cycles of the core that some work can have taken.
type Bound int64

const (
	// Unbounded is a call that may have taken any time, as one of a library that we do not know.
	Unbounded Bound = 1 << 60
	// Background is a call that starts a thread or a process, which may also work after it has returned.
	Background Bound = Unbounded + 1
	// Random is a call whose time is known, but whose result Go chooses at random. It concerns a search, and no ledger.
	Random Bound = -1
)

func (b Bound) plus(more Bound) Bound { return min(b+more, Unbounded) }

// Ledger is one UE's unseen work. One goroutine uses it at a time. The zero value is empty.
type Ledger struct {
	// FirstThread is the "file:line" of the first call that has started a thread or a process, if any.
	FirstThread string

	accounts []*Account
	byPlace  map[place]*Account

	timing       bool  // the UE's timer is running
	whole, timed Bound // of all its calls, and of those that bear on the timer
}

// place is a function as called from one "file:line".
type place struct{ function, site string }

// Account is the calls of one function from one line.
type Account struct {
	ledger *Ledger
	place
	count int64
	bound Bound
}

// Account returns the account of a function and a "file:line". Keep it: the look-up is slow.
func (l *Ledger) Account(function, site string) *Account {
	at := place{function, site}
	a := l.byPlace[at]
	if a == nil {
		if l.byPlace == nil {
			l.byPlace = map[place]*Account{}
		}
		a = &Account{ledger: l, place: at}
		l.byPlace[at], l.accounts = a, append(l.accounts, a)
	}
	return a
}

// SetTimer says whether the calls from now on are in the part that the program has marked.
func (l *Ledger) SetTimer(running bool) { l.timing = running }

// Count adds one call, which can have cost at most so much.
func (a *Account) Count(most Bound) {
	l := a.ledger
	a.count, a.bound, l.whole = a.count+1, a.bound.plus(most), l.whole.plus(most)
	if l.timing || most == Background {
		l.timed = l.timed.plus(most)
	}
	if most == Background && l.FirstThread == "" {
		l.FirstThread = a.site
	}
}
