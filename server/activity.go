package server

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"log/slog"
	"slices"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/sametick/sametick/internal/directory"
	"github.com/sametick/sametick/room"
)

const (
	// lookBatch is how many rooms the loops describe at a time, so that no tick waits long.
	lookBatch      = 64
	maxKickMessage = 256
)

// The errors of Kick and Entities, beside [ErrNoRoom].
var (
	ErrNoPlayer = errors.New("no such player")
	ErrBusy     = errors.New("the room is in a slow step; ask again")
)

// Activity is a room or a lobby as an operator sees it, at one moment.
type Activity struct {
	ID, Code, Game string
	// Sync is authority, rollback or relay.
	Sync string
	// Name is the one that a lobby's maker chose.
	Name                string
	MaxPlayers          int
	Players, Spectators []Player
	Traffic             Traffic
	// TickMean and TickWorst are of the last 128 ticks, network code included. Ticks are
	// only timed for ten seconds after each look, so at the first these are 0.
	TickMean, TickWorst, TickBudget time.Duration
}

// inspected is a room or a lobby. All but home run on its loop.
type inspected interface {
	home() (*loop, *slog.Logger)
	activity() Activity
	kick(playerID, message string) (found bool)
}

// Activities gives this server's rooms and then its lobbies, the oldest first. Like
// Activity, Entities and Kick it waits for the loops, so a game's hook must not call it.
func (s *Server) Activities() iter.Seq[Activity] {
	return func(yield func(Activity) bool) {
		for batch := range slices.Chunk(s.allInspected(), lookBatch) {
			for _, a := range s.describe(batch) {
				if a.ID != "" && !yield(a) {
					return
				}
			}
		}
	}
}

// Activity describes the room or lobby of an id or a code.
func (s *Server) Activity(name string) (Activity, error) {
	if target := s.inspectedNamed(name); target != nil {
		if a := s.describe([]inspected{target})[0]; a.ID != "" {
			return a, nil
		}
	}
	return Activity{}, fmt.Errorf("room %.64q: %w", name, ErrNoRoom)
}

func (s *Server) describe(batch []inspected) []Activity {
	activities := make([]Activity, len(batch))
	for _, l := range s.loops {
		isHome := func(target inspected) bool { home, _ := target.home(); return home == l }
		if !slices.ContainsFunc(batch, isHome) {
			continue
		}
		l.call(func() {
			for i, target := range batch {
				if isHome(target) {
					activities[i] = target.activity()
				}
			}
		})
	}
	return activities
}

func (s *Server) allInspected() (all []inspected) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, game := range s.games {
		for r := range s.roomsOf(game) {
			all = append(all, r)
		}
	}
	for _, entry := range s.directory.All(directory.Lobby) {
		all = append(all, s.foyer.open[entry.Code])
	}
	return all
}

func (s *Server) inspectedNamed(name string) inspected {
	s.mu.Lock()
	defer s.mu.Unlock()
	if r := s.roomNamed(name); r != nil {
		return r
	}
	if entry, found := s.directory.Find(directory.Lobby, name); found {
		return s.foyer.open[entry.Code]
	}
	return nil
}

// Entities copies a room's oldest entities, up to a limit and hidden ones too, and counts all of them.
// A lobby has none.
func (s *Server) Entities(name string, limit int) (entities []room.EntityState, count int, err error) {
	err = ErrNoRoom
	switch r := s.inspectedNamed(name).(type) {
	case *hostedLobby:
		err = nil
	case *hosted:
		r.loop.call(func() {
			if r.match.Ending() != nil { // it may have been released
				return
			}
			if err = ErrBusy; !r.aside.running {
				err = nil
				r.match.Room().Each(func(e *room.Entity) {
					if count++; count <= limit {
						entities = append(entities, e.State())
					}
				})
			}
		})
	}
	if err != nil {
		err = fmt.Errorf("room %.64q: %w", name, err)
	}
	return entities, count, err
}

// Kick removes a player or a spectator from the room or lobby of an id or a code. They cannot resume,
// but nothing stops them joining afresh. In a room they are shown the message, of up to 256 bytes.
func (s *Server) Kick(name, playerID, message string) error {
	if len(message) > maxKickMessage || !utf8.ValidString(message) {
		return fmt.Errorf("the message is %d bytes long; it must be UTF-8 of up to %d", len(message), maxKickMessage)
	}
	target := s.inspectedNamed(name)
	if target == nil {
		return fmt.Errorf("room %.64q: %w", name, ErrNoRoom)
	}
	l, log := target.home()
	found := false
	l.call(func() { found = target.kick(playerID, cmp.Or(message, "an operator removed you from the room")) })
	if !found {
		return fmt.Errorf("player %.64q in room %.64q: %w", playerID, name, ErrNoPlayer)
	}
	log.Info("player kicked", "player", playerID, "message", message)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.totals.Kicks++
	return nil
}

func (r *hosted) home() (*loop, *slog.Logger) { return r.loop, r.log }

func (r *hosted) sync() string { return string(cmp.Or(r.match.Config().Sync, room.Authority)) }

func (r *hosted) activity() Activity {
	r.server.countNow(r.sync(), r.match.Traffic(), &r.counted)
	a := Activity{ID: r.header.ID, Code: r.header.Code, Game: r.game.Name, Sync: r.sync(), MaxPlayers: r.listing.MaxPlayers,
		Traffic: Traffic(r.match.Traffic()), TickBudget: r.phase.period}
	a.TickMean, a.TickWorst = r.timing.look(r.loop.now)
	a.Players, a.Spectators = r.people()
	return a
}

func (r *hosted) kick(playerID, message string) (found bool) {
	for p := range r.match.Peers {
		if p.Join.ID == playerID {
			p.Leave(room.Revoked, message)
			return true
		}
	}
	return false
}

func (h *hostedLobby) home() (*loop, *slog.Logger) { return h.loop, h.log }

func (h *hostedLobby) activity() Activity {
	h.loop.server.countNow(syncRelay, h.core.Traffic(), &h.counted)
	terms := h.core.Terms()
	a := Activity{ID: h.id, Code: h.code, Game: terms.Name, Sync: syncRelay, Name: terms.Title, MaxPlayers: terms.Capacity,
		Traffic: Traffic(h.core.Traffic()), TickBudget: lobbyPeriod}
	a.TickMean, a.TickWorst = h.timing.look(h.loop.now)
	for _, p := range h.core.Peers(h.loop.now) {
		a.Players = append(a.Players, Player{ID: strconv.Itoa(p.ID), UID: p.Account, Name: p.Name, Away: p.Away, Hosts: p.Hosts, Ping: p.Ping, Loss: p.Loss})
	}
	return a
}

func (h *hostedLobby) kick(playerID, _ string) (found bool) {
	id, err := strconv.Atoi(playerID)
	return err == nil && h.core.Kick(h.loop.now, id)
}
