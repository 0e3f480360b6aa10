package roomtest

import (
	"cmp"

	"github.com/sametick/sametick/internal/match"
	"github.com/sametick/sametick/internal/resim"
	"github.com/sametick/sametick/room"
)

// Resim is the re-simulation check. A second copy of the game runs each tick, then goes
// back and runs it again with those before it, as a rollback does. The first tick that
// differs fails the test, by behaviour, entity and field. The match itself is only read.
type Resim struct {
	// New returns that copy, made as the match's game was. Setting it turns the check on.
	New func() room.Game
	// Depth is how many ticks it goes back, up to 128. The default is 8.
	Depth int
}

// resimulator follows a match until it has failed the test once.
type resimulator struct {
	Resim
	t     T
	game  room.Game
	check *resim.Check // nil once it has stopped
}

// resimulated returns the game with the check on it, if the options ask for that.
func (m *Match) resimulated(game room.Game) room.Game {
	m.t.Helper()
	s := &resimulator{Resim: m.options.Resim, t: m.t, game: game}
	if s.New == nil && s.Depth == 0 {
		return game
	} else if s.New == nil {
		m.t.Fatalf("roomtest: Resim has a Depth and no New; the check needs a second copy of the game")
	}
	s.Depth = cmp.Or(s.Depth, resim.UsualDepth)
	if err := resim.CheckDepth(s.Depth); err != nil {
		m.t.Fatalf("roomtest: Resim: %v", err)
	}
	if test, ok := m.t.(interface{ Cleanup(func()) }); ok {
		test.Cleanup(s.stop)
	}
	return match.Recorded{Game: game, Recorder: s}
}

func (s *resimulator) Opened(r *room.Room, header room.Header) {
	s.check = resim.New(s.New, header, s.Depth)
	s.Stepped(r, nil, &room.Outcome{})
}

func (s *resimulator) Stepped(r *room.Room, frame *room.Frame, out *room.Outcome) {
	if s.check == nil || out.Faulted { // a script that has been stopped has no state to read
		return
	}
	tick, err := resim.Observe(r, frame, out)
	if err != nil {
		unplain := resim.Explain(err, s.game)
		s.t.Errorf("%s: at tick %d, %s", unplain.Code, r.Tick(), unplain.Message)
		s.stop()
	} else if mismatch := s.check.Add(tick); mismatch != nil {
		s.t.Errorf("%s: %v", resim.CodeMismatch, mismatch)
		s.stop()
	}
}

func (s *resimulator) stop() {
	if s.check != nil {
		s.check.Release()
		s.check = nil
	}
}
