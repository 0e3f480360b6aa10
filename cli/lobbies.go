package cli

import (
	"slices"

	"github.com/sametick/sametick/server"
)

// anyNamespace stands for every relay game in --lobbies.
const anyNamespace = "any"

// game is the one to serve. Without one, --lobbies makes a server of lobbies alone.
func (c *serveCommand) game(p *program) (Game, error) {
	if c.Game == "" && len(c.Lobbies) > 0 {
		return Game{Name: "lobbies"}, nil
	}
	game, err := p.anyGame(c.Game)
	if err == nil && game.isRelay() && (c.Sync != "" || c.Record != "") {
		err = usagef("%s is a relay game, which has no rooms; leave --sync and --record out", game.Name)
	}
	return game, err
}

func (c *serveCommand) lobbies() *server.Lobbies {
	switch {
	case len(c.Lobbies) == 0:
		return nil
	case slices.Contains(c.Lobbies, anyNamespace):
		return &server.Lobbies{}
	}
	return &server.Lobbies{Games: c.Lobbies}
}
