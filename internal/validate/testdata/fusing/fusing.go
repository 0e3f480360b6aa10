// Package fusing is a game with a planted fused operation.
package fusing

import "github.com/sametick/sametick/room"

type Game struct{ X, Speed float64 }

func (*Game) Config() room.Config { return room.Config{TickHz: 10} }

func (g *Game) Step(ctx *room.Ctx) { g.X += g.Speed * ctx.DT }
