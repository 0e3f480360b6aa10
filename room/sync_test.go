package room_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/sametick/sametick/room"
)

type synced struct {
	config    room.Config `json:"-"`
	Confirmed []bool
}

func (g *synced) Config() room.Config { return g.config }

func (g *synced) OnInput(ctx *room.Ctx, _ *room.Player, _ room.Input) { ctx.Emit("jump", nil) }

func (g *synced) Step(ctx *room.Ctx) {
	g.Confirmed = append(g.Confirmed, ctx.Confirmed)
	ctx.Effect("drone", "boom", nil)
	ctx.Emit("clock", nil)
}

func TestTheHeadersSyncOverridesTheGamesAndTurnsRewindingOff(t *testing.T) {
	r, err := room.New(&synced{config: room.Config{TickHz: 60, LagComp: room.LagComp{Buttons: 1}}}, room.Header{Sync: room.Rollback})
	if err != nil {
		t.Fatal(err)
	}
	if c := r.Config(); c.Sync != room.Rollback || c.LagComp != (room.LagComp{}) || c.Rollback.MaxPrediction != 24 {
		t.Errorf("got %+v", c)
	}
}

func TestBadSyncSettingsAreRefusedByName(t *testing.T) {
	for want, config := range map[string]room.Config{
		`config.Sync is "lockstep"`:           {Sync: "lockstep"},
		"config.ViewRadius is set":            {Sync: room.Rollback, ViewRadius: 5},
		"config.Rollback.InputDelay is -1":    {Rollback: room.RollbackConfig{InputDelay: -1}},
		"config.Rollback.MaxPrediction is 13": {Rollback: room.RollbackConfig{MaxPrediction: 13}},
		"config.FixedScale is 3":              {FixedScale: 3},
	} {
		if _, err := room.New(&synced{config: config}, room.Header{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAStepKnowsWhetherItIsFinalAndEventsKnowTheirSource(t *testing.T) {
	game := &synced{}
	r, err := room.New(game, room.Header{})
	if err != nil {
		t.Fatal(err)
	}
	r.Step(&room.Frame{Joins: []room.Join{{ID: "a"}}, Predicted: true})
	var sources []string
	for _, e := range r.Step(&room.Frame{Turns: []room.Turn{{Player: "a", Inputs: []room.Input{{Seq: 1}}}}}).Events {
		sources = append(sources, e.Source)
	}
	if !slices.Equal(game.Confirmed, []bool{false, true}) || !slices.Equal(sources, []string{"a", "drone", ""}) {
		t.Errorf("confirmed %v, sources %q", game.Confirmed, sources)
	}
}
