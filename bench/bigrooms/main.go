// Bigrooms serves and loads the benchmarks' big rooms, with the commands of sametick.
package main

import (
	"github.com/sametick/sametick/cli"
	"github.com/sametick/sametick/internal/workload/crowded"
	"github.com/sametick/sametick/internal/workload/pellets"
	"github.com/sametick/sametick/room"
)

func main() {
	cli.Main(cli.Options{Games: []cli.Game{
		{Name: "pellets", New: func() room.Game { return pellets.New(1) }},
		{Name: "tenfold", New: func() room.Game { return pellets.New(10) }},
		{Name: "melee-64", New: func() room.Game { return crowded.Melee(64) }},
		{Name: "melee-256", New: func() room.Game { return crowded.Melee(256) }},
		{Name: "herd-1000", New: func() room.Game { return crowded.Herd(1000) }},
		{Name: "herd-10000", New: func() room.Game { return crowded.Herd(10_000) }},
	}})
}
