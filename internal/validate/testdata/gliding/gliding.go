// Package gliding is a scene with a planted fused operation.
package gliding

import (
	"github.com/sametick/sametick/behavior"
	"github.com/sametick/sametick/room"
)

type flight struct{ X, Speed float64 }

var glider = &behavior.Behavior[flight, behavior.None]{
	Name:   "glider",
	Update: func(ctx *behavior.Ctx[flight, behavior.None], dt float64) { ctx.State.X += ctx.State.Speed * dt },
}

var New = behavior.Must(behavior.Define(behavior.Scene{
	Config:   room.Config{TickHz: 10},
	Entities: []behavior.Spec{{ID: "kite", Behaviors: []behavior.Use{glider}}},
}))
