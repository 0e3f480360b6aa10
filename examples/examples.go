// Package examples lists the games that are built into the sametick command.
package examples

import (
	"embed"

	"github.com/sametick/sametick/cli"
	"github.com/sametick/sametick/examples/arena"
	"github.com/sametick/sametick/examples/moba"
	"github.com/sametick/sametick/examples/skatepark"
)

//go:embed *
var files embed.FS

// Games returns the examples. The first is the one that `dev` plays by default.
func Games() []cli.Game {
	return []cli.Game{
		{Name: "arena", New: arena.New, Bot: arena.NewBot, Files: files, Page: "arena/page/index.html"},
		{Name: "moba", New: moba.New, Bot: moba.NewBot, Predict: moba.Prediction(), Files: files, Page: "moba/page/index.html"},
		{Name: "bolts", Files: files, Project: "bolts"},
		{Name: "shooter", Files: files, Project: "shooter"},
		{Name: "carball", Files: files, Project: "carball"},
		{Name: "drones", Files: files, Project: "drones"},
		{Name: "skatepark", RelayBot: skatepark.NewBot, Files: files, Project: "skatepark"},
		{Name: "platformer", Files: files, Project: "platformer"},
		{Name: "crates", Files: files, Project: "crates"},
	}
}
