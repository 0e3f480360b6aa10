package room_test

import (
	"errors"
	"fmt"
	"math"
	"testing"

	"github.com/sametick/sametick/internal/backstage"
	"github.com/sametick/sametick/room"
)

func players(radius float64) room.Targets {
	return room.Targets{Kinds: []string{"player"}, Radius: radius}
}

func TestAShotIsNamedForItsInputOrCommand(t *testing.T) {
	s := open(t, tenHz(), "a")
	fire := func(ctx *room.Ctx) {
		_ = s.refuses(ctx, "the engine gives the id", func() { ctx.Projectiles.Launch(room.Launch{ID: "mine", Kind: "bolt"}) })
		ctx.Projectiles.Launch(room.Launch{Kind: "bolt"})
		ctx.Projectiles.Launch(room.Launch{Kind: "bolt"}).Owner = "a"
	}
	s.input = func(ctx *room.Ctx, _ *room.Player, _ room.Input) { fire(ctx) }
	s.command = func(ctx *room.Ctx, _ *room.Player, name string) {
		if name == "shoot" {
			fire(ctx)
		}
	}
	s.play(inputs("a", room.Input{Seq: 7}))
	s.play(inputs("a", room.Input{Seq: 7}, room.Input{Seq: 8})) // a neutral input repeats the number
	s.play(commands("a", "chat", "shoot"))
	shows(t, backstage.Of(s.room).Shots(), "[{a 2 true 0} {a 2 true 1}]")
	s.do(func(ctx *room.Ctx) {
		e := ctx.Entities.Get("a.c2.1")
		shows(t, fmt.Sprintf("%q %q %d", e.Src(), e.Owner, e.T0()), `"a" "" 4`)
		shows(t, ids(ctx, "bolt"), "[a.7.0 a.7.1 a.7.2 a.7.3 a.8.0 a.8.1 a.c2.0 a.c2.1]")
	})
}

func TestOtherHooksLaunchUnderTheirOwnIDAndInitNever(t *testing.T) {
	s := open(t, tenHz())
	launch := func(ctx *room.Ctx, id string) {
		_ = s.refuses(ctx, "the id is 0 bytes", func() { ctx.Projectiles.Launch(room.Launch{Kind: "trap"}) })
		if e := ctx.Projectiles.Launch(room.Launch{ID: id, Kind: "trap"}); e.Src() != "" || e.T0() != ctx.Tick {
			t.Errorf("launched %+v", e.State())
		}
	}
	s.join = func(ctx *room.Ctx, _ *room.Player) { launch(ctx, "join") }
	s.leave = func(ctx *room.Ctx, _ *room.Player, _ room.LeaveReason) { launch(ctx, "leave") }
	s.play(room.Frame{Joins: joins("a")})
	s.play(room.Frame{Leaves: []room.Leave{{Player: "a"}}})
	s.do(func(ctx *room.Ctx) { launch(ctx, "step"); shows(t, ids(ctx, ""), "[join leave step]") })

	_, err := room.New(&stage{scene{init: func(ctx *room.Ctx) { ctx.Projectiles.Launch(room.Launch{ID: "x", Kind: "trap"}) }}}, room.Header{})
	failsWith(t, err, "Init steps no tick")
}

func TestAFlightIsAParabolaAndIsWrittenOnce(t *testing.T) {
	s := open(t, tenHz())
	s.do(func(ctx *room.Ctx) {
		ctx.Projectiles.Launch(room.Launch{ID: "lob", Kind: "bolt", From: room.Vec3{X: 1, Y: 2, Z: 0.1}, Velocity: room.Vec3{X: 3, Y: -4, Z: 20}, G: 10})
	})
	check := func(got room.Flight, seconds float64) {
		t.Helper()
		want := room.Vec3{X: 1 + 3*seconds, Y: 2 - 4*seconds, Z: float64(float32(0.1)) + 20*seconds - 5*seconds*seconds}
		if got.Position.Sub(want).Length() > 1e-10 || got.Velocity.Sub(room.Vec3{X: 3, Y: -4, Z: 20 - 10*seconds}).Length() > 1e-10 {
			t.Fatalf("after %v s it is %+v, want %+v", seconds, got, want)
		}
	}
	for tick := 1.0; tick < 200; tick++ {
		s.do(func(ctx *room.Ctx) {
			check(ctx.Projectiles.At(ctx.Entities.Get("lob")), tick/10)
			check(ctx.Projectiles.AtTick(ctx.Entities.Get("lob"), 2+tick/8), tick/80)
		})
		shows(t, s.changes(), "[]")
	}
}

func TestARelaunchReplacesTheFlightWholeAndAnUpdateKeepsItsTick(t *testing.T) {
	s := open(t, tenHz(), "a")
	s.input = func(ctx *room.Ctx, _ *room.Player, _ room.Input) {
		ctx.Projectiles.Launch(room.Launch{Kind: "ball", Velocity: room.Vec3{X: 10}, G: 9, HP: 1, Flags: 2, Data: "d"})
	}
	s.play(inputs("a", room.Input{Seq: 1}))
	s.do(func(ctx *room.Ctx) {
		ball := ctx.Entities.Get("a.1.0")
		ball.X = 100
		shows(t, ctx.Projectiles.At(ball).Position.X, "101")
	})
	s.do(func(ctx *room.Ctx) {
		ctx.Projectiles.Launch(room.Launch{ID: "a.1.0", Kind: "ball", Velocity: room.Vec3{Y: 5}})
	})
	want := room.EntityState{ID: "a.1.0", Fields: room.Fields{Kind: "ball", VY: 5, Cap: 1}, T0: 4}
	if got := s.entity("a.1.0"); got != want || len(s.changes()) != 1 || s.changes()[0].New {
		t.Errorf("got %+v, by %+v", got, s.changes())
	}
}

