package behavior

import (
	"slices"
	"strings"

	"github.com/sametick/sametick/internal/value"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/sim/detmath"
)

// Entity is a live entity: assigning to a field is an update. It is good until the hook
// returns, even if it has been despawned, so state keeps its id instead.
type Entity struct {
	_ value.Handle
	*room.Fields

	stage      *stage
	id, from   string
	template   *template
	index      int // of its record
	actors     []actor
	gone       bool
	body       *room.Entity // good in the stage's pass of this number, and so are Fields
	pass       int
	controller Controller
	animator   Animator
}

// live makes an entity fit to be handed to a hook.
func (e *Entity) live() *Entity {
	if e != nil && e.pass != e.stage.pass {
		e.bind(e.stage.room.Entities.Get(e.id))
	}
	return e
}

func (e *Entity) bind(body *room.Entity) { e.body, e.Fields, e.pass = body, &body.Fields, e.stage.pass }

func (e *Entity) record() *entityRecord { return &e.stage.game.Entities[e.index] }

// ID is the entity's name.
func (e *Entity) ID() string { return e.id }

// Alive is false once it has been despawned.
func (e *Entity) Alive() bool { return !e.gone }

// Player is the number of the seat whose figure it is, or 0.
func (e *Entity) Player() int { return e.template.Player }

// Tags returns a copy of its tags.
func (e *Entity) Tags() []string {
	return slices.DeleteFunc(strings.Split(e.record().Tags, " "), func(tag string) bool { return tag == "" })
}

// HasTag says whether it has a tag.
func (e *Entity) HasTag(tag string) bool { return hasWord(e.record().Tags, tag) }

// AddTag gives it a tag, which is one word.
func (e *Entity) AddTag(tag string) {
	if e.gone || e.HasTag(tag) {
		return
	}
	require("AddTag: the tag", checkTag(tag))
	e.record().Tags = withWord(e.record().Tags, tag)
	e.stage.noteRetag(tag)
}

// RemoveTag takes a tag away, if it has it.
func (e *Entity) RemoveTag(tag string) {
	if e.gone || !e.HasTag(tag) {
		return
	}
	rest := ""
	for other := range strings.SplitSeq(e.record().Tags, " ") {
		if other != tag {
			rest = withWord(rest, other)
		}
	}
	e.record().Tags = rest
	e.stage.noteRetag(tag)
}

// MoveToward goes straight at a point, through anything, by at most a distance. It says whether it is there.
func (e *Entity) MoveToward(target Vec3, distance float64) (there bool) {
	checkWay(target, distance)
	at := e.Position()
	way := target.Sub(at)
	length := way.Length()
	if there = length <= distance; !there {
		target = at.Add(way.Scale(distance / length))
	}
	if way.X != 0 { // or the sign of a zero could change
		e.X = float32(target.X)
	}
	if way.Y != 0 {
		e.Y = float32(target.Y)
	}
	if way.Z != 0 {
		e.Z = float32(target.Z)
	}
	return there
}

func checkWay(target Vec3, distance float64) {
	require("MoveToward: the target", checkPoint(target))
	require("MoveToward: the distance", checkReach(distance))
}

// Face turns its yaw to a point.
func (e *Entity) Face(target Vec3) {
	require("Face: the target", checkPoint(target))
	if way := target.Sub(e.Position()); way.X != 0 || way.Y != 0 {
		e.Yaw = float32(detmath.Atan2(way.Y, way.X))
	}
}

// Teleport puts it somewhere at rest, so that every screen jumps and none slides.
func (e *Entity) Teleport(to Vec3) {
	require("Teleport: the place", checkPoint(to))
	e.SetPosition(to)
	e.SetVelocity(Vec3{})
	e.Epoch++
}

// Controller is nil if it has none.
func (e *Entity) Controller() *Controller {
	if e.template.Controller == nil {
		return nil
	}
	return &e.controller
}

// Animator is nil if it has no rig.
func (e *Entity) Animator() *Animator {
	if e.template.Rig == "" {
		return nil
	}
	return &e.animator
}
