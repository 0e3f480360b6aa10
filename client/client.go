// Package client plays on a Sametick server from Go: in a game, a bot or a test.
// It also builds for js/wasm.
//
// A [Session] fits an update-and-draw loop. Set its Input, call Frame, which
// never blocks, and draw its Entities. It predicts the player's own body and
// shots, draws the rest a little in the past, and resumes its seat by itself. In a
// room under rollback it runs the whole game, and predicts all of it.
package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"runtime/debug"

	"github.com/sametick/sametick/internal/seats"
	"github.com/sametick/sametick/internal/session"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/sim/collide"
	"github.com/sametick/sametick/sim/preset"
)

// DefaultURL is where `sametick dev` and `sametick serve` listen unless told otherwise.
const DefaultURL = "http://127.0.0.1:7350"

// maxTries is how many rooms are tried by one who would take any.
const maxTries = 5

// Transport is a way to reach a server.
type Transport string

// The transports. The zero value tries UDP, and falls back on WebSocket.
const (
	UDP       Transport = "udp"
	WebSocket Transport = "ws"
	// WebTransport needs Options.Dialer.
	WebTransport Transport = "webtransport"
)

// Dialer is a transport that a program links only if it asks. Only package client/webtransport makes one.
type Dialer interface {
	Transport() Transport
}

// Options say where and as whom to play. Each may be left out.
type Options struct {
	// URLs are servers' http(s) addresses, tried in turn. The default is [DefaultURL].
	URLs []string
	// Game names one of the server's games. The default is its first.
	Game string
	// Room is a room's id or code, and never creates one.
	Room string
	// Key joins the room of that key, or creates it. Without Room or Key, any room
	// with a free seat will do.
	Key string
	// Filter is plain data that a room's metadata must hold, key for key, when any room will do.
	Filter any
	// Options are plain data for the game's Setup, if this join creates the room.
	Options any
	// Private opens a new room that is not listed or matchmade. Others join it by its code.
	Private bool
	// Party, if set, seats this player in one room with the others who give the same.
	Party *Party
	// Spectate watches a room that is already open, outside its seats.
	Spectate bool
	// Auth is a token for the server's Authenticate.
	Auth string
	// World is the room's, if the program has it. Otherwise the server sends it.
	World *collide.World
	// Predict is the game's own movement, if it has any.
	Predict Prediction
	// NewGame returns the state of a new room, as the server's does. A room under
	// rollback needs it, and runs it on the session's own goroutines.
	NewGame func() room.Game
	// Simulate is how much of such a room the session runs.
	Simulate Simulation
	// Name is what other players see.
	Name string
	// Version is the game's version that this program was built for.
	Version string
	// Resume is an earlier session's ResumeToken, to take that seat over.
	Resume    string
	Transport Transport
	// Dialer, if set, is tried in place of UDP when there is no Transport.
	Dialer Dialer
	// HTTPClient makes the join requests and the WebSocket connections. WebTransport trusts the same roots.
	HTTPClient *http.Client
}

// Party is players who are seated together. The first to join has seats kept for the rest, for 15 s.
type Party struct {
	// Key is a text that they have agreed on, and that no stranger can guess.
	Key string
	// Size is how many they are.
	Size int
}

// Simulation is how much of a room under rollback a session runs. Under authority it does nothing.
type Simulation int

// The simulations.
const (
	// Predicted runs the game ahead on guesses, several ticks in each frame.
	Predicted Simulation = iota
	// ConfirmedOnly runs each tick once, and shows it a round trip late. It suits bots.
	ConfirmedOnly
	// InputsOnly needs no game, and sees nothing of the room. It suits a load.
	InputsOnly
)

// Prediction says how the own body is predicted. Its zero value uses the room's preset alone.
type Prediction struct {
	// Step is the function that the game's OnInput calls, and follows the preset as
	// it does there. It must be pure. It runs during Frame. A panic keeps what it
	// wrote until then, as in a room, and the first goes to slog's default logger.
	Step func(body *room.Fields, input room.Input, dt float64, world *collide.World)
	// Fields names those that Step writes, such as "x" or one of the config's own.
	// The default is all but hp, flags and epoch.
	Fields []string
	// Off predicts nothing: the own body is drawn like any other.
	Off bool
}

