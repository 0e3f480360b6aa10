package sandbox

import (
	"github.com/sametick/sametick/internal/field"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/script/internal/quickjs"
)

// A player's members. Those from playerTeam on can be written.
const (
	playerID = iota
	playerSeat
	playerUID
	playerGuest
	playerName
	playerAway
	playerData
	playerSpectator
	playerTeam
	playerBody
	playerViewpoint
	playerFrozen
	playerPrivate
)

var playerMembers = []string{"id", "seat", "uid", "guest", "name", "away", "data", "spectator", "team", "body", "viewpoint", "frozen", "private"}

// handPlayer gives the script a player, or undefined for nil.
func (g *game) handPlayer(p *room.Player) quickjs.Value {
	if p == nil {
		return quickjs.Undefined
	}
	return g.handleFor(p.ID, true).object.Dup()
}

// playerOf is the player that a handle stands for.
func (g *game) playerOf(h *handle) *room.Player {
	if g.ctx == nil {
		typeErrorf("the player %q can be used only in hooks that are given ctx", h.id)
	}
	if g.subject != nil && g.subject.ID == h.id {
		return g.subject
	}
	p := g.ctx.Player(h.id)
	if p == nil {
		typeErrorf("the player %q has left; keep their id, and ask ctx.player in each hook", h.id)
	}
	return p
}

// playerArg finds the seated player that an argument is, or is the id of. It is nil if there is none.
func (g *game) playerArg(what string, v quickjs.Value) *room.Player {
	return g.ctx.Player(g.idArg(what, v, true))
}

func (g *game) readPlayer(p *room.Player, member int) quickjs.Value {
	switch member {
	case playerID:
		return g.js.Name(p.ID)
	case playerSeat:
		return quickjs.Int(p.Seat)
	case playerUID:
		return g.js.Name(p.UID)
	case playerGuest:
		return quickjs.Bool(p.Guest)
	case playerName:
		return g.js.Name(p.Name)
	case playerAway:
		return quickjs.Bool(p.Away)
	case playerData:
		return g.options(p.Data)
	case playerSpectator:
		return quickjs.Bool(p.Spectator)
	case playerTeam:
		return quickjs.Int(p.Team)
	case playerBody:
		return g.js.Name(p.Body)
	case playerViewpoint:
		return g.js.Name(p.Viewpoint)
	case playerFrozen:
		return quickjs.Bool(p.Frozen)
	}
	// Private data is made when it is first asked for, so that a game without any sends none.
	if _, has := g.private[p.ID]; !has {
		g.private[p.ID] = g.check(g.js.NewObject())
	}
	return g.private[p.ID].Dup()
}

func (g *game) writePlayer(p *room.Player, member int, v quickjs.Value) {
	name := playerMembers[member]
	entityID := func() string {
		if v.IsNullish() {
			return ""
		}
		if h := g.handleOf(v); h != nil && !h.isPlayer {
			return h.id
		}
		return g.text(name, v, 2*field.MaxName)
	}
	switch member {
	case playerTeam:
		p.Team = g.integer(name, v)
	case playerBody:
		p.Body = entityID()
	case playerViewpoint:
		p.Viewpoint = entityID()
	case playerFrozen:
		p.Frozen = g.boolean(name, v)
	case playerPrivate:
		g.setPrivate(p.ID, v.Dup())
	default:
		typeErrorf("a player's %s is read-only", name)
	}
}

// setPrivate takes a value over. Undefined is none.
func (g *game) setPrivate(id string, v quickjs.Value) {
	g.js.Free(g.private[id])
	if g.private[id] = v; v.IsUndefined() {
		delete(g.private, id)
	}
}

// players is one array for the length of a hook, which may sort it.
func (g *game) players(quickjs.Args) quickjs.Value {
	if !g.seated.IsObject() {
		g.seated = g.check(newList(g, g.ctx.Players, g.handPlayer))
	}
	return g.seated.Dup()
}

func (g *game) findPlayer(args quickjs.Args) quickjs.Value {
	if args.At(0).IsNullish() {
		return quickjs.Undefined
	}
	return g.handPlayer(g.playerArg("player: the id", args.At(0)))
}

func (g *game) team(args quickjs.Args) quickjs.Value {
	return newList(g, g.ctx.Team(g.integer("team", args.At(0))), g.handPlayer)
}
