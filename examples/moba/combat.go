package moba

import "github.com/sametick/sametick/room"

// strike is the one place where a unit loses hit points, or dies.
func (g *Game) strike(ctx *room.Ctx, attacker, target *room.Entity, weapon Weapon, damage float32) {
	damage = min(damage, target.HP)
	target.HP -= damage
	tellOfBlow(ctx, attacker, target, "Hit", func(b Blow) any { return Hit{b, weapon} })
	tellOfBlow(ctx, attacker, target, "DamageApplied", func(b Blow) any { return DamageApplied{b, damage, target.HP} })
	if target.HP > 0 {
		return
	}
	tellOfBlow(ctx, attacker, target, "Death", func(b Blow) any { return Death{b, target.Kind} })
	if attacker.Kind == heroKind {
		g.reward(attacker.Owner, target.Kind)
	}
	switch target.Kind {
	case heroKind:
		g.bury(ctx, target)
	case minionKind:
		ctx.Entities.Remove(target)
	}
}

func (g *Game) reward(playerID, victimKind string) {
	switch victimKind {
	case heroKind:
		g.Shared.Records[playerID].Kills++
		g.Private[playerID].Gold += heroBounty
	case minionKind:
		g.Private[playerID].Gold += minionBounty
	}
}