// guarded is Step, but for its panics, which would leave a session halfway through an input.
func (p Prediction) guarded() func(*room.Fields, room.Input, float64, *collide.World) {
	if p.Step == nil {
		return nil
	}
	reported := false
	return func(body *room.Fields, input room.Input, dt float64, world *collide.World) {
		defer func() {
			if cause := recover(); cause != nil && !reported {
				reported = true
				slog.Error("Predict.Step panicked; this is reported once", "error", cause, "stack", string(debug.Stack()))
			}
		}()
		p.Step(body, input, dt, world)
	}
}

// Input is the player's controls.
type Input = preset.Input

// Entity is an entity as it is drawn in a frame.
type Entity = room.EntityState

// Bot plays a game through a session. It is called before each Frame, with a
// source of random numbers from 0 up to 1, and sets the session's Input.
type Bot func(session *Session, random func() float64)

// Error is why a seat was refused or has ended.
type Error struct {
	// Code is for programs, such as "room_full" or "revoked". The manual lists them.
	Code    string
	Message string
}

func (e *Error) Error() string { return e.Message + " (" + e.Code + ")" }

// Player is someone who holds a seat in the room.
type Player struct {
	ID   string
	Seat int
	// Name is the player's own text. Show it as text.
	Name  string
	Guest bool
	// Away says that their connection is silent or gone, and their seat is held.
	Away bool
	Team int
}

// Connect asks a server for a seat, and returns once the room's first state has
// come. A refusal is an [*Error]. The context bounds only this call.
func Connect(ctx context.Context, options Options) (*Session, error) {
	if options.Simulate < Predicted || options.Simulate > InputsOnly {
		return nil, fmt.Errorf("connect: unknown simulation %d; choose from Predicted, ConfirmedOnly, InputsOnly", options.Simulate)
	}
	request := seats.Request{
		Game: options.Game, Room: options.Room, Key: options.Key, Private: options.Private, Party: (*seats.Party)(options.Party),
		Name: options.Name, Version: options.Version, Resume: options.Resume, Auth: options.Auth, Spectate: options.Spectate,
	}
	for _, part := range []struct {
		name  string
		given any
		into  *room.Data
	}{{"options", options.Options, &request.Options}, {"filter", options.Filter, &request.Filter}} {
		var err error
		if part.given == nil {
			continue
		}
		if *part.into, err = room.DataOf(part.given); err != nil {
			return nil, fmt.Errorf("connect: the %s: %w", part.name, err)
		}
	}
	setup := session.Setup{World: options.World, ConfirmedOnly: options.Simulate == ConfirmedOnly || options.Predict.Off}
	if options.Simulate == InputsOnly {
		request.Runs = seats.RunsInputs
	} else if options.NewGame != nil {
		request.Runs, setup.NewGame = seats.RunsGo, options.NewGame
	}
	for tries := 1; ; tries++ {
		s, err := connect(ctx, options, request, setup)
		// A room may lock between the promise of a seat and its first tick.
		if refusal, ok := errors.AsType[*Error](err); !ok || refusal.Code != seats.CodeRoomLocked || !request.TakesAnyRoom() || tries == maxTries {
			return s, err
		}
	}
}

func connect(ctx context.Context, options Options, request seats.Request, setup session.Setup) (*Session, error) {
	s := &Session{}
	if driver := session.DriverOf(ctx); driver != nil {
		s.core, s.clock = driver.Start(request, setup)
		s.transport = cmp.Or(options.Transport, UDP)
	} else if err := s.dial(ctx, options, request, setup); err != nil {
		return nil, err
	}
	if err := s.begin(options.Predict); err != nil {
		s.Leave()
		return nil, err
	}
	return s, nil
}

// begin draws a first picture.
func (s *Session) begin(predict Prediction) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.core.Ready() {
		return (*Error)(s.core.Ending)
	}
	if err := s.core.SetPrediction(predict.guarded(), predict.Fields, predict.Off); err != nil {
		return fmt.Errorf("connect: %w", err)
	}
	w := &s.core.Welcome
	s.id, s.room, s.tickHz, s.spectator, s.axisNames = w.Player, Room{w.Room, w.Code}, w.TickHz, w.Spectator, w.Axes
	s.core.OnlyOwnBody = true
	s.core.Draw(s.clock())
	s.capture()
	return nil
}
