// Pellets serves and loads the benchmarks' big room, with the commands of sametick.
package main

import (
	"github.com/sametick/sametick/cli"
	"github.com/sametick/sametick/internal/workload/pellets"
	"github.com/sametick/sametick/room"
)

func main() {
	cli.Main(cli.Options{Games: []cli.Game{
		{Name: "pellets", New: func() room.Game { return pellets.New(1) }},
		{Name: "tenfold", New: func() room.Game { return pellets.New(10) }},
	}})
}
