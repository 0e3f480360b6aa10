package client_test

import (
	"fmt"
	"log/slog"
	"math"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/internal/servertest"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/sim/preset"
)

// gallery has a tick of 50 ms, in which a body goes one unit. A press or a command launches a bolt.
type gallery struct{ servertest.Game }

func (*gallery) OnInput(ctx *room.Ctx, _ *room.Player, in room.Input) {
	if in.Held(1) {
		ctx.Projectiles.Launch(room.Launch{Kind: "bolt"})
	}
}

func (g *gallery) OnCommand(ctx *room.Ctx, p *room.Player, name string, data room.Data) {
	g.Game.OnCommand(ctx, p, name, data)
	ctx.Projectiles.Launch(room.Launch{Kind: "bolt"})
}

// offline runs a test in virtual time. After lets some pass, and runs a frame.
func offline(t *testing.T, test func(t *testing.T, s *client.Session, after func(ms float64) int, log *strings.Builder)) {
	synctest.Test(t, func(t *testing.T) {
		var log strings.Builder
		game := &gallery{servertest.Game{Settings: room.Config{TickHz: 20, Preset: room.Preset{Params: preset.Params{"speed": 20}}}}}
		s, err := client.PlayOffline(game, client.OfflineOptions{Name: "Ann", Logger: slog.New(slog.NewTextHandler(&log, nil))})
		if err != nil {
			t.Fatal(err)
		}
		defer s.Leave()
		test(t, s, func(ms float64) int {
			time.Sleep(time.Duration(ms * float64(time.Millisecond)))
			return s.Frame()
		}, &log)
	})
}

func TestOfflineABodyIsDrawnBetweenTicksAndAGapIsAPause(t *testing.T) {
	offline(t, func(t *testing.T, s *client.Session, after func(float64) int, _ *strings.Builder) {
		if players := s.Players(); len(players) != 1 || players[0].Name != "Ann" || s.Me().Owner != s.ID() || !s.Prediction().Active {
			t.Fatalf("it has the players %+v, and %+v", players, s.Prediction())
		}
		s.Input.MoveX = 1
		for _, want := range []struct{ ms, ticks, x float64 }{{50, 1, 0}, {12.5, 0, 0.25}, {12.5, 0, 0.5}, {25, 1, 1}, {25, 0, 1.5}, {60_000, 1, 2.5}} {
			if ticks := after(want.ms); float64(ticks) != want.ticks || math.Abs(float64(s.Me().X)-want.x) > 1e-5 {
				t.Errorf("it ran %d ticks and drew x at %v; want %+v", ticks, s.Me().X, want)
			}
		}
		if final := s.Confirmed(); final.Tick != 4 || s.ViewTick() != 3.5 || final.Entities[0].X != 3 {
			t.Errorf("the view is at %v of %+v", s.ViewTick(), final)
		}
	})
}

func TestOfflineShotsGetTheIDsThatWereForetoldAndATapCountsOnce(t *testing.T) {
	offline(t, func(t *testing.T, s *client.Session, after func(float64) int, _ *strings.Builder) {
		after(100)
		if _, err := s.PredictProjectile(room.Launch{}); err == nil {
			t.Error("a launch without a kind was taken")
		}
		shot, _ := s.PredictProjectile(room.Launch{Kind: "bolt"})
		cast, _ := s.SendProjectiles("cast", "", room.Launch{Kind: "bolt"})
		s.Input.Buttons = 1
		after(10)
		s.Input.Buttons = 0
		after(200)
		var drawn []string
		for _, e := range s.Entities() {
			drawn = append(drawn, e.ID)
		}
		if want := "[p1 p1.3.0 p1.c1.0]"; fmt.Sprint(drawn) != want || fmt.Sprint(append([]string{"p1", shot}, cast...)) != want {
			t.Errorf("it foretold %s and %s, and draws %s", shot, cast, drawn)
		}
	})
}

func TestOfflineCommandsRunBeforeALeaveAndLogsAndFaultsAreKept(t *testing.T) {
	offline(t, func(t *testing.T, s *client.Session, after func(float64) int, log *strings.Builder) {
		var heard []string
		for _, eventType := range []string{"$players", "said", "$status"} {
			s.OnConfirmed(eventType, func(e client.Event) { heard = append(heard, e.Type) })
		}
		if s.Send("fail", "") != nil || s.Send("log", "bye") != nil {
			t.Fatal("a command was refused")
		}
		s.Leave()
		if after(50) != 0 || fmt.Sprint(heard) != "[$players said $status]" || servertest.Code(s.Err()) != "left" || s.Send("log", "") == nil {
			t.Errorf("it heard %s, and ended with %v", heard, s.Err())
		}
		if text := log.String(); !strings.Contains(text, "cannot obey Ann") || !strings.Contains(text, "text=Ann") {
			t.Errorf("the log is %q", text)
		}
	})
}

type secretive struct {
	servertest.Game
	Private map[string]int
}

func TestOfflineAGameThatHidesOrKicksIsRefused(t *testing.T) {
	for says, game := range map[string]room.Game{"has the field Private": &secretive{}, "(revoked)": &bouncer{}} {
		if _, err := client.PlayOffline(game, client.OfflineOptions{}); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("got %v, want %q", err, says)
		}
	}
}
