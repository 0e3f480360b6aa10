package moba

import "github.com/sametick/sametick/room"

const (
	// farSight is a hero's and a tower's. It is longer than any weapon's but the bolt's.
	farSight    = 11
	minionSight = 6
	revealTime  = second
)

// spreadFog shows each entity to its own team, and to everyone while the enemy sees it.
// So spectators see just what both teams do, and have nothing to pass on.
func spreadFog(ctx *room.Ctx) {
	for bolt := range ctx.Entities.All(boltKind) {
		// A projectile tells where it was launched, so a bolt that is seen gives its caster away.
		if caster := ctx.Entities.OwnedBy(bolt.Src()); caster != nil && spotted(ctx, bolt) {
			bolt.VisibleTo = room.Everyone()
			caster.SetInt(revealField, revealTime)
		}
	}
	for _, kind := range [...]string{heroKind, minionKind} {
		for unit := range ctx.Entities.All(kind) {
			unit.VisibleTo = room.OnlyTeam(teamOf(&unit.Fields))
			if countDown(&unit.Fields, revealField) > 0 || spotted(ctx, unit) {
				unit.VisibleTo = room.Everyone()
			}
		}
	}
}

// spotted says whether any living enemy has an entity in sight.
func spotted(ctx *room.Ctx, e *room.Entity) bool {
	for _, near := range ctx.Entities.Near(ctx.Projectiles.At(e).Position, farSight, "") {
		watcher := &near.Entity.Fields
		if isFoe(teamOf(&e.Fields), watcher) && (watcher.Kind != minionKind || near.Dist <= minionSight) {
			return true
		}
	}
	return false
}

// hidden says that only its own team sees an entity.
func hidden(e *room.Entity) bool { return e.VisibleTo == room.OnlyTeam(teamOf(&e.Fields)) }

// tellWatchers emits an event to those who see an entity.
func tellWatchers(ctx *room.Ctx, e *room.Entity, eventType string, data any) {
	if hidden(e) {
		ctx.EmitTo(eventType, data, ctx.Team(teamOf(&e.Fields))...)
	} else {
		ctx.Emit(eventType, data)
	}
}

// tellOfBlow emits an event to those who see its target, and names the attacker to those who see that too.
func tellOfBlow(ctx *room.Ctx, attacker, target *room.Entity, eventType string, event func(Blow) any) {
	named := event(Blow{attacker.ID(), target.ID()})
	if !hidden(attacker) {
		tellWatchers(ctx, target, eventType, named)
		return
	}
	ctx.EmitTo(eventType, event(Blow{TargetID: target.ID()}), ctx.Team(teamOf(&target.Fields))...)
	if !hidden(target) {
		ctx.EmitTo(eventType, named, ctx.Team(teamOf(&attacker.Fields))...)
	}
}
