// Package roomtest plays a game with real clients on a simulated network, in
// virtual time. It runs the code that a server and its clients run, without
// sockets or sleeping: minutes of play take a moment, and a seed replays exactly.
package roomtest

import (
	"encoding/binary"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/internal/match"
	"github.com/sametick/sametick/internal/netcode"
	"github.com/sametick/sametick/internal/seats"
	"github.com/sametick/sametick/internal/transport/netsim"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/server"
)

// resolution is the step of virtual time.
const resolution = time.Millisecond

// T is what a match needs of a test. *testing.T and *testing.B have it.
type T interface {
	Helper()
	Logf(format string, args ...any)
	Errorf(format string, args ...any)
	Fatalf(format string, args ...any)
}

// Network is a simulated network. Each condition applies to each direction.
type Network = server.Network

// Options set a match up. Each may be left out.
type Options struct {
	// Seed settles the room's random stream, the network's luck and the bots' choices.
	Seed uint64
	// Options are plain data for the game's Setup.
	Options any
	// Sync, if set, takes the place of the game's own Config.Sync.
	Sync room.Sync
	// NewGame returns the state of a new room, for clients to run under rollback. The default copies
	// a Go game as New was given it. A script's clients can only send inputs without it.
	NewGame func() room.Game
	// Predict is the game's own movement, for the clients of Join and JoinBots.
	Predict client.Prediction
	// Network is what each client starts with.
	Network Network
	// FrameHz is how often each client draws. The default is 60.
	FrameHz int
	// AllowFaults keeps a fault of the game's, or a client's mismatch under rollback, from failing the test.
	AllowFaults bool
	// Resim has each tick run again, and fails the test if one comes out differently.
	Resim Resim
	// Age starts the links' counters and the inputs' numbers here, as if the match
	// had already run for so many ticks.
	Age int
}

// Match is a room and its clients.
type Match struct {
	t       T
	options Options
	random  *rand.Rand
	now     time.Duration

	match      *match.Match[*seat]
	seats      *seats.Table[struct{}]
	period     time.Duration
	tickAt     time.Duration
	clients    []*Client
	pipes      []*pipe
	faults     []room.Fault
	reports    []room.Report
	mismatches []client.Mismatch
	// overhear, if set, is shown each packet that the server sends, with its client's name.
	overhear func(name string, packet []byte)
}

type seat = seats.Seat[struct{}]

// New opens a room of a game. It fails the test if the game is refused.
func New(t T, game room.Game, options Options) *Match {
	t.Helper()
	var key [32]byte
	binary.LittleEndian.PutUint64(key[:], options.Seed)
	source := rand.NewChaCha8(key)
	m := &Match{t: t, options: options, random: rand.New(source), seats: seats.NewTable[struct{}](source)}
	if m.options.FrameHz <= 0 {
		m.options.FrameHz = 60
	}
	if m.options.NewGame == nil {
		m.options.NewGame = twinsOf(game)
	}
	t.Logf("roomtest: the seed is %d", options.Seed)
	err := netsim.Conditions(options.Network).Check()
	header := room.Header{ID: "test", Code: "TEST", Seed: options.Seed, Sync: options.Sync}
	if err == nil && options.Options != nil {
		header.Options, err = room.DataOf(options.Options)
	}
	if err == nil {
		m.match, err = match.New[*seat]((*owner)(m), m.resimulated(game), header, options.Age)
	}
	if err != nil {
		t.Fatalf("roomtest: %v", err)
	}
	if test, ok := t.(interface{ Cleanup(func()) }); ok {
		test.Cleanup(m.release)
	}
	m.period = time.Second / time.Duration(m.match.Config().TickHz)
	return m
}

func (m *Match) release() {
	m.Room().Release()
	for _, c := range m.clients {
		c.core.Release()
	}
}

// Room is the server's room, for looking at. The game's own state is in the struct that New was given.
func (m *Match) Room() *room.Room { return m.match.Room() }

// Now is the virtual time since the match began.
func (m *Match) Now() time.Duration { return m.now }

// Faults are all that the game has had.
func (m *Match) Faults() []room.Fault { return m.faults }

// Reports are all that the game has made.
func (m *Match) Reports() []room.Report { return m.reports }

// Message gives the game's OnMessage plain data, with the next tick.
func (m *Match) Message(name string, data any) {
	m.t.Helper()
	message, err := match.NewMessage(name, data)
	if err == nil {
		err = m.match.Message(message)
	}
	if err != nil {
		m.t.Fatalf("roomtest: %v", err)
	}
}

// Diagnostics says what became of a seated player's inputs and commands.
func (m *Match) Diagnostics(playerID string) (counts server.Diagnostics) {
	m.match.Each(func(_ *seat, player netcode.Player, d netcode.Diagnostics) {
		if player.ID == playerID {
			counts = server.Diagnostics(d)
		}
	})
	return counts
}

// Run lets virtual time pass.
func (m *Match) Run(d time.Duration) {
	m.t.Helper()
	for end := m.now + d; m.now < end; {
		m.advance()
	}
}

// RunUntil lets time pass until a condition holds, and fails the test if it has not within the limit.
func (m *Match) RunUntil(limit time.Duration, done func() bool) {
	m.t.Helper()
	for end := m.now + limit; !done(); m.advance() {
		if m.now >= end {
			m.t.Fatalf("roomtest: the condition did not hold within %v", limit)
		}
	}
}

func (m *Match) advance() {
	m.now += resolution
	if m.now >= m.tickAt {
		m.tickAt += m.period
		m.tick()
	}
	for i := 0; i < len(m.clients); i++ { // a listener may add one
		m.clients[i].advance()
	}
}

// tick is what a server's loop does: read the sockets, step, and write.
func (m *Match) tick() {
	m.pollPipes()
	if !m.match.Begin(m.now) {
		m.match.Idle(m.now)
		return
	}
	m.match.Step()
	out := m.match.Finish(m.now)
	m.reports = append(m.reports, out.Reports...)
	for _, line := range out.Logs {
		m.t.Logf("tick %d: %s", out.Tick, line)
	}
	for _, mismatch := range m.match.TakeMismatches() {
		if m.mismatches = append(m.mismatches, client.Mismatch(mismatch)); !m.options.AllowFaults {
			m.t.Errorf("roomtest: a client left the server's game: %+v", mismatch)
		}
	}
	for _, fault := range out.Faults {
		// The re-simulation check has better words for a state that has no snapshot.
		named := m.options.Resim.New != nil && strings.HasPrefix(fault.Message, "snapshot:")
		if m.faults = append(m.faults, fault); !m.options.AllowFaults && !named {
			m.t.Errorf("%v", fault)
		}
	}
}

// owner is a Match as its room's owner.
type owner Match

func (o *owner) Now() time.Duration                               { return o.now }
func (o *owner) Left(s *seat, _, _ string, _ netcode.Diagnostics) { o.seats.Vacate(s) }
func (o *owner) Released(s *seat, why *seats.Refusal)             { o.seats.Release(o.now, s, why) }
