//go:build !race

package match_test

import (
	"reflect"
	"testing"
	"time"

	"github.com/sametick/sametick/examples/arena"
	"github.com/sametick/sametick/internal/allocations"
	"github.com/sametick/sametick/room"
)

// skirmish has shared data that changes every tick, added fields, and players who walk in and out of view.
type skirmish struct {
	Shared struct {
		Phase  string
		Clock  int
		Scores [players]float64
	}
}

func (*skirmish) Config() room.Config {
	return room.Config{
		Preset: room.Preset{Name: "topdown"}, ViewRadius: 8,
		Fields: []room.Field{{Name: "heat", Blend: true}, {Name: "ammo", Type: room.I32, OwnerOnly: true}},
	}
}

func (g *skirmish) OnJoin(ctx *room.Ctx, p *room.Player) {
	g.Shared.Phase = "play"
	ctx.Entities.Spawn(p.ID, room.Fields{Kind: "player", Owner: p.ID})
}

func (g *skirmish) OnInput(ctx *room.Ctx, p *room.Player, in room.Input) {
	body := ctx.Entities.BodyOf(p)
	body.SetFloat("heat", in.MoveX)
	body.SetInt("ammo", in.Count%30)
	g.Shared.Clock, g.Shared.Scores[p.Seat-1] = ctx.Tick, float64(body.X)
}

func TestASteadyTickAllocatesNothing(t *testing.T) {
	wantNoAllocations(t, func() room.Game { return arena.New() })
}

func TestASteadyTickWithSharedDataFieldsAndAViewRadiusAllocatesNothing(t *testing.T) {
	wantNoAllocations(t, func() room.Game { return &skirmish{} })
}

func wantNoAllocations(t *testing.T, newGame func() room.Game) {
	for _, lossy := range []bool{false, true} {
		for _, roundTrip := range []time.Duration{0, 100 * time.Millisecond} {
			b := newBoutOf(t, newGame, players, roundTrip, lossy)
			b.run(measured)
			h := b.rerun(t, warmUp)
			var events int
			if got := allocations.During(func() { events = h.replay(b.recorded[warmUp:]) }) - events; got != 0 {
				t.Errorf("lossy %v, at %v: %d allocations in %d ticks", lossy, roundTrip, got, measured)
			}
			if !reflect.DeepEqual(h.Room().Entities(), b.host.Room().Entities()) || h.BadPackets() != 0 {
				t.Fatal("the replay did not play the same match")
			}
		}
	}
}
