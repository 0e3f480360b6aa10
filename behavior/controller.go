package behavior

import (
	"github.com/sametick/sametick/internal/field"
	"github.com/sametick/sametick/internal/value"
	"github.com/sametick/sametick/sim/collide"
	"github.com/sametick/sametick/sim/preset"
)

const (
	onGround = 1 // a bit of MState
	// slides is the faces that one move can slide along: a floor and a corner's two walls.
	slides = 3
)

// Controller moves an entity through the scene's world. The entity's position is its feet.
// Unless it is scripted, a figure is its player's body, which the room's preset moves.
type Controller struct {
	_      value.Handle
	entity *Entity
}

// Scripted says that only Move and MoveToward move it, and not its seat.
func (c *Controller) Scripted() bool { return c.entity.record().Scripted }

// SetScripted takes it from its seat, or gives it back.
func (c *Controller) SetScripted(on bool) { c.set(&c.entity.record().Scripted, on) }

// Enabled is the off switch. While it is false, Move and MoveToward do nothing, and
// the stick and buttons of a seat that drives it read 0.
func (c *Controller) Enabled() bool { return !c.entity.record().Off }

// SetEnabled turns it on or off.
func (c *Controller) SetEnabled(on bool) { c.set(&c.entity.record().Off, !on) }

func (c *Controller) set(setting *bool, to bool) {
	if *setting == to {
		return
	}
	if *setting = to; c.entity.Player() != 0 {
		c.entity.stage.bindSeat(c.entity.Player())
	}
}

// Grounded says that it stands on something.
func (c *Controller) Grounded() bool { return c.entity.MState&onGround != 0 }

// Move runs one tick of the room's preset, gravity included. A seat's [Input.Input] fits.
// The input's yaw and pitch become the entity's.
func (c *Controller) Move(input preset.Input) {
	e, s := c.entity, c.entity.stage
	if !c.Enabled() {
		return
	}
	if e.Player() != 0 && !c.Scripted() {
		refusef("move: its seat drives %q; make its controller Scripted", e.id)
	}
	if s.movement == nil {
		plain, _ := preset.New(s.plan.config.Preset.Name, s.plan.config.Preset.Params) // the scene has been checked
		s.movement = plain.In(s.room.World)
	}
	input.MoveZ = 0
	s.movement.Step(field.Of(&e.X).Body(), input.Clean(), s.room.DT)
}

// MoveToward goes at a point by at most a distance, sliding along the world, with no
// gravity. It says whether it is there.
func (c *Controller) MoveToward(target Vec3, distance float64) (there bool) {
	e := c.entity
	if checkWay(target, distance); !c.Enabled() {
		return false
	}
	hull := collide.Hull{Radius: e.template.Controller.Radius, Height: e.template.Controller.Height}
	feet := e.Position()
	way := target.Sub(feet)
	if there = way.Length() <= distance; !there {
		way = way.Scale(distance / way.Length())
	}
	for range slides {
		length := way.Length()
		hit, found := e.stage.room.World.SweepHull(hull, feet, way, length)
		if !found {
			feet = feet.Add(way)
			break
		}
		rest := way.Scale(1 - hit.Dist/length)
		there, feet, way = there && hit.Dist >= length, hit.Point, rest.Sub(hit.Normal.Scale(rest.Dot(hit.Normal)))
	}
	e.SetPosition(feet)
	return there
}
