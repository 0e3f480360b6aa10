// Package crowded is the benchmarks' rooms in which every player sees everything: the arena with many players, and
// with many moving entities.
package crowded

import (
	"strconv"

	"github.com/sametick/sametick/examples/arena"
	"github.com/sametick/sametick/room"
)

// HerdPlayers are few, since each bot decodes the whole herd, on the server's machine.
const HerdPlayers = 4

const (
	// entitiesAPlayer is a body, and more bolts than can be in flight.
	entitiesAPlayer = 8
	edge            = 20  // of the arena
	pace            = 0.1 // units a tick
)

type game struct {
	arena.Arena
	Seats, Sheep int
}

// Melee is the arena with more seats.
func Melee(seats int) room.Game { return &game{Arena: *arena.New().(*arena.Arena), Seats: seats} }

// Herd is the arena with sheep, each of which moves on every tick.
func Herd(sheep int) room.Game {
	return &game{Arena: *arena.New().(*arena.Arena), Seats: HerdPlayers, Sheep: sheep}
}

func (g *game) Config() room.Config {
	config := g.Arena.Config()
	config.MaxPlayers, config.MaxEntities = g.Seats, g.Seats*entitiesAPlayer+g.Sheep
	return config
}

func (g *game) Init(ctx *room.Ctx) {
	for i := range g.Sheep {
		ctx.Entities.Spawn("s"+strconv.Itoa(i), room.Fields{Kind: "sheep", X: float32(ctx.Between(-edge, edge)), Y: float32(ctx.Between(-edge, edge))})
	}
}

func (g *game) Step(ctx *room.Ctx) {
	g.Arena.Step(ctx)
	for sheep := range ctx.Entities.All("sheep") {
		if sheep.X += pace; sheep.X > edge {
			sheep.X = -edge
		}
	}
}
