package moba

import "github.com/sametick/sametick/room"

const (
	heroHP = 140

	// Death costs more as a round goes on, so that a fight that is won late wins the tower.
	respawnDelay  = 7 * second
	respawnGrowth = 20 * second // of play, for each second more
	longestDelay  = 20 * second

	// Heroes start at their team's fountain, and heal there.
	fountainPost    = 30 // from the middle
	fountainRadius  = 4
	fountainHealing = 2 // hit points a tick
	startSpread     = 3 // to either side of the lane's middle
)

func fountain(team int) room.Vec3 { return onSide(team, fountainPost, 0) }

func startingPoint(ctx *room.Ctx, team int) room.Vec3 {
	return onSide(team, fountainPost, ctx.Between(-startSpread, startSpread))
}

func spawnHero(ctx *room.Ctx, p *room.Player) {
	spawnUnit(ctx, p.ID, heroKind, p.Team, startingPoint(ctx, p.Team), heroHP).Owner = p.ID
}

// tendHeroes wears stuns off, heals, and brings the dead back.
func tendHeroes(ctx *room.Ctx) {
	for hero := range ctx.Entities.All(heroKind) {
		team := teamOf(&hero.Fields)
		countDown(&hero.Fields, stunField)
		switch {
		case hero.HP > 0 && hero.Position().Sub(fountain(team)).Length() <= fountainRadius:
			heal(hero, fountainHealing)
		case hero.HP == 0 && countDown(&hero.Fields, respawnField) == 0:
			hero.SetPosition(startingPoint(ctx, team))
			hero.HP = hero.Float(maxHPField)
			hero.Epoch++
		}
	}
}

func heal(hero *room.Entity, hp float32) { hero.HP = min(hero.HP+hp, hero.Float(maxHPField)) }

// bury leaves a hero where they fell, until they respawn.
func (g *Game) bury(ctx *room.Ctx, hero *room.Entity) {
	hero.SetInt(respawnField, min(respawnDelay+g.elapsed(ctx)/respawnGrowth*second, longestDelay))
	hero.SetInt(stunField, 0)
	g.Shared.Records[hero.Owner].Deaths++
	if teamOf(&hero.Fields) == Red {
		g.Shared.Score.Blue++
	} else {
		g.Shared.Score.Red++
	}
}
