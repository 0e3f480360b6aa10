package roomtest_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/roomtest"
)

// Restarts change the radius and the preset's speed while clients are cut off, asleep or reloading.
func TestViewsAndDataConvergeThroughRestartsAndOutages(t *testing.T) {
	for _, seed := range settings[uint64](0, 1, 2, 3, 4, 5, 6, 7) {
		config, random := foggy(), rand.New(rand.NewPCG(seed, 0))
		p := start(t, config, roomtest.Options{Seed: seed, Network: terrible()})
		p.setup = func(config *room.Config, options room.Data) error {
			var n float64
			err := options.Decode(&n)
			config.MaxSpectators = 1
			config.ViewRadius, config.Preset.Params["speed"], config.Preset.Params["arena"] = 10*n, 3+n, 30
			return err
		}
		packets := p.Overhear()
		clients := []*roomtest.Client{p.Join("ann"), p.Join("bob"), p.Join("cy"), p.spectate()}
		p.onJoin = func(ctx *room.Ctx, player *room.Player) {
			ctx.Entities.Get(player.ID).VisibleTo = room.OnlyTeam(player.Team)
		}
		for round := range 4 {
			p.step = func(ctx *room.Ctx) {
				for range random.IntN(8) {
					upset(ctx, random)
				}
				owner := ctx.Players[random.IntN(3)].ID
				p.game.Shared, p.game.Private[owner] = &ledger{First: ctx.Tick}, &ledger{First: ctx.Tick, Note: "only for " + owner}
				if random.IntN(40) == 0 {
					ctx.Restart(random.IntN(3))
				}
			}
			for _, c := range clients {
				c.Bot = wander
			}
			clients[(round+1)%4].Disconnect(3 * second)
			clients[(round+2)%4].Sleep(4 * second)
			p.Run(2 * second)
			if round > 0 && round < 3 { // a reloaded client has no name, so ann's and the spectator's packets stay apart
				clients[round] = clients[round].Reload()
			}
			p.Run(2 * second)
			p.step = nil
			for _, c := range clients {
				c.Bot, c.Input = nil, client.Input{}
			}
			p.Run(8 * second)
			p.wantAllToldTheTruth(clients)
		}
		for name, own := range map[string]string{"ann": "p1", "spectator": ""} {
			for _, id := range []string{"p1", "p2", "p3"} {
				if holds(packets[name], []byte("only for "+id)) != (id == own) {
					t.Errorf("the private data of %s went to %s: %v", id, name, id != own)
				}
			}
		}
	}
}

// wantAllToldTheTruth holds each client's picture, data and list of players to a room at rest.
func (p *play) wantAllToldTheTruth(clients []*roomtest.Client) {
	p.t.Helper()
	var players []*room.Player
	p.do(func(ctx *room.Ctx) { players = slices.Clone(ctx.Players) })
	for _, c := range clients {
		var own *room.Player
		var private room.Data
		for i, player := range players {
			if player.ID == c.ID() {
				own, private = player, p.Room().Private(player)
			}
			if told := c.Players()[i]; fmt.Sprint(told.ID, told.Team, told.Away) != fmt.Sprint(player.ID, player.Team, false) {
				p.t.Errorf("%s lists %+v, who is in team %d", c.ID(), told, player.Team)
			}
		}
		if !bytes.Equal(c.Shared(), p.Room().Shared()) || !bytes.Equal(c.Private(), private) {
			p.t.Errorf("%s has the data %q and %q", c.ID(), c.Shared(), c.Private())
		}
		p.wantPicture(c, permitted(p.Room().Entities(), own, p.Room().Config().ViewRadius), 1e-4)
	}
}
