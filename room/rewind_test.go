package room_test

import (
	"math"
	"testing"

	"github.com/sametick/sametick/room"
)

// crossing has b at x 10, and at y equal to the tick, until a last one.
func crossing(t *testing.T, config room.Config, last int) *stage {
	s := open(t, config, "a", "b")
	for s.room.Tick() < last {
		s.do(func(ctx *room.Ctx) { ctx.Entities.Get("b").SetPosition(room.Vec3{X: 10, Y: float64(ctx.Tick)}) })
	}
	return s
}

// aiming runs a command of a's, with a view.
func (s *stage) aiming(view room.View, look func(*room.Ctx)) {
	s.command = func(ctx *room.Ctx, _ *room.Player, _ string) { look(ctx) }
	s.play(room.Frame{Turns: []room.Turn{{Player: "a", Commands: []room.Command{{View: view}}}}})
}

func (s *stage) seen(view room.View) (pose room.Pose) {
	s.aiming(view, func(ctx *room.Ctx) { pose = ctx.Rewind.At(ctx.Entities.Get("b")) })
	return pose
}

func TestAViewShowsBodiesBetweenItsTwoTicks(t *testing.T) {
	for view, want := range map[room.View]float64{
		{}:                              50,
		{From: 46, To: 48, Share: 0.25}: 46.5,
		{From: 49, To: 50, Share: 1}:    50,
		{From: 43, To: 45}:              43, // 600 ms back, and the span of a blend
		{From: 48, To: 51}:              50, // what follows could not have been seen
		{From: 48, To: 47}:              50,
		{From: 47, To: 48, Share: 2}:    50,
		{From: 47, To: 48, Own: nan}:    50,
	} {
		if got := crossing(t, tenHz(), 50).seen(view).Position; got != (room.Vec3{X: 10, Y: want}) {
			t.Errorf("%+v shows %v, want y %v", view, got, want)
		}
	}
	shows(t, crossing(t, room.Config{}, 50).seen(room.View{From: 47, To: 48}).Position.Y, "50")
}

func TestAViewShowsPositionsAsTheyWereSent(t *testing.T) {
	config := tenHz()
	config.Precision = 4
	shows(t, crossing(t, config, 10).seen(room.View{From: 5, To: 7, Share: 0.25}).Position, "{12 5 0}")
}

func TestAHitscanHitsWhatTheShooterSawAndNeverTheShooter(t *testing.T) {
	s := crossing(t, tenHz(), 10)
	scan := func(ctx *room.Ctx, y, reach float64) []string {
		return listed(ctx.Rewind.Hitscan(room.Vec3{X: -2, Y: y}, room.Vec3{X: 3}, reach, players(0.5)))
	}
	s.aiming(room.View{From: 7, To: 8}, func(ctx *room.Ctx) {
		shows(t, [][]string{scan(ctx, 7, 11.5), scan(ctx, 7, 11.4), scan(ctx, 10, 99), scan(ctx, 0, 99)}, "[[b@11.5] [] [] []]")
		for _, direction := range []room.Vec3{{}, {X: math.NaN()}, {X: math.Inf(1)}} {
			_ = s.refuses(ctx, "hitscan: it needs", func() { ctx.Rewind.Hitscan(room.Vec3{}, direction, 1, players(1)) })
		}
	})
	s.do(func(ctx *room.Ctx) {
		shows(t, [][]string{scan(ctx, 7, 99), scan(ctx, 10, 99), scan(ctx, 0, 99)}, "[[] [b@11.5] [a@1.5]]")
	})
}

func TestARespawnIsNeverSeenInBetween(t *testing.T) {
	s := crossing(t, tenHz(), 10)
	s.do(func(ctx *room.Ctx) { ctx.Entities.Get("b").Y, ctx.Entities.Get("b").Epoch = 500, 1 })
	for share, want := range map[float32]room.Pose{
		0.5: {Position: room.Vec3{X: 10, Y: 10}},
		1:   {Position: room.Vec3{X: 10, Y: 500}, Epoch: 1},
	} {
		if got := s.seen(room.View{From: 10, To: 11, Share: share}); got != want {
			t.Errorf("%v of the way it is %+v", share, got)
		}
	}
}

func TestAReusedIDHasNoneOfTheOldHistory(t *testing.T) {
	s := crossing(t, tenHz(), 10)
	s.do(func(ctx *room.Ctx) { ctx.Entities.Remove(ctx.Entities.Get("b")) })
	s.do(func(ctx *room.Ctx) { ctx.Entities.Spawn("b", room.Fields{Y: -1}) })
	shows(t, s.seen(room.View{From: 9, To: 10}).Position, "{0 -1 0}")
}

func TestTheOriginIsWhereTheShooterDrewTheirOwnBody(t *testing.T) {
	s := open(t, tenHz(), "a")
	for range 5 {
		s.play(inputs("a", room.Input{MoveX: 1}))
	}
	for own, want := range map[float32]float64{0: 5, 0.25: 4.75, 2.5: 2.5, 99: 0, inf: 0} {
		s.aiming(room.View{From: 5, To: 6, Own: own}, func(ctx *room.Ctx) {
			if got := ctx.Rewind.Origin(); got.X != want || ctx.Rewind.At(ctx.Entities.Get("a")).Position != got {
				t.Errorf("%v inputs behind it is at %v, want %v", own, got, want)
			}
		})
	}
}
