package sched

import (
	"math/rand/v2"

	"github.com/gorcce/gorcce/internal/hw/region"
	"github.com/gorcce/gorcce/internal/hw/timing"
)

// shuffler orders the UEs by a seed, in place of their clocks. The method is
// probabilistic concurrency testing (Burckhardt and others, ASPLOS 2010): each UE
// has a random priority, the highest that can run does, and at a few random steps
// the running UE drops below the rest. So one UE can be held back for as long as
// the others can go on, which a coin tossed at every step almost never does.
//
// The paper needs to know the run's length, to spread those steps over it. Here
// each step is one with a probability of 2^-k, and the seed picks k.
//
// The agenda holds places in line instead of times: the lowest goes first.
type shuffler struct {
	*draw
	places []place
	alarms agenda // the deadlines of blocked UEs
}

type draw struct {
	random rand.PCG
	rarity uint64      // a step changes priorities if a random number has none of these bits
	back   timing.Time // no place is behind this but by less than spread
}

type place struct {
	own   timing.Time // its priority
	steps uint32      // since it was last demoted
	idle  uint32      // steps since it last wrote or was written to
}

const (
	scales = 16 // k runs from 1 to this
	// A demoted UE lands anywhere among the last few that were demoted.
	stride, spread = 1 << 16, 4 << 16
	// Strict priorities would let a polling loop starve the UE that it waits for.
	// A UE that only looks goes to the back until it is written to, and one that
	// writes as it polls, as with a lock, is demoted in the end.
	patience, quantum = 32, 1 << 10
)

func newShuffler(r *region.Region, ues int, seed uint64, fresh bool) *shuffler {
	s := &shuffler{draw: &region.Carve[draw](r, 1)[0], places: region.Carve[place](r, ues), alarms: newAgenda(r, ues, fresh)}
	if fresh {
		s.random.Seed(seed, seed)
		s.rarity = 2<<(s.random.Uint64()%scales) - 1
		for rank := range s.places {
			s.places[rank].own = s.scatter()
		}
		s.back = spread
	}
	return s
}

func (s *shuffler) scatter() timing.Time { return s.back + timing.Time(s.random.Uint64()%spread) }

// step counts a scheduling point of the running UE, and returns its place in line.
func (s *shuffler) step(rank int) timing.Time {
	p := &s.places[rank]
	p.steps++
	if s.random.Uint64()&s.rarity == 0 || p.steps > quantum {
		p.own, p.steps = s.scatter(), 0
		s.back += stride
	}
	if p.idle = min(p.idle+1, patience); p.idle == patience {
		s.back += stride
		return s.back + spread
	}
	return p.own
}

// shuffle is Sync under a seed.
func (u *Unit) shuffle() {
	s := u.sim
	for s.shuffler.alarms.first().due <= u.slot.clock {
		s.restore(s.shuffler.alarms.first().rank)
	}
	if place := s.shuffler.step(u.rank); s.agenda.first().due < place {
		u.handOver(place)
	}
}

// rouseShuffled is rouse under a seed.
func (s *simulator) rouseShuffled(rank int) {
	if writer := s.board.Holder(); writer >= 0 {
		s.shuffler.places[writer].idle = 0
	}
	s.shuffler.places[rank].idle = 0
	if s.seats[rank].blocked || s.agenda.due(rank) != timing.Never {
		s.restore(rank)
	}
}

// restore puts a UE in line by its own priority.
func (s *simulator) restore(rank int) {
	s.shuffler.alarms.set(rank, timing.Never)
	s.agenda.set(rank, s.shuffler.places[rank].own)
}

// setAlarm takes the deadline of a UE that blocks, and returns its place: none.
func (s *shuffler) setAlarm(rank int, deadline timing.Time) timing.Time {
	s.alarms.set(rank, deadline)
	return timing.Never
}
