// Stairs is a firstperson game, served as a developer's own would be. Along +x
// are four stairs, a landing and a wall, and along -x a ramp to a wall. The
// command "restart" gives the stairs another rise.
package main

import (
	"cmp"
	"embed"

	"github.com/sametick/sametick/cli"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/sim/collide"
)

type stairs struct{}

type level struct{ Rise float64 }

func (*stairs) Config() room.Config {
	return room.Config{TickHz: 60, MaxPlayers: 4, Preset: room.Preset{Name: "firstperson"}}
}

func (*stairs) Setup(config *room.Config, options room.Data) (err error) {
	var chosen level
	if err := options.DecodeStrict(&chosen); err != nil {
		return err
	}
	spec := collide.Spec{
		Boxes: []collide.Box{{-512, -512, -32, 512, 512, 0}, {256, -512, 0, 288, 512, 256}, {-288, -512, 0, -256, 512, 256}},
		Ramps: []collide.Ramp{{-256, -512, 0, -64, 512, 96, 0, 96, 0}},
	}
	for stair := 1.0; stair <= 4; stair++ {
		spec.Boxes = append(spec.Boxes, collide.Box{32 + 32*stair, -512, 0, 256, 512, cmp.Or(chosen.Rise, 16) * stair})
	}
	config.World, err = collide.New(spec)
	return err
}

func (*stairs) OnJoin(ctx *room.Ctx, p *room.Player) {
	ctx.Entities.Spawn(p.ID, room.Fields{Kind: "runner", Owner: p.ID})
}

func (*stairs) OnCommand(ctx *room.Ctx, _ *room.Player, name string, data room.Data) {
	if name == "restart" {
		ctx.Restart(data)
	}
}

//go:embed page
var files embed.FS

func main() {
	cli.Main(cli.Options{Games: []cli.Game{
		{Name: "stairs", New: func() room.Game { return &stairs{} }, Files: files, Page: "page/index.html"},
	}})
}
