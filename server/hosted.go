package server

import (
	"log/slog"
	"time"

	"github.com/sametick/sametick/internal/match"
	"github.com/sametick/sametick/internal/seats"
	"github.com/sametick/sametick/room"
)

// reviewPeriod is how often a room is checked for being empty.
const reviewPeriod = time.Second

type seat = seats.Seat[*hosted]

// hosted is a room on a loop. After it is placed, only that loop uses its match.
type hosted struct {
	server *Server
	game   *offer
	key    string
	header room.Header
	log    *slog.Logger
	match  *match.Match[*seat]
	loop   *loop
	phase  *phase

	tickedFor  time.Duration // the last of its phase's times
	reviewAt   time.Duration
	unlisted   bool
	badPackets int
	aside      aside
}

// Now is the loop's.
func (r *hosted) Now() time.Duration { return r.loop.now }

// Left frees a seat for the next player.
func (r *hosted) Left(s *seat) {
	r.server.mu.Lock()
	defer r.server.mu.Unlock()
	r.server.seats.Vacate(s)
}

// Released forgets a seat.
func (r *hosted) Released(s *seat, why *seats.Refusal) {
	r.log.Debug("player left", "name", s.Name, "reason", why.Code)
	r.server.mu.Lock()
	defer r.server.mu.Unlock()
	r.server.seats.Release(r.server.clock(), s, why)
}

// finish sends and logs what a step gave.
func (r *hosted) finish() {
	out := r.match.Finish(r.loop.now)
	if out == nil {
		return
	}
	for _, line := range out.Logs {
		r.log.Info("game log", "tick", out.Tick, "text", line)
	}
	for _, f := range out.Faults {
		r.log.Error("fault", "tick", f.Tick, "hook", f.Hook, "player", f.Player, "source", f.Source, "error", f.Message)
	}
	if out.Faulted {
		r.log.Error("the room is closing, because its game keeps failing")
	}
}

// review closes a room that is empty, and unlists one that has ended.
func (r *hosted) review() {
	ended := r.match.Ending() != nil
	if r.loop.now < r.reviewAt && (!ended || r.unlisted) {
		return
	}
	s := r.server
	r.reviewAt = r.loop.now + reviewPeriod
	s.badPackets.Add(uint64(r.match.BadPackets() - r.badPackets))
	r.badPackets = r.match.BadPackets()
	s.mu.Lock()
	defer s.mu.Unlock()
	if ended || s.seats.Taken(s.clock(), r) == 0 {
		s.unlist(r)
		r.match.Close()
	}
}

// retire lets go of a room that has left its loop.
func (r *hosted) retire() {
	s := r.server
	r.match.Abort(string(room.Closing), "the server is shutting down")
	r.match.Disconnect(r.loop.now)
	r.log.Info("room closed")
	s.mu.Lock()
	defer s.mu.Unlock()
	s.unlist(r)
	s.unplace(r)
	s.seats.ReleaseRoom(s.clock(), r, r.match.Ending())
	s.count--
	s.living.Done()
}
