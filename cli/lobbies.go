package cli

import (
	"slices"

	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/server"
)

// anyNamespace stands for every relay game in --lobbies.
const anyNamespace = "any"

// games are those to serve. Without any, --lobbies makes a server of lobbies alone.
func (c *serveCommand) games(p *program) (games []Game, err error) {
	if len(c.Games) == 0 && len(c.Lobbies) > 0 {
		return []Game{{Name: "lobbies"}}, nil
	} else if len(c.Games) == 0 {
		c.Games = []string{""}
	}
	for _, name := range c.Games {
		game, err := p.anyGame(name)
		if err != nil {
			return nil, err
		}
		if slices.Contains(namesOf(games), game.Name) {
			return nil, usagef("two games are called %s; each needs a name of its own", game.Name)
		}
		game.sync = room.Sync(c.Sync)
		games = append(games, game)
	}
	if !slices.ContainsFunc(games, func(g Game) bool { return !g.isRelay() }) && (c.Sync != "" || c.Record != "") {
		return nil, usagef("%s is a relay game, which has no rooms; leave --sync and --record out", games[0].Name)
	}
	return games, nil
}

func (c *serveCommand) lobbies(games []Game) *server.Lobbies {
	switch {
	case len(c.Lobbies) == 0 && !slices.ContainsFunc(games, Game.isRelay):
		return nil
	case slices.Contains(c.Lobbies, anyNamespace):
		return &server.Lobbies{}
	}
	return &server.Lobbies{Games: c.Lobbies}
}
