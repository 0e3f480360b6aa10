// Package moba is a match of two teams on one lane. Each has a tower, minions
// and up to five heroes, and sees only what they see. The first tower to fall loses.
//
// Players move by inputs, which [Move] predicts. They act by the commands
// "shoot" and "cast" (an [Aim]), "buy" (an [Order]) and "rematch".
package moba

import (
	"github.com/sametick/sametick/room"
)

// Durations are in ticks, distances in world units, and speeds in units a second.
const second = 20

// Game is one round's state. What belongs to a unit is on its entity.
type Game struct {
	Shared  Board
	Private map[string]*Purse

	rules     rules
	phaseFrom int // the frame in which the phase began
	weapons   map[string]*weapons
	minions   int // spawned so far
}

// New returns the state of a new room.
func New() room.Game { return &Game{} }

// Config sets the room up. There is no preset: heroes move by [Move].
func (*Game) Config() room.Config {
	return room.Config{
		TickHz:  second,
		LagComp: room.LagComp{MaxMs: 1000},
		Fields: []room.Field{
			{Name: dashField, Type: room.I32},
			{Name: dashWaitField, Type: room.I32, OwnerOnly: true},
			{Name: stunField, Type: room.I32},
			{Name: respawnField, Type: room.I32, OwnerOnly: true},
			{Name: reloadField, Type: room.I32, OwnerOnly: true},
			{Name: revealField, Type: room.I32, OwnerOnly: true},
			{Name: maxHPField},
		},
	}
}

// Setup reads the room's options.
func (g *Game) Setup(config *room.Config, options room.Data) (err error) {
	g.rules, err = readRules(options)
	config.MaxPlayers = g.rules.seats
	return err
}

// Init lays the round out.
func (g *Game) Init(ctx *room.Ctx) {
	g.Shared.Records, g.weapons = map[string]*Record{}, map[string]*weapons{}
	for _, team := range teams() {
		spawnTower(ctx, team, g.rules.towerHP)
	}
	g.enter(ctx, Waiting)
}

// OnJoin puts the player on the smaller team. In a rematch they keep theirs, unless it is two ahead.
func (g *Game) OnJoin(ctx *room.Ctx, p *room.Player) {
	if p.Team == 0 {
		p.Team = Blue
	}
	if len(ctx.Team(p.Team)) > len(ctx.Team(enemyOf(p.Team)))+1 {
		p.Team = enemyOf(p.Team)
	}
	g.Shared.Records[p.ID], g.Private[p.ID], g.weapons[p.ID] = &Record{}, newPurse(), &weapons{}
	spawnHero(ctx, p)
	p.Frozen = g.Shared.Phase != Playing
}

// OnLeave takes their hero away. The engine forgets their purse.
func (g *Game) OnLeave(ctx *room.Ctx, p *room.Player, _ room.LeaveReason) {
	delete(g.Shared.Records, p.ID)
	delete(g.weapons, p.ID)
	ctx.Entities.Remove(ctx.Entities.BodyOf(p))
}

// OnInput moves their hero, as their client already has.
func (*Game) OnInput(ctx *room.Ctx, p *room.Player, in room.Input) {
	Move(&ctx.Entities.BodyOf(p).Fields, in, ctx.DT, ctx.World)
}

// OnCommand does what a player asks, or tells them alone why not.
func (g *Game) OnCommand(ctx *room.Ctx, p *room.Player, name string, data room.Data) {
	var why Refusal
	switch name {
	case "shoot", "cast":
		if why = g.fire(ctx, p, Weapon(name), data); why != "" {
			ctx.EmitTo("ShootRejected", ShootRejected{Weapon(name), why}, p)
		}
		return
	case "buy":
		why = g.buy(ctx, p, data)
	case "rematch":
		why = g.vote(p)
	default:
		why = Malformed
	}
	if why != "" {
		ctx.EmitTo("CommandRejected", CommandRejected{why}, p)
	}
}

// Step runs the tick, after the players' inputs and commands.
func (g *Game) Step(ctx *room.Ctx) {
	if g.Shared.Phase == Playing {
		tendHeroes(ctx)
		g.marchMinions(ctx)
		g.fireTowers(ctx)
		g.flyBolts(ctx)
		g.payWages(ctx)
	}
	g.advance(ctx)
	for _, p := range ctx.Players {
		hero := ctx.Entities.BodyOf(p)
		p.Frozen = g.Shared.Phase != Playing || hero.HP == 0 || hero.Int(stunField) > 0
	}
	spreadFog(ctx)
}

// OnClose reports a round that was cut short, so that every round that began has a result.
func (g *Game) OnClose(ctx *room.Ctx) {
	if g.Shared.Phase == Playing {
		g.finish(ctx, 0, Abandoned)
	}
}
