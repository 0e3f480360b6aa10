package server

import (
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"sync/atomic"
	"time"

	"github.com/sametick/sametick/internal/match"
	"github.com/sametick/sametick/internal/seats"
	"github.com/sametick/sametick/internal/suggest"
	"github.com/sametick/sametick/room"
)

// startTime is how long a game's New, Config, Setup and Init may take together.
const startTime = 5 * time.Second

// offer is a game that rooms are opened for.
type offer struct {
	Game
	opening  *turns                 // at opening a room
	matching *turns                 // at having one opened on any node
	script   atomic.Pointer[script] // of its last room under rollback
}

func (s *Server) offer(games []Game) error {
	if len(games) == 0 && s.foyer == nil {
		return errors.New("a server needs at least one game in Options.Games, or Options.Lobbies")
	}
	for _, game := range games {
		if game.Name == "" || game.New == nil || s.gameNamed(game.Name) != nil {
			return fmt.Errorf("game %q: each game needs a name of its own, and a New", game.Name)
		}
		trial, err := s.start(game, nil, room.Header{Sync: game.Sync})
		if err == nil {
			trial.Room().Release()
		}
		// A game may have no use for a room without options.
		if err != nil && !errors.Is(err, room.ErrOptions) {
			return fmt.Errorf("game %s: %w", game.Name, err)
		}
		s.games = append(s.games, &offer{Game: game, opening: newTurns(), matching: newTurns()})
	}
	return nil
}

// start makes a match of a game. One that takes too long cannot be stopped, so it
// counts as hung until it returns, and what it then gives is dropped.
func (s *Server) start(game Game, owner match.Owner[*seat], header room.Header) (*match.Match[*seat], error) {
	var m *match.Match[*seat]
	err := errors.New("it ended its goroutine")
	done := make(chan struct{})
	go func() {
		defer close(done)
		m, err = game.newMatch(owner, header)
	}()
	patience := time.NewTimer(startTime)
	defer patience.Stop()
	select {
	case <-done:
		return m, err
	case <-patience.C:
	}
	s.hung.Add(1)
	go func() {
		if <-done; m != nil {
			m.Room().Release()
		}
		s.hung.Add(-1)
	}()
	return nil, fmt.Errorf("its New, Config, Setup or Init hangs, so the server is unhealthy\n%s", stacksInside("server.Game.newMatch"))
}

// newMatch guards New. The room guards every other call into the game.
func (g Game) newMatch(owner match.Owner[*seat], header room.Header) (m *match.Match[*seat], err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("its New panicked: %v\n%s", cause, debug.Stack())
		}
	}()
	return match.New(owner, g.New(), header, 0)
}

func (s *Server) gameNamed(name string) *offer {
	if i := slices.IndexFunc(s.games, func(o *offer) bool { return o.Name == name }); i >= 0 {
		return s.games[i]
	}
	return nil
}

// gameOf finds the game that a request means. A game's name in place of a room is moved to its place.
func (s *Server) gameOf(request *seats.Request) (*offer, *seats.Refusal) {
	if s.gameNamed(request.Room) != nil && (request.Game == "" || request.Game == request.Room) {
		request.Game, request.Room = request.Room, ""
	}
	if len(s.games) == 0 {
		return nil, seats.Refuse(seats.CodeUnknownGame, "this server has no rooms, only the lobbies of relay games")
	}
	game := s.games[0]
	if request.Game != "" {
		if game = s.gameNamed(request.Game); game == nil {
			var names []string
			for _, o := range s.games {
				names = append(names, o.Name)
			}
			return nil, seats.Refuse(seats.CodeUnknownGame, "unknown game %.64q; %s", request.Game, suggest.Hint(request.Game, names))
		}
	}
	return game, nil
}
