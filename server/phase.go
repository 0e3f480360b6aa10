package server

import (
	"math"
	"math/bits"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sametick/sametick/internal/ring"
	"github.com/sametick/sametick/internal/warm"
)

const (
	// phaseSeats is how many seats share a wake-up. More would overflow a socket's
	// buffer between two reads, and make the last room's tick late.
	phaseSeats = 256
	// A phase that takes more than one part in phaseShare of its period gets no more rooms.
	phaseShare = 4
	// maxCatchUp is the most lateness that is made up for. Past it the ticks are
	// skipped, so a machine that slept wakes to no burst.
	maxCatchUp = 100 * time.Millisecond

	// seatSpans is the stretches of memory that a seat's packet reads as it arrives.
	seatSpans = 4

	latenessWindow = 10 * time.Second
)

// phase is rooms of one rate that tick in one wake-up of a loop. A wake-up costs
// more than many rooms do, so phases are only added as the load grows.
type phase struct {
	loop   *loop
	period time.Duration
	seats  int          // guarded by the server's lock
	busy   atomic.Int64 // the smoothed time that its tick takes
	work   atomic.Int64 // the same over longer, with the steps that ran off the loop

	// The loop's own:
	aside time.Duration // of such steps, since the last tick
	due   time.Duration
	rooms []*hosted
	warm  warm.Set // what its rooms read as packets arrive
}

// place gives a new room to a phase. The caller holds the lock.
func (s *Server) place(r *hosted) {
	config := r.match.Config()
	period := time.Second / time.Duration(config.TickHz)
	loads := s.loopLoads()
	// A loop that is overloaded gets no room while another is less so.
	spared := func(l *loop) bool { return loads[l.id] > max(defaultMaxLoad, slices.Min(loads)) }
	i := slices.IndexFunc(s.phases, func(p *phase) bool {
		return !spared(p.loop) && p.period == period && p.seats+config.MaxPlayers <= phaseSeats && time.Duration(p.busy.Load()) < period/phaseShare
	})
	if i < 0 {
		i, s.phases = len(s.phases), append(s.phases, s.newPhase(period, spared))
	}
	r.phase, r.loop = s.phases[i], s.phases[i].loop
	r.placed = config.MaxPlayers
	r.phase.seats += r.placed
	r.loop.post(func() { r.loop.add(r) })
}

// newPhase goes on the loop with the fewest, halfway between two of those.
func (s *Server) newPhase(period time.Duration, spared func(*loop) bool) *phase {
	counts := make([]int, len(s.loops))
	for _, p := range s.phases {
		counts[p.loop.id]++
	}
	for _, l := range s.loops {
		if spared(l) {
			counts[l.id] = math.MaxInt
		}
	}
	fewest := slices.Min(counts)
	offset := period * time.Duration(bits.Reverse8(uint8(fewest))) / 256
	p := &phase{loop: s.loops[slices.Index(counts, fewest)], period: period, due: (s.clock()/period+1)*period + offset}
	p.warm.Reserve(seatSpans * phaseSeats)
	return p
}

// unplace is the undoing of place.
func (s *Server) unplace(r *hosted) {
	if r.phase.seats -= r.placed; r.phase.seats == 0 {
		s.phases = slices.DeleteFunc(s.phases, func(p *phase) bool { return p == r.phase })
	}
}

// advance ends a tick that began at one time and ended at another.
func (p *phase) advance(began, ended time.Duration) {
	const smoothing = 16
	p.busy.Add((int64(ended-began) - p.busy.Load()) / smoothing)
	// One stall of the machine is no load.
	work := min(ended-began, 2*p.period) + p.aside
	p.work.Add((int64(work) - p.work.Load()) / (2 * smoothing))
	p.aside = 0
	p.due = nextDue(p.due, p.period, began)
}

// nextDue is the time of the tick after one that was due at one time and began at another.
func nextDue(due, period, began time.Duration) time.Duration {
	if late := began - due; late > maxCatchUp {
		due += late / period * period
	}
	return due + period
}

// lateness is how late a loop's recent ticks began.
type lateness struct {
	mu      sync.Mutex
	samples ring.Queue[lateSample]
	// Since the start:
	late, took buckets
}

type lateSample struct{ at, late time.Duration }

func (l *lateness) add(at, late, took time.Duration) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.late.add(late)
	l.took.add(took)
	for l.samples.Len() > 0 && at-l.samples.At(0).at > latenessWindow {
		l.samples.Drop(1)
	}
	l.samples.Push(lateSample{at, late})
}

func (l *lateness) appendRecent(list []time.Duration, now time.Duration) []time.Duration {
	l.mu.Lock()
	defer l.mu.Unlock()
	for i := range l.samples.Len() {
		if sample := l.samples.At(i); now-sample.at <= latenessWindow {
			list = append(list, sample.late)
		}
	}
	return list
}
