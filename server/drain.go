package server

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/sametick/sametick/internal/directory"
	"github.com/sametick/sametick/internal/seats"
)

const (
	defaultMaxLoad = 0.75
	drainPeriod    = 50 * time.Millisecond
	shuttingDown   = "the server is shutting down"
)

// Drain takes no new rooms or lobbies from now on, and returns when the last has
// ended, or with the context's error. Close then ends those that are left.
//
// Meanwhile they are not listed or matchmade. Seats resume, and codes and keys still lead to them.
func (s *Server) Drain(ctx context.Context) error {
	s.mu.Lock()
	s.draining = true
	s.mu.Unlock()
	ticker := time.NewTicker(drainPeriod)
	defer ticker.Stop()
	for {
		if s.space().Rooms == 0 {
			return nil
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-ticker.C:
		}
	}
}

// space counts the rooms and lobbies, and says whether another may open.
func (s *Server) space() directory.Load {
	s.mu.Lock()
	defer s.mu.Unlock()
	return directory.Load{Rooms: s.count, Open: s.noSpace() == nil, Hung: s.hung.Load() > 0}
}

// noSpace says why no room or lobby may open, or is nil. The caller holds the lock.
func (s *Server) noSpace() *seats.Refusal {
	switch {
	case s.closing || s.draining:
		return seats.Refuse(seats.CodeUnavailable, shuttingDown)
	case s.count >= s.maxRooms:
		return seats.Refuse(seats.CodeUnavailable, "the server has no space for another room or lobby; try again later")
	case s.load() > s.maxLoad:
		return seats.Refuse(seats.CodeUnavailable, "the server is too busy for another room or lobby; try again later")
	}
	return nil
}

// load is the share of the loops' time that rooms and lobbies have lately taken, up to 1. The caller holds the lock.
func (s *Server) load() (share float64) {
	for _, own := range s.loopLoads() {
		share += own
	}
	return min(1, share/float64(len(s.loops)))
}

func (s *Server) loopLoads() []float64 {
	loads := make([]float64, len(s.loops))
	for i, l := range s.loops {
		loads[i] = l.lobbyLoad.share()
	}
	for _, p := range s.phases {
		loads[p.loop.id] += float64(p.work.Load()) / float64(p.period)
	}
	return loads
}

const (
	lobbyWindow = 500 * time.Millisecond
	// maxLobbyTurn is the most that one turn counts for, since one stall of the machine is no load.
	maxLobbyTurn = 8 * lobbyPeriod
)

// lobbyLoad is the time that a loop with lobbies works outside its phases' ticks, which count for themselves.
type lobbyLoad struct {
	last atomic.Int64 // of the last whole window

	// The loop's own:
	since, work time.Duration
}

func (m *lobbyLoad) add(began, ended time.Duration) {
	if m.since == 0 {
		m.since = began
	}
	if m.work += min(ended-began, maxLobbyTurn); ended-m.since >= lobbyWindow {
		m.last.Store(int64(m.work * lobbyWindow / (ended - m.since)))
		m.since, m.work = ended, 0
	}
}

func (m *lobbyLoad) reset() {
	if m.since != 0 {
		m.since, m.work = 0, 0
		m.last.Store(0)
	}
}

func (m *lobbyLoad) share() float64 { return float64(m.last.Load()) / float64(lobbyWindow) }
