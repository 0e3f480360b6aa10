package moba

import "github.com/sametick/sametick/room"

// The teams. An entity's Flags hold its team.
const (
	Blue = 1 // defends the west
	Red  = 2
)

// The kinds of entity. All but the bolt are units: they have hit points, and can be shot.
const (
	heroKind   = "hero"
	minionKind = "minion"
	towerKind  = "tower"
	boltKind   = "bolt"
)

// The added fields. All but the last count ticks down to 0.
const (
	dashField     = "dash"
	dashWaitField = "dashWait"
	stunField     = "stun"
	respawnField  = "respawn"
	reloadField   = "reload"
	revealField   = "reveal"
	maxHPField    = "maxHp"
)

const (
	heroRadius   = 0.7
	minionRadius = 0.5
	towerRadius  = 1.5
)

func teams() [2]int { return [...]int{Blue, Red} }

func enemyOf(team int) int { return Blue + Red - team }

func teamOf(e *room.Fields) int { return int(e.Flags) }

// forward is the way along x to a team's enemy.
func forward(team int) float64 {
	if team == Blue {
		return 1
	}
	return -1
}

// onSide is a point at a distance from the middle of the lane, on a team's own half.
func onSide(team int, distance, y float64) room.Vec3 {
	return room.Vec3{X: float64(-forward(team) * distance), Y: y}
}

// isFoe says whether an entity is a living unit of a team's enemy.
func isFoe(team int, e *room.Fields) bool { return e.HP > 0 && teamOf(e) == enemyOf(team) }

// spawnUnit adds a unit, in the fog until the enemy finds it.
func spawnUnit(ctx *room.Ctx, id, kind string, team int, at room.Vec3, hp float32) *room.Entity {
	unit := ctx.Entities.Spawn(id, room.Fields{Kind: kind, Flags: uint32(team), HP: hp, VisibleTo: room.OnlyTeam(team)})
	unit.SetPosition(at)
	unit.SetFloat(maxHPField, hp)
	return unit
}

// countDown takes a tick off one of the added fields, and returns what is left.
func countDown(e *room.Fields, field string) int {
	left := max(0, e.Int(field)-1)
	e.SetInt(field, left)
	return left
}

func radiusOf(kind string) float64 {
	switch kind {
	case towerKind:
		return towerRadius
	case minionKind:
		return minionRadius
	default:
		return heroRadius
	}
}
