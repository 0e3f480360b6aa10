package roomtest

import (
	"reflect"

	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/internal/backstage"
	"github.com/sametick/sametick/internal/match"
	"github.com/sametick/sametick/internal/netcode/rollback"
	"github.com/sametick/sametick/internal/value"
	"github.com/sametick/sametick/room"
)

// Mismatches are where clients' games have left the server's, under rollback.
func (m *Match) Mismatches() []client.Mismatch { return m.mismatches }

// EachConfirmed shows a client's own room after each of its confirmed steps, only for reading.
// Under authority a client has none.
func (c *Client) EachConfirmed(visit func(*room.Room)) {
	if model, ok := c.core.Model.(*rollback.Client); ok {
		model.Stepped = visit
	}
}

// twinsOf returns a maker of copies of a Go game as it is now, scratch fields included. For a script it returns nil.
func twinsOf(game room.Game) func() room.Game {
	if recorded, ok := game.(match.Recorded); ok {
		game = recorded.Game
	}
	v := reflect.ValueOf(game)
	if _, isGuest := game.(backstage.Guest); isGuest || v.Kind() != reflect.Pointer || v.IsNil() {
		return nil
	}
	clone := func(from room.Game) room.Game {
		made := reflect.New(v.Type().Elem())
		made.Elem().Set(reflect.ValueOf(from).Elem())
		_ = new(value.Copier).Copy(made.Interface(), from) // the room refuses what cannot be copied
		twin, _ := reflect.TypeAssert[room.Game](made)
		return twin
	}
	first := clone(game)
	return func() room.Game { return clone(first) }
}
