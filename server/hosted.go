package server

import (
	"bytes"
	"context"
	"log/slog"
	"reflect"
	"strconv"
	"time"

	"github.com/sametick/sametick/internal/directory"
	"github.com/sametick/sametick/internal/match"
	"github.com/sametick/sametick/internal/netcode"
	"github.com/sametick/sametick/internal/seats"
	"github.com/sametick/sametick/internal/transport"
	"github.com/sametick/sametick/room"
)

// reviewPeriod is how often a room is checked for being empty.
const reviewPeriod = time.Second

type seat = seats.Seat[*hosted]

// hosted is a room on a loop. After it is placed, only that loop uses its match.
type hosted struct {
	server *Server
	game   *offer
	key    roomKey
	header room.Header
	log    *slog.Logger
	match  *match.Match[*seat]
	loop   *loop
	phase  *phase
	placed int // seats that it counts for there
	// listing is written by the loop under the server's lock, which others read it under.
	listing listing
	private bool
	// The server's lock guards these:
	parties    map[string]*party
	superseded []*seat // that the loop has yet to dismiss

	tickedFor  time.Duration // the last of its phase's times
	timing     timing
	reviewAt   time.Duration
	renewed    int // the players that the directory was last told of
	unlisted   bool
	badPackets int
	aside      aside
	recorder   *recorder // nil unless the server records
	counted    transport.Traffic
}

// listing is what the join step knows of a room.
type listing struct {
	seats.Terms
	Metadata room.Data
	decoded  map[string]any // nil unless the metadata is an object
}

func listingOf(m *match.Match[*seat]) listing {
	l := listing{Terms: m.Terms(), Metadata: m.Metadata()}
	_ = l.Metadata.Decode(&l.decoded) // other metadata matches no filter
	return l
}

func (l *listing) matches(filter map[string]any) bool {
	for key, wanted := range filter {
		if !reflect.DeepEqual(l.decoded[key], wanted) {
			return false
		}
	}
	return true
}

// Now is the loop's.
func (r *hosted) Now() time.Duration { return r.loop.now }

// Left frees a seat for the next player.
func (r *hosted) Left(s *seat, id, code string, counts netcode.Diagnostics) {
	level := slog.LevelDebug
	if counts.InputsShed+counts.InputsRefused+counts.CommandsShed+counts.CommandsRefused > 0 {
		level = slog.LevelInfo
	}
	r.log.Log(context.Background(), level, "player left", "player", id, "name", s.Join.Name, "reason", code,
		"inputs", counts.InputsApplied, "inputsShed", counts.InputsShed, "inputsRefused", counts.InputsRefused,
		"commands", counts.CommandsRun, "commandsShed", counts.CommandsShed, "commandsRefused", counts.CommandsRefused)
	r.server.mu.Lock()
	defer r.server.mu.Unlock()
	r.server.seats.Vacate(s)
}

// Released forgets a seat.
func (r *hosted) Released(s *seat, why *seats.Refusal) {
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
	s := r.server
	if r.match.Terms() != r.listing.Terms || !bytes.Equal(r.match.Metadata(), r.listing.Metadata) {
		next := listingOf(r.match)
		s.mu.Lock()
		r.listing = next
		s.mu.Unlock()
	}
	for _, report := range out.Reports {
		s.courier.send(Report{r.header.ID + "-" + strconv.Itoa(report.Number), r.game.Name, r.header.ID, out.Tick, report.Name, report.Data})
	}
	if s.hashEvery > 0 && out.Tick%s.hashEvery == 0 {
		if hash, err := r.match.Room().Hash(); err != nil {
			r.log.Error("the state has no hash", "tick", out.Tick, "error", err)
		} else {
			r.log.Info("state hash", "tick", out.Tick, "hash", hash)
		}
	}
	for _, line := range out.Logs {
		r.log.Info("game log", "tick", out.Tick, "text", line)
	}
	for _, f := range out.Faults {
		s.faults.Add(1)
		r.log.Error("fault", "tick", f.Tick, "hook", f.Hook, "player", f.Player, "source", f.Source, "error", f.Message)
	}
	for _, m := range r.match.TakeMismatches() {
		r.log.Warn("a client's game left the server's, and was put right", "player", m.Player, "tick", m.Tick,
			"behavior", m.Behavior, "entity", m.Entity, "field", m.Field, "detail", m.Detail)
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
	s.countTraffic(r.sync(), r.match.Traffic(), &r.counted)
	r.endParties(func(p *party) bool { return p.until <= r.loop.now })
	players := s.seats.Taken(s.clock(), r)
	if players != r.renewed { // a look-up in the directory allocates
		r.renewed = players
		s.directory.Renew(directory.Room, r.header.ID, players)
	}
	if ended || players == 0 {
		s.unlist(r)
		r.match.Close()
	}
}

// retire lets go of a room that has left its loop.
func (r *hosted) retire() {
	s := r.server
	r.match.Abort(string(room.Closing), shuttingDown)
	r.match.Disconnect(r.loop.now)
	if !r.aside.running { // a game that is still in its step is left to the collector
		r.match.Room().Release()
	}
	r.recorder.end()
	r.log.Info("room closed")
	s.mu.Lock()
	defer s.mu.Unlock()
	s.unlist(r)
	s.unplace(r)
	s.countTraffic(r.sync(), r.match.Traffic(), &r.counted)
	s.seats.ReleaseRoom(s.clock(), r, r.match.Ending())
	s.count--
	s.living.Done()
}
