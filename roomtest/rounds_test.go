package roomtest_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/roomtest"
)

// restartable takes a speed as its options. At 0 it has no preset.
func restartable(t *testing.T, options roomtest.Options) *play {
	p := start(t, field(), options)
	p.setup = func(config *room.Config, options room.Data) error {
		var o struct {
			Speed  float64
			Secret string
		}
		err := options.Decode(&o)
		if config.Preset.Params = map[string]float64{"arena": 1e4, "speed": o.Speed}; o.Speed == 0 {
			config.Preset = room.Preset{}
		}
		return err
	}
	return p
}

func TestARestartKeepsSeatsAndTeamsAndChangesThePreset(t *testing.T) {
	p := restartable(t, roomtest.Options{Seed: 1, Network: rough(150 * ms)})
	packets := p.Overhear()
	ann, bob, spectator := p.Join("ann"), p.Join("bob"), p.spectate()
	heard := map[*roomtest.Client][]string{}
	for _, c := range []*roomtest.Client{ann, bob, spectator} {
		for _, name := range []string{"before", "$restart", "joined"} {
			c.On(name, func(e client.Event) { heard[c] = append(heard[c], e.Type) })
		}
	}
	p.do(func(ctx *room.Ctx) {
		spawnCrates(3)(ctx)
		ctx.Player(bob.ID()).Team, ctx.Player(ann.ID()).Frozen = 2, true
		p.game.Shared, p.game.Private[ann.ID()] = &ledger{First: 1}, &ledger{First: 2}
	})
	ann.Input.MoveX = 1
	p.Run(2 * second)
	players := ann.Players()
	p.onJoin = func(ctx *room.Ctx, _ *room.Player) { ctx.Emit("joined", nil) }
	p.do(func(ctx *room.Ctx) {
		ctx.Restart(map[string]any{"speed": 15, "secret": "marker-secret"})
		ctx.Emit("before", nil)
	})
	p.Run(2 * second)
	before, x := ann.Telemetry(), ann.Me().X
	p.Run(4 * second)
	if got := (ann.Me().X - x) / 4; !near(got, 15, 0.5) || ann.Telemetry().Corrections != before.Corrections || ann.Me().X <= p.stored(ann.ID()).X {
		t.Errorf("ann runs at %v, with %+v", got, ann.Telemetry())
	}
	ann.Input.MoveX = 0
	p.Run(2 * second)
	for _, c := range []*roomtest.Client{ann, bob, spectator} {
		if got := fmt.Sprint(heard[c]); got != "[before $restart joined joined]" || !slices.Equal(c.Players(), players) || players[1].Team != 2 {
			t.Errorf("%s heard %s, and sees %v", c.ID(), got, c.Players())
		}
		p.wantInStep(c, halfStep)
		p.wantDocuments(c, nil, nil)
	}
	if holds(packets["ann"], []byte("marker-secret")) || !holds(packets["ann"], []byte("$restart")) {
		t.Error("the options must stay on the server")
	}
}

func TestPredictionResumesInPlaceWhenARestartBringsAPresetBack(t *testing.T) {
	for seed := range uint64(30) {
		p := restartable(t, roomtest.Options{Seed: seed, Network: terrible()})
		c := p.Join("ann")
		for _, round := range []struct{ speed, x float32 }{{0, 0}, {speed, 2}} {
			p.onJoin = func(ctx *room.Ctx, player *room.Player) { ctx.Entities.BodyOf(player).X = round.x }
			p.do(func(ctx *room.Ctx) { ctx.Restart(map[string]float32{"speed": round.speed}) })
			p.watch(c, 2*second, func() {
				if me := c.Me(); me != nil && me.X != 0 && me.X != round.x {
					t.Fatalf("the body slides through %v", me.X)
				}
			})
		}
		p.wantInStep(c, 0)
	}
}
