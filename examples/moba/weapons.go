package moba

import (
	"math"

	"github.com/sametick/sametick/room"
)

const (
	shootRange    = 7.5
	shootDamage   = 12
	shootCooldown = second / 2

	boltSpeed    = 16
	boltRadius   = 0.3
	boltLife     = 18
	boltDamage   = 25
	boltStun     = 5 * second / 4
	castCooldown = 5 * second

	// grace is how early a command may come, since the network may have held up
	// the one before. It is a loan: the next is due that much later.
	grace = second / 2
)

// Aim is the data of "shoot" and "cast".
type Aim struct {
	DirX, DirY float64
	// TargetID makes a shot pass over everything else. It must still be aimed.
	TargetID string `json:"targetId"`
}

// weapons are one hero's.
type weapons struct{ shoot, cast cooldown }

// cooldown is the frame in which a weapon is next due.
type cooldown int

func (c *cooldown) spend(now, length int) bool {
	if now < int(*c)-grace {
		return false
	}
	*c = cooldown(max(now, int(*c)) + length)
	return true
}

// fire checks what both of a hero's weapons require.
func (g *Game) fire(ctx *room.Ctx, p *room.Player, weapon Weapon, data room.Data) Refusal {
	var aim Aim
	err := data.DecodeStrict(&aim)
	hero, direction := ctx.Entities.BodyOf(p), room.Vec3{X: aim.DirX, Y: aim.DirY}
	switch length := direction.Length(); {
	case err != nil || !(length > 0) || math.IsInf(length, 0):
		return Malformed
	case g.Shared.Phase != Playing:
		return WrongPhase
	case hero.HP == 0 || !sameLife(ctx, hero):
		return Dead
	case hero.Int(stunField) > 0:
		return Stunned
	case weapon == Cast:
		return g.cast(ctx, hero, direction.Scale(1/length))
	default:
		return g.shoot(ctx, hero, direction.Scale(1/length), aim.TargetID)
	}
}

// sameLife says that a unit has not respawned since the moment that the player saw.
func sameLife(ctx *room.Ctx, unit *room.Entity) bool { return ctx.Rewind.At(unit).Epoch == unit.Epoch }

// shoot cannot be dodged, so it is judged by what the shooter saw.
func (g *Game) shoot(ctx *room.Ctx, hero *room.Entity, direction room.Vec3, targetID string) Refusal {
	from := ctx.Rewind.Origin()
	if targetID != "" && !inRange(ctx, hero, ctx.Entities.Get(targetID)) {
		return NoTarget
	}
	if !g.weapons[hero.Owner].shoot.spend(ctx.Frame, shootCooldown) {
		return Cooling
	}
	first := room.Hit{Dist: shootRange}
	for _, kind := range [...]string{heroKind, minionKind, towerKind} {
		for _, hit := range ctx.Rewind.Hitscan(from, direction, shootRange, room.Targets{Kinds: []string{kind}, Radius: radiusOf(kind)}) {
			wanted := targetID == "" || targetID == hit.Entity.ID()
			if wanted && hit.Dist <= first.Dist && inRange(ctx, hero, hit.Entity) {
				first = hit
			}
		}
	}
	shot := Shot{hero.ID(), float32(from.X), float32(from.Y), float32(direction.X), float32(direction.Y), float32(first.Dist)}
	tellWatchers(ctx, hero, "Shot", shot)
	if first.Entity != nil {
		g.strike(ctx, hero, first.Entity, Shoot, float32(shootDamage+bladeDamage*g.Private[hero.Owner].Blades))
	}
	return ""
}

// inRange says whether the shooter saw a foe within a shot's reach. The target may be nil.
func inRange(ctx *room.Ctx, hero, target *room.Entity) bool {
	return target != nil && isFoe(teamOf(&hero.Fields), &target.Fields) && sameLife(ctx, target) &&
		ctx.Rewind.At(target).Position.Sub(ctx.Rewind.Origin()).Length() <= shootRange+radiusOf(target.Kind)
}

// cast launches the skill shot. It flies in the present, so whoever sees it coming can step aside.
func (g *Game) cast(ctx *room.Ctx, hero *room.Entity, direction room.Vec3) Refusal {
	if !g.weapons[hero.Owner].cast.spend(ctx.Frame, castCooldown) {
		return Cooling
	}
	ctx.Projectiles.Launch(bolt(teamOf(&hero.Fields), ctx.Rewind.Origin(), direction))
	return ""
}

func bolt(team int, from, direction room.Vec3) room.Launch {
	return room.Launch{Kind: boltKind, From: from, Velocity: direction.Scale(boltSpeed), Flags: uint32(team), VisibleTo: room.OnlyTeam(team)}
}

// flyBolts lets each bolt stun the first enemy hero in its way. One whose caster has left is spent.
func (g *Game) flyBolts(ctx *room.Ctx) {
	heroes := room.Targets{Kinds: []string{heroKind}, Radius: heroRadius + boltRadius}
	for bolt := range ctx.Entities.All(boltKind) {
		caster := ctx.Entities.OwnedBy(bolt.Src())
		spent := caster == nil
		for _, hit := range ctx.Projectiles.Sweep(bolt, heroes) {
			if !spent && isFoe(teamOf(&bolt.Fields), &hit.Entity.Fields) {
				hit.Entity.SetInt(stunField, boltStun)
				g.strike(ctx, caster, hit.Entity, Cast, boltDamage)
				spent = true
			}
		}
		if spent || ctx.Tick-bolt.T0() >= boltLife {
			ctx.Entities.Remove(bolt)
		}
	}
}
