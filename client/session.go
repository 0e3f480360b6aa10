package client

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/sametick/sametick/internal/backstage"
	"github.com/sametick/sametick/internal/field"
	"github.com/sametick/sametick/internal/netcode"
	"github.com/sametick/sametick/internal/session"
	"github.com/sametick/sametick/internal/suggest"
	"github.com/sametick/sametick/room"
)

// Status is how a session stands.
type Status string

// The statuses.
const (
	Connected    Status = "connected"
	Reconnecting Status = "reconnecting"
	Closed       Status = "closed"
)

// Room names a room. Either name gets a friend into it, as Options.Room.
type Room struct{ ID, Code string }

// Session is a seat in a room. One goroutine at a time may use it. It keeps its
// seat in the background, whether or not Frame is called.
type Session struct {
	// Input is read by each Frame. A button held in any frame since the last
	// input was made is set in the next.
	Input Input

	id        string
	room      Room
	tickHz    int
	spectator bool
	axisNames []string
	axes      [field.MaxAxes]float32

	mu        sync.Mutex // guards core and transport, which the network's goroutines share
	core      *session.Session
	transport Transport
	clock     func() time.Duration
	network   *network // nil under a driver

	// As of the last frame:
	entities        []Entity
	me              int
	roster          []netcode.Player
	players         []Player
	tick, viewTick  float64
	shared, private room.Data
	news            []netcode.Event // of those two, for the next frame's listeners

	events dispatcher
}

// ID is the player's id.
func (s *Session) ID() string { return s.id }

// Room names the room.
func (s *Session) Room() Room { return s.room }

// Spectator says that the session only watches. It has no body, and sends neither inputs nor commands.
func (s *Session) Spectator() bool { return s.spectator }

// TickHz is the room's ticks in a second, and so the inputs that Frame makes in one.
func (s *Session) TickHz() int { return s.tickHz }

// Frame sends the inputs that are due, moves the picture on to now, and runs the
// listeners. It returns how many inputs it sent, which is 0 once closed.
func (s *Session) Frame() (sent int) {
	sent, arrived, closed := s.advance()
	s.events.run(arrived, s.viewTick, closed)
	return sent
}

func (s *Session) advance() (sent int, arrived []netcode.Event, closed bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if closed = s.core.Status == session.Closed; !closed && !s.core.Leaving() {
		sent = s.core.Frame(s.clock(), s.Input, &s.axes)
	}
	s.capture()
	arrived, s.news = append(s.events.spare(), s.news...), s.news[:0]
	return sent, s.core.TakeEvents(arrived), closed
}

// SetAxis sets one of the game's own axes, from -1 to 1, for the inputs from now on.
func (s *Session) SetAxis(name string, v float32) error {
	i := slices.Index(s.axisNames, name)
	switch {
	case len(s.axisNames) == 0:
		return fmt.Errorf("unknown axis %q; the game's config has no Inputs", name)
	case i < 0:
		return fmt.Errorf("unknown axis %q; %s", name, suggest.Hint(name, s.axisNames))
	}
	s.axes[i] = v
	return nil
}

// same says whether two slices are one, which tells whether one that is only ever replaced has changed.
func same[T any](a, b []T) bool { return len(a) == len(b) && (len(a) == 0 || &a[0] == &b[0]) }

// capture copies what the getters answer with until the next frame.
func (s *Session) capture() {
	s.entities, s.me = s.core.Entities()
	s.tick, s.viewTick = s.core.Ticks()
	if !same(s.shared, s.core.Shared) {
		s.shared, s.news = s.core.Shared, append(s.news, netcode.Event{Type: session.SharedEvent, Data: s.core.Shared})
	}
	if !same(s.private, s.core.Private) {
		s.private, s.news = s.core.Private, append(s.news, netcode.Event{Type: session.PrivateEvent, Data: s.core.Private})
	}
	if roster := s.core.Roster; !same(roster, s.roster) {
		s.roster, s.players = roster, make([]Player, len(roster))
		for i, p := range roster {
			s.players[i] = Player(p)
		}
	}
}

