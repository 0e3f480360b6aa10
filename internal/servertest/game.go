// Package servertest is what the tests of the server and the client share: a
// real server on loopback, a small game, and a proxy that fails on demand.
package servertest

import (
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/server"
)

// Game gives each player a body. A command whose data is a text has it emitted to
// everyone as "said". These commands do more:
//
//	log    logs the player's name
//	fail   panics
//	kick   removes the player
//	close  closes the room
//	arm    makes each Step from now on call Trap
type Game struct {
	Settings room.Config `json:"-"`
	Trap     func()      `json:"-"`
	Armed    bool
}

// Offer names the game for a server. Each room gets a copy.
func (g Game) Offer(name string) server.Game {
	return server.Game{Name: name, New: func() room.Game { return new(g) }}
}

// Config is Settings, with top-down movement.
func (g *Game) Config() room.Config {
	config := g.Settings
	config.Preset.Name = "topdown"
	return config
}

// OnJoin spawns the player's body at the origin.
func (*Game) OnJoin(ctx *room.Ctx, p *room.Player) {
	ctx.Entities.Spawn(p.ID, room.Fields{Kind: "player", Owner: p.ID})
}

// OnLeave removes it, and emits "gone" with the reason.
func (*Game) OnLeave(ctx *room.Ctx, p *room.Player, reason room.LeaveReason) {
	ctx.Entities.Remove(ctx.Entities.Get(p.ID))
	ctx.Emit("gone", reason)
}

// OnCommand obeys.
func (g *Game) OnCommand(ctx *room.Ctx, p *room.Player, name string, data room.Data) {
	var text string
	if err := data.Decode(&text); err != nil || name == "fail" {
		panic("cannot obey " + p.Name)
	}
	switch name {
	case "log":
		ctx.Log(p.Name)
	case "kick":
		ctx.Kick(p)
	case "close":
		ctx.Close()
	case "arm":
		g.Armed = true
	}
	if text != "" {
		ctx.Emit("said", text)
	}
}

// Step springs the trap.
func (g *Game) Step(*room.Ctx) {
	if g.Armed {
		g.Trap()
	}
}
