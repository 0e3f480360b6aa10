package behavior_test

import (
	"fmt"

	"github.com/sametick/sametick/behavior"
	"github.com/sametick/sametick/room"
)

// A rocket flies at a target, and tells the scorer when it is there.
func Example() {
	type (
		flight    struct{ Speed float64 }
		rocketCtx = behavior.Ctx[behavior.None, flight]
		score     struct{ Points int }
		scorerCtx = behavior.Ctx[score, behavior.None]
	)
	rocket := &behavior.Behavior[behavior.None, flight]{
		Name: "rocket",
		Update: func(ctx *rocketCtx, dt float64) {
			if target := ctx.World.Find("target"); ctx.Entity.MoveToward(target.Position(), ctx.Props.Speed*dt) {
				ctx.Events.EmitTo(target.ID(), "hit", 10)
				ctx.World.Despawn(ctx.Entity)
			}
		},
	}
	scorer := &behavior.Behavior[score, behavior.None]{
		Name:          "scorer",
		ConfirmedOnly: true,
		Init: func(ctx *scorerCtx) {
			ctx.World.Spawn(behavior.Spec{Prefab: "rocket"})
			ctx.World.Spawn(behavior.Spec{Prefab: "rocket", Props: flight{Speed: 30}})
		},
		OnEvent: func(ctx *scorerCtx, event behavior.Event) {
			if event.Name == "hit" {
				ctx.State.Points += behavior.DataOf[int](event)
				ctx.HUD.Score(float64(ctx.State.Points))
				ctx.Log(event.From, "hit at frame", ctx.Time.Frame())
			}
		},
	}
	newGame := behavior.Must(behavior.Define(behavior.Scene{
		Prefabs:  map[string]behavior.Spec{"rocket": {Behaviors: []behavior.Use{rocket.With(flight{Speed: 15})}}},
		Entities: []behavior.Spec{{ID: "target", Position: behavior.Vec3{X: 10}, Behaviors: []behavior.Use{scorer}}},
	}))

	r, _ := room.New(newGame(), room.Header{})
	for range 60 {
		for _, line := range r.Step(&room.Frame{}).Logs {
			fmt.Println(line)
		}
	}
	var shared behavior.Shared
	_ = r.Shared().Decode(&shared)
	fmt.Println("score:", *shared.HUD.Score)
	// Output:
	// rocket#2 hit at frame 20
	// rocket#1 hit at frame 40
	// score: 20
}
