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

// Histogram counts durations. A later version may have other bounds.
type Histogram struct {
	Bounds []time.Duration
	// Counts has at i those over Bounds[i-1] and up to Bounds[i], and one more for all that are longer.
	Counts []uint64
	Sum    time.Duration
}

// buckets is a loop's own histogram, whose bounds double from firstBound.
type buckets struct {
	counts [bounds + 1]uint64
	sum    time.Duration
}

func (b *buckets) add(d time.Duration) {
	b.counts[min(bounds, bits.Len64(uint64(max(0, d-1)/firstBound)))]++
	b.sum += d
}

func newHistogram() Histogram {
	h := Histogram{Counts: make([]uint64, bounds+1)}
	for i := range bounds {
		h.Bounds = append(h.Bounds, firstBound<<i)
	}
	return h
}

func (h *Histogram) merge(b *buckets) {
	for i, count := range b.counts {
		h.Counts[i] += count
	}
	h.Sum += b.sum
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
	totals.Faults, totals.TickTook, totals.TickLate = s.faults.Load(), newHistogram(), newHistogram()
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