func TestALoopGoesOnAfterRelaunchingAsAnotherKind(t *testing.T) {
	s := open(t, tenHz())
	s.do(func(ctx *room.Ctx) {
		for i, kind := range []string{"rocket", "shard", "rocket"} {
			ctx.Projectiles.Launch(room.Launch{ID: fmt.Sprint(i), Kind: kind})
		}
	})
	s.do(func(ctx *room.Ctx) {
		var met []string
		for e := range ctx.Entities.All("rocket") {
			met = append(met, ctx.Projectiles.Launch(room.Launch{ID: e.ID(), Kind: "shard"}).ID())
		}
		shows(t, met, "[0 2]")
	})
	s.do(func(ctx *room.Ctx) { shows(t, []any{ids(ctx, "rocket"), ids(ctx, "shard")}, "[[] [0 1 2]]") })
}

func TestASweepFindsWhatOneTicksPathCrossedNearestFirst(t *testing.T) {
	s := open(t, tenHz())
	s.do(func(ctx *room.Ctx) {
		for id, at := range map[string]room.Vec3{
			"behind": {X: -6}, "grazed": {X: 50, Y: 3}, "twin": {X: 50, Z: -3}, "near": {X: 20}, "wide": {X: 30, Y: 5.01}, "far": {X: 150},
		} {
			ctx.Entities.Spawn(id, room.Fields{Kind: "player"}).SetPosition(at)
		}
		ctx.Entities.Spawn("crate", room.Fields{Kind: "crate", X: 10})
		ctx.Projectiles.Launch(room.Launch{ID: "mine", Kind: "bolt", From: room.Vec3{X: 70}})
		shows(t, listed(ctx.Projectiles.Sweep(ctx.Projectiles.Launch(room.Launch{ID: "fast", Kind: "bolt", Velocity: room.Vec3{X: 1000}}), players(5))), "[]")
	})
	s.do(func(ctx *room.Ctx) {
		sweep := func(kinds ...string) []string {
			return listed(ctx.Projectiles.Sweep(ctx.Entities.Get("fast"), room.Targets{Kinds: kinds, Radius: 5}))
		}
		shows(t, sweep("player", "player"), "[near@15 grazed@46 twin@46]") // 3, 4, 5
		shows(t, sweep(), "[crate@5 near@15 grazed@46 twin@46]")
		shows(t, sweep("bolt"), "[mine@65]")
	})
	s.do(func(ctx *room.Ctx) {
		shows(t, listed(ctx.Projectiles.Sweep(ctx.Entities.Get("fast"), players(5))), "[far@45]")
		_ = s.refuses(ctx, "not a projectile", func() { ctx.Projectiles.Sweep(ctx.Entities.Get("crate"), players(5)) })
		_ = s.refuses(ctx, "the radius is NaN", func() { ctx.Projectiles.Sweep(ctx.Entities.Get("fast"), players(math.NaN())) })
	})
}

func TestAPointBlankShotHitsWhereBodiesStandAfterTheTicksInputs(t *testing.T) {
	s := open(t, tenHz(), "a", "b", "c")
	s.do(func(ctx *room.Ctx) { ctx.Entities.Get("b").X, ctx.Entities.Get("c").X = 1.25, 2 })
	s.command = func(ctx *room.Ctx, _ *room.Player, _ string) {
		ctx.Projectiles.Launch(room.Launch{Kind: "bolt", Velocity: room.Vec3{X: 100}})
	}
	s.step = func(ctx *room.Ctx) {
		bolt := ctx.Entities.Get("a.c1.0")
		shows(t, listed(ctx.Projectiles.Sweep(bolt, players(0.5))), "[a@0 b@0]")
		ctx.Entities.Remove(bolt)
	}
	s.play(room.Frame{Turns: append(commands("a", "shoot").Turns, inputs("b", room.Input{MoveX: -1}).Turns...)})
	shows(t, []int{len(backstage.Of(s.room).Shots()), len(s.changes())}, "[1 1]")
}

func TestALaunchPastALimitIsRefusedWithNothingChanged(t *testing.T) {
	s := open(t, tenHz(), "a")
	for range 2 {
		s.do(func(ctx *room.Ctx) {
			for says, launch := range map[string]room.Launch{
				"needs a kind": {ID: "0"}, "not a projectile": {ID: "a", Kind: "k"},
				"g is -1": {ID: "0", Kind: "k", G: -1}, "g is 1001": {ID: "0", Kind: "k", G: 1001}, "g is NaN": {ID: "0", Kind: "k", G: math.NaN()},
				"x is 2e+09": {ID: "0", Kind: "k", From: room.Vec3{X: 2e9}}, "vy is NaN": {ID: "0", Kind: "k", Velocity: room.Vec3{Y: math.NaN()}},
			} {
				_ = s.refuses(ctx, says, func() { ctx.Projectiles.Launch(launch) })
			}
			for i := range 224 {
				ctx.Projectiles.Launch(room.Launch{ID: fmt.Sprint(i), Kind: "k", G: 1000})
			}
			if err := s.refuses(ctx, "224 launches", func() { ctx.Projectiles.Launch(room.Launch{ID: "0", Kind: "other"}) }); !errors.Is(err, room.ErrLimit) {
				t.Errorf("%v is not ErrLimit", err)
			}
		})
	}
}
