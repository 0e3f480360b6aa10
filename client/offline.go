package client

import (
	"cmp"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"time"

	"github.com/sametick/sametick/internal/session"
	"github.com/sametick/sametick/room"
)

// OfflineOptions set up a game with no server. Each may be left out.
type OfflineOptions struct {
	// Name is the player's.
	Name string
	// Options are plain data for the game's Setup.
	Options any
	// Seed starts the room's random stream. The default is another each time.
	Seed uint64
	// Logger gets the game's logs and faults. The default is slog's.
	Logger *slog.Logger
}

// PlayOffline plays a game with no server, as a session like any that [Connect] gives. The room
// follows the rules of rollback, and runs only during Frame. If the game does not seat the player,
// the error is an [*Error].
func PlayOffline(game room.Game, options OfflineOptions) (*Session, error) {
	header := room.Header{ID: "offline", Seed: cmp.Or(options.Seed, rand.Uint64())}
	var err error
	if options.Options != nil {
		if header.Options, err = room.DataOf(options.Options); err != nil {
			return nil, fmt.Errorf("play offline: the options: %w", err)
		}
	}
	began := time.Now()
	s := &Session{clock: func() time.Duration { return time.Since(began) }}
	if s.core, err = session.NewOffline(game, header, cmp.Or(options.Name, "Player 1"), cmp.Or(options.Logger, slog.Default())); err != nil {
		return nil, fmt.Errorf("play offline: %w", err)
	}
	if err := s.begin(Prediction{}); err != nil {
		return nil, err
	}
	return s, nil
}
