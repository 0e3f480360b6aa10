package roomtest_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/roomtest"
)

func TestASpectatorTakesNoSeatAndSendsNothing(t *testing.T) {
	config := field()
	config.MaxPlayers, config.MaxSpectators = 1, 1
	p := start(t, config, roomtest.Options{Seed: 1, Network: rough(100 * ms)})
	ann, spectator := p.Join("ann"), p.spectate()
	var refusal *client.Error
	if _, err := p.Connect(client.Options{Spectate: true}); !errors.As(err, &refusal) || refusal.Code != "room_full" {
		t.Errorf("one spectator too many got %v", err)
	}
	spectator.Bot, ann.Input.MoveX = wander, 1
	if _, err := spectator.PredictProjectile(bolt(room.Vec3{}, 0)); err == nil || spectator.Send("count", numbered{N: 1}) == nil {
		t.Error("a spectator could shoot or send")
	}
	p.Run(20 * second)
	ann.Input.MoveX = 0
	p.Run(2 * second)
	if got := spectator.Telemetry(); got.InputsSent != 0 || got.Reconnects != 0 || got.FramesStarved*100 > got.Frames || len(p.inputs) != 1 {
		t.Errorf("the spectator has %+v, and the game had inputs of %d players", got, len(p.inputs))
	}
	if spectator.Me() != nil || len(spectator.Players()) != 1 || len(ann.Players()) != 1 {
		t.Errorf("the spectator is %v among %v; ann sees %v", spectator.Me(), spectator.Players(), ann.Players())
	}
	p.wantInStep(spectator, halfStep)
	spectator.Leave()
	if p.Run(second); codeOf(spectator) != "left" || len(p.left) > 0 {
		t.Errorf("the spectator has %v, and the game heard of %v", spectator.Err(), p.left)
	}
	p.spectate()
}

func TestASpectatorResumesAndHearsTheClose(t *testing.T) {
	p := start(t, field(), roomtest.Options{Seed: 2, Network: rough(100 * ms)})
	p.Join("ann")
	spectator := p.spectate()
	heard, emitted := hearCounts(spectator), p.countEvents()
	for _, cut := range []string{"silently", "with the sockets closed"} {
		outages[cut](spectator, 3*second)
		p.Run(6 * second)
	}
	p.step = nil
	p.Run(2 * second)
	wantCounts(t, "events", *heard, *emitted)
	spectator = spectator.Reload()
	heard = hearCounts(spectator)
	p.wantInStep(spectator, halfStep)
	result := &ledger{Note: "ann has won"}
	p.do(func(ctx *room.Ctx) {
		p.game.Shared = result
		ctx.Emit("count", numbered{N: 1})
		ctx.Close()
	})
	if p.Run(2 * second); codeOf(spectator) != "closing" || spectator.Me() != nil {
		t.Errorf("the spectator has %v", spectator.Err())
	}
	wantCounts(t, "last events", *heard, 1)
	p.wantDocuments(spectator, result, nil)
}

func TestARoomThatHidesByDistanceAdmitsNoSpectatorUnasked(t *testing.T) {
	config := field()
	config.ViewRadius = 10
	p := start(t, config, roomtest.Options{})
	p.Join("ann")
	var refusal *client.Error
	if _, err := p.Connect(client.Options{Spectate: true}); !errors.As(err, &refusal) || !strings.Contains(refusal.Message, "lets no spectators") {
		t.Errorf("a spectator got %v", err)
	}
}
