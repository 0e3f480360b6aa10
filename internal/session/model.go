package session

import (
	"log/slog"
	"time"

	"github.com/sametick/sametick/internal/field"
	"github.com/sametick/sametick/internal/netcode"
	"github.com/sametick/sametick/internal/netcode/authority"
	"github.com/sametick/sametick/internal/netcode/rollback"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/sim/collide"
	"github.com/sametick/sametick/sim/preset"
)

// Setup is what a program brings to a room.
type Setup struct {
	// World, under authority, is in place of the server's.
	World *collide.World
	// NewGame is what a client runs under rollback. Without it, it only sends inputs.
	NewGame func() room.Game
	// ConfirmedOnly spares it the predicted room.
	ConfirmedOnly bool
}

// Model is a client's end of a sync model.
type Model interface {
	Base() *netcode.Client
	Attach(now time.Duration, conn netcode.Sender, lossy bool)
	Receive(now time.Duration, packet []byte)
	Flush(now time.Duration)
	Acknowledge(now time.Duration)
	Ready() bool
	Release()

	Frame(now time.Duration, input preset.Input, axes *[field.MaxAxes]float32) (made int)
	Send(now time.Duration, name string, data []byte, launches []room.Launch) (number int, err error)
	Predict(room.Launch) (id string, err error)
	Leave(now time.Duration)

	Draw(now time.Duration)
	DrawAll()
	Entities() (entities []room.EntityState, me int)
	Ticks() (present, view float64)
	Confirmed() (tick int, shared room.Data, entities []room.EntityState)

	SetPrediction(step authority.Step, fields []string, off bool) error
	Unpredicted() (reason string)
	SetWorld(*collide.World)
	World() (world *collide.World, roomHash uint32)
	AwaitsWorld() bool
}

// NewOffline returns a session whose room is its own. It needs no driver.
func NewOffline(game room.Game, header room.Header, name string, log *slog.Logger) (*Session, error) {
	s := &Session{Status: Connected, Sync: room.Rollback}
	model, err := rollback.NewOffline((*listener)(s), game, header, name, log)
	if err != nil {
		return nil, err
	}
	s.Model, s.Client = model, model.Base()
	model.Start()
	return s, nil
}

// use gives the session the client of a model. Until a grant names one, that is authority.
func (s *Session) use(now time.Duration, sync room.Sync) {
	if s.Sync = room.Authority; sync == room.Rollback {
		s.Sync, s.Model = sync, rollback.NewClient(now, (*listener)(s), s.setup.NewGame, !s.setup.ConfirmedOnly, s.start)
	} else {
		s.Model = authority.NewClient(now, (*listener)(s), s.start)
	}
	if s.Client = s.Model.Base(); s.setup.World != nil {
		s.SetWorld(s.setup.World)
	}
}
