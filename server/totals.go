package server

import (
	"maps"
	"math/bits"
	"time"

	"github.com/sametick/sametick/internal/seats"
	"github.com/sametick/sametick/internal/transport"
)

const (
	// syncRelay stands beside a room's two models.
	syncRelay = "relay"

	firstBound = 125 * time.Microsecond
	bounds     = 12
)

// Totals count from a server's start. Rooms add their traffic once a second, and when they are described.
type Totals struct {
	// Traffic is by sync model: authority, rollback or relay.
	Traffic map[string]Traffic
	// Answers counts requests for a seat by the code of the refusal, with "" for those granted.
	Answers       map[string]uint64
	Faults, Kicks uint64
	// TickTook is the time of each wake-up that ticked, for all of its rooms. TickLate is how late it began.
	TickTook, TickLate Histogram
}

// Traffic counts packets, and their bytes without those of the transport.
type Traffic struct{ PacketsIn, BytesIn, PacketsOut, BytesOut uint64 }

// Histogram counts durations.
type Histogram struct {
	// Counts has at i those over Bound(i-1) and up to Bound(i). The last has all that are longer.
	Counts [bounds + 1]uint64
	Sum    time.Duration
}

// Bound doubles from 125 µs.
func (*Histogram) Bound(i int) time.Duration { return firstBound << i }

func (h *Histogram) add(d time.Duration) {
	h.Counts[min(bounds, bits.Len64(uint64(max(0, d-1)/firstBound)))]++
	h.Sum += d
}

func (h *Histogram) merge(other *Histogram) {
	for i, count := range other.Counts {
		h.Counts[i] += count
	}
	h.Sum += other.Sum
}

func newTotals() Totals {
	return Totals{Traffic: map[string]Traffic{"authority": {}, "rollback": {}, syncRelay: {}}, Answers: map[string]uint64{"": 0}}
}

// Totals returns the counts so far. It waits for no loop.
func (s *Server) Totals() Totals {
	s.mu.Lock()
	totals := s.totals
	totals.Traffic, totals.Answers = maps.Clone(totals.Traffic), maps.Clone(totals.Answers)
	s.mu.Unlock()
	totals.Faults = s.faults.Load()
	for _, l := range s.loops {
		l.lateness.mu.Lock()
		totals.TickTook.merge(&l.lateness.took)
		totals.TickLate.merge(&l.lateness.late)
		l.lateness.mu.Unlock()
	}
	return totals
}

// countTraffic adds what has not been counted of a room's. The caller holds the lock.
func (s *Server) countTraffic(sync string, now transport.Traffic, counted *transport.Traffic) {
	t := s.totals.Traffic[sync]
	s.totals.Traffic[sync] = Traffic{
		t.PacketsIn + now.PacketsIn - counted.PacketsIn, t.BytesIn + now.BytesIn - counted.BytesIn,
		t.PacketsOut + now.PacketsOut - counted.PacketsOut, t.BytesOut + now.BytesOut - counted.BytesOut,
	}
	*counted = now
}

func (s *Server) countNow(sync string, now transport.Traffic, counted *transport.Traffic) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.countTraffic(sync, now, counted)
}

func (s *Server) countAnswer(refusal *seats.Refusal) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if refusal == nil {
		s.totals.Answers[""]++
	} else {
		s.totals.Answers[refusal.Code]++
	}
}