// Entities are everything to draw, good until the next frame. One whose T0 is
// above 0 is a projectile, already moved to where it is now.
func (s *Session) Entities() []Entity {
	if s.core.OnlyOwnBody { // frames spare a bot that never looks the cost of drawing
		s.mu.Lock()
		defer s.mu.Unlock()
		s.core.DrawAll()
		s.entities, s.me = s.core.Entities()
	}
	return s.entities
}

// Me is the player's own body among the Entities, or nil.
func (s *Session) Me() *Entity {
	if s.me < 0 {
		return nil
	}
	return &s.entities[s.me]
}

// Players are the room's, in seat order.
func (s *Session) Players() []Player { return s.players }

// Shared is the game's shared data. To decode it only when it changes, listen for "$shared".
func (s *Session) Shared() room.Data { return s.shared }

// Private is the game's data for this player alone. Its event is "$private".
func (s *Session) Private() room.Data { return s.private }

// Sync is the room's model.
func (s *Session) Sync() room.Sync { return s.core.Sync }

// Confirmed is the part of a room that will never be taken back.
type Confirmed struct {
	Tick     int
	Shared   room.Data
	Entities []Entity
}

// Confirmed returns a copy of the newest final state. Under authority all that is drawn is final.
func (s *Session) Confirmed() (c Confirmed) {
	s.Entities()
	s.mu.Lock()
	defer s.mu.Unlock()
	c.Tick, c.Shared, c.Entities = s.core.Confirmed()
	return c
}

// Tick is the server's tick, as estimated at the last frame. Under rollback it is the predicted one.
func (s *Session) Tick() float64 { return s.tick }

// ViewTick is the tick at which the last frame drew other bodies.
func (s *Session) ViewTick() float64 { return s.viewTick }

// Send gives the game a command, exactly once and in order, after the inputs
// already made. The data is plain data, or nil. It is refused past 4 KiB, or past
// 60 commands or 8 KiB in a second.
func (s *Session) Send(name string, data any) error {
	_, err := s.SendProjectiles(name, data)
	return err
}

// SendProjectiles is Send for a command for which the game will make these launches, in order.
// They are drawn at once, as by PredictProjectile. It returns the ids that they will get.
func (s *Session) SendProjectiles(name string, data any, launches ...room.Launch) (ids []string, err error) {
	number, err := s.send(name, data, launches)
	if err != nil {
		return nil, fmt.Errorf("command %.80q was refused: %w", name, err)
	}
	for i := range launches {
		ids = append(ids, backstage.Shot{Player: s.id, Command: true, Number: number, Index: i}.ID())
	}
	return ids, nil
}

func (s *Session) send(name string, data any, launches []room.Launch) (number int, err error) {
	encoded, err := room.DataOf(data)
	if err != nil {
		return 0, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.core.Status == session.Closed || s.core.Leaving() {
		return 0, errors.New("the session has ended")
	}
	return s.core.Send(s.clock(), name, encoded, launches)
}

// PredictProjectile draws a projectile from the next frame on, and returns the id
// that the game's launch will get. Call it before the Frame that sends the firing
// input, once for each launch and in the same order. If the game makes no such
// launch, the projectile vanishes.
func (s *Session) PredictProjectile(launch room.Launch) (id string, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.core.Predict(launch)
}

// Status is how the session stands now.
func (s *Session) Status() Status {
	s.mu.Lock()
	defer s.mu.Unlock()
	return Status(s.core.Status)
}

// Err is an [*Error] that says why the session closed, or nil until it has.
func (s *Session) Err() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.core.Ending == nil {
		return nil
	}
	return (*Error)(s.core.Ending)
}

// ResumeToken lets a later run of the program take this seat over, as
// Options.Resume, while the server still holds it. Keep it secret.
func (s *Session) ResumeToken() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.core.ResumeToken()
}

// Leave gives the seat up, after the commands already sent, and frees all that the
// session holds. It waits up to two seconds for the server to answer.
func (s *Session) Leave() {
	s.mu.Lock()
	s.core.Leave(s.clock())
	s.mu.Unlock()
	if s.network != nil {
		s.network.running.Wait()
	}
}
