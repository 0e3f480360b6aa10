// Package examples lists the games that are built into the sametick command.
package examples

import (
	"embed"
	"io/fs"

	"github.com/sametick/sametick/cli"
	"github.com/sametick/sametick/examples/arena"
)

//go:embed *
var files embed.FS

// Games returns the examples. The first is the one that `dev` plays by default.
func Games() []cli.Game {
	game := cli.Game{Name: "arena", New: arena.New}
	const page = "arena/page/index.html"
	if _, err := fs.Stat(files, page); err == nil {
		game.Files, game.Page = files, page
	}
	return []cli.Game{game}
}
