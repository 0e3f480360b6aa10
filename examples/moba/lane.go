package moba

import (
	"fmt"

	"github.com/sametick/sametick/room"
)

const (
	towerPost   = 22 // from the middle
	towerRange  = 9
	towerDamage = 20
	towerReload = second

	waveEvery = 12 * second
	wavePost  = 19 // from the middle

	minionHP     = 48
	minionSpeed  = 3.5
	minionRange  = 4.5
	minionDamage = 5
	siegeFactor  = 4 // on its damage to a tower
	minionReload = second
	minionGap    = 1.3 // that it keeps to the one ahead
)

// waveRows are the y along which a wave's minions march.
var waveRows = [...]float64{-1.8, 0, 1.8}

func towerID(team int) string { return fmt.Sprint(towerKind, team) }

func spawnTower(ctx *room.Ctx, team, hp int) {
	spawnUnit(ctx, towerID(team), towerKind, team, onSide(team, towerPost, 0), float32(hp)).VisibleTo = room.Always()
}

func (g *Game) fireTowers(ctx *room.Ctx) {
	for tower := range ctx.Entities.All(towerKind) {
		g.attack(ctx, tower, Tower, towerRange, towerDamage, towerReload)
	}
}

// marchMinions sends the waves out. Each minion walks its row until it has something to fight.
func (g *Game) marchMinions(ctx *room.Ctx) {
	if g.elapsed(ctx)%waveEvery == 1 {
		g.spawnWaves(ctx)
	}
	for minion := range ctx.Entities.All(minionKind) {
		ahead := room.Vec3{X: forward(teamOf(&minion.Fields))}
		fighting := g.attack(ctx, minion, Minion, minionRange, minionDamage, minionReload)
		if !fighting && len(ctx.Entities.Near(minion.Position().Add(ahead.Scale(minionGap)), minionRadius, minionKind)) == 0 {
			minion.SetPosition(minion.Position().Add(ahead.Scale(minionSpeed * ctx.DT)))
		}
	}
}

// spawnWaves draws lots for the team that goes first in each row, and so strikes first.
func (g *Game) spawnWaves(ctx *room.Ctx) {
	for _, y := range waveRows {
		lots := teams()
		first := lots[int(ctx.Between(0, float64(len(lots))))]
		for _, team := range [...]int{first, enemyOf(first)} {
			g.minions++
			spawnUnit(ctx, fmt.Sprint(minionKind, g.minions), minionKind, team, onSide(team, wavePost, y), minionHP)
		}
	}
}

// attack strikes the unit's prey if it has reloaded, and says whether there is any.
func (g *Game) attack(ctx *room.Ctx, unit *room.Entity, weapon Weapon, reach float64, damage float32, reload int) bool {
	target := prey(ctx, unit, reach)
	if countDown(&unit.Fields, reloadField) == 0 && target != nil {
		unit.SetInt(reloadField, reload)
		if target.Kind == towerKind {
			damage *= siegeFactor
		}
		g.strike(ctx, unit, target, weapon, damage)
	}
	return target != nil
}

// prey is the nearest foe in reach. Minions come before heroes, who can therefore push behind them.
func prey(ctx *room.Ctx, unit *room.Entity, reach float64) *room.Entity {
	for _, kind := range [...]string{minionKind, towerKind, heroKind} {
		for _, near := range ctx.Entities.Near(unit.Position(), reach, kind) {
			if isFoe(teamOf(&unit.Fields), &near.Entity.Fields) {
				return near.Entity
			}
		}
	}
	return nil
}
