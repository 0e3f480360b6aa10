package room_test

import (
	"testing"

	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/sim/collide"
)

// onFoot has a floor, and a wall 60 high from x 200 to 210.
func onFoot(t *testing.T) room.Config {
	world, err := collide.New(collide.Spec{Boxes: []collide.Box{{-1000, -1000, -10, 1000, 1000, 0}, {200, -100, 0, 210, 100, 60}}})
	if err != nil {
		t.Fatal(err)
	}
	return room.Config{TickHz: 60, Preset: room.Preset{Name: "firstperson"}, World: world, LagComp: room.LagComp{Buttons: 8}}
}

func (s *stage) shoot(view room.View, height float64, targets room.Targets) (hits []string) {
	s.aiming(view, func(ctx *room.Ctx) {
		hits = listed(ctx.Rewind.Hitscan(room.Vec3{Z: height}, room.Vec3{X: 5}, 1000, targets))
	})
	return hits
}

func TestThePresetMovesInTheConfigsWorld(t *testing.T) {
	config := onFoot(t)
	s := open(t, config, "a")
	for range 120 {
		s.play(inputs("a", room.Input{MoveX: 1}))
	}
	if a := s.entity("a"); a.X < 183.9 || a.X > 184 || a.Z < 0 || a.Z > 0.1 {
		t.Errorf("a hull 32 wide ran at the wall, and stands at %v", a.Position())
	}
	shows(t, s.room.Config().Preset.Params["world"] == float64(config.World.Hash()), "true")
}

func TestAHitscanStopsAtAWall(t *testing.T) {
	s := open(t, onFoot(t), "a", "b", "c")
	s.do(func(ctx *room.Ctx) { ctx.Entities.Get("b").X, ctx.Entities.Get("c").X = 100, 300 })
	shows(t, s.shoot(room.View{}, 64, room.Targets{}), "[b@84 c@284]")
	shows(t, s.shoot(room.View{}, 59, room.Targets{}), "[b@84]")
	shows(t, s.shoot(room.View{}, 0.5, room.Targets{Radius: 0.5001}), "[b@99.99]")
}

func TestAHitscanTestsTheHullAsDuckedAsItWasSeen(t *testing.T) {
	s := open(t, onFoot(t), "a", "b")
	s.do(func(ctx *room.Ctx) { ctx.Entities.Get("b").X = 100 })
	s.do(func(ctx *room.Ctx) { ctx.Entities.Get("b").Duck = 1 })
	standing, halfway := room.View{From: 2, To: 2}, room.View{From: 2, To: 3, Share: 0.5}
	for view, top := range map[room.View]float64{standing: 72, halfway: 63, {}: 54} {
		shows(t, s.shoot(view, top-0.01, room.Targets{}), "[b@84]")
		shows(t, s.shoot(view, top+0.01, room.Targets{}), "[]")
	}
}

func TestASweepWithoutARadiusTestsHullsAmongManyEntities(t *testing.T) {
	s := open(t, onFoot(t), "a")
	s.do(func(ctx *room.Ctx) {
		for i := range 100 {
			ctx.Entities.Spawn(string(rune('A'+i))+"!", room.Fields{Kind: "player", X: 500, Y: float32(100 * i)})
		}
		inside := ctx.Projectiles.Launch(room.Launch{ID: "inside", Kind: "bolt", From: room.Vec3{X: 515, Y: 115, Z: 71}})
		shows(t, listed(ctx.Projectiles.Sweep(inside, room.Targets{})), "[B!@0]")
		ctx.Projectiles.Launch(room.Launch{ID: "bolt", Kind: "bolt", From: room.Vec3{X: 450, Y: 15, Z: 71}, Velocity: room.Vec3{X: 6000}})
	})
	s.do(func(ctx *room.Ctx) {
		shows(t, listed(ctx.Projectiles.Sweep(ctx.Entities.Get("bolt"), room.Targets{})), "[A!@34]")
	})
}

func TestTargetsNeedARadiusWhereThePresetHasNoHull(t *testing.T) {
	s := open(t, tenHz(), "a")
	s.do(func(ctx *room.Ctx) {
		_ = s.refuses(ctx, "0 for the hull of a preset that has one", func() { ctx.Rewind.Hitscan(room.Vec3{}, room.Vec3{X: 1}, 1, room.Targets{}) })
		if _, found := ctx.World.Raycast(collide.Vec3{}, collide.Vec3{Z: -1}, 1e6); found {
			t.Error("a room without a world has a solid")
		}
	})
}

func TestABadPresetParameterIsRefusedAtLoadByName(t *testing.T) {
	config := onFoot(t)
	for says, params := range map[string]map[string]float64{`"jumpHeight"`: {"jumpHeight": 1}, `"substeps" is 9`: {"substeps": 9}} {
		config.Preset.Params = params
		_, err := room.New(&stage{scene{config: config}}, room.Header{})
		failsWith(t, err, says)
	}
}
