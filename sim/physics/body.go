package physics

import (
	"cmp"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"
)

// BodyType says what moves a body.
type BodyType uint8

// The types of body.
const (
	Dynamic   BodyType = iota // moved by gravity, impulses, contacts and joints
	Static                    // never moves by itself
	Kinematic                 // moves at the velocity that it is given, and yields to nothing
)

// Body is a body's handle: a plain number that can sit in a game's state. It is never 0, and never used twice.
type Body uint32

// A handle is a slot, above the number of things that the slot has held.
const (
	slotShift = 16
	lastUse   = 1<<slotShift - 1
)

func (h Body) slot() int { return int(h >> slotShift) }

// BodySpec describes a new body. Only Shape is needed.
type BodySpec struct {
	// ID is a name of up to 64 bytes, for ResolveBody. The default is "#" and the handle.
	ID    string
	Type  BodyType
	Shape Shape
	Motion
	Mass        float64  // kg; 1 by default
	Friction    *float64 // 0.5 by default. A contact has the geometric mean of its bodies'
	Restitution float64  // from 0 to 1. A contact has the greater of its bodies'
	// The dampings are rates of decay, per second.
	LinearDamping, AngularDamping float64
	GravityScale                  *float64 // 1 by default
	// FixedRotation keeps contacts, joints and impulses from turning the body.
	FixedRotation bool
	// Sensor makes a body that reports contact events and stops nothing.
	Sensor bool
	CollisionFilter
}

// Motion is where a body is, and how it moves, in metres, radians and seconds.
type Motion struct {
	Position        Vec3
	Rotation        Quat
	Velocity        Vec3
	AngularVelocity Vec3
}

// CollisionFilter says what a body passes through. With the zero value, that is nothing.
type CollisionFilter struct {
	Layer        int    // from 0 to 31
	IgnoreLayers uint32 // bit n stands for layer n. It is enough that one of two bodies ignores the other
	Group        int    // bodies that share a group other than 0 pass through each other
}

// BodyState is what GetBody tells of a body.
type BodyState struct {
	ID   string
	Type BodyType
	Motion
	Mass     float64 // 0 unless the body is dynamic
	Sleeping bool
	CollisionFilter
}

// traits are what never changes about a body, so copies of a world share them.
type traits struct {
	id                            string
	bodyType                      BodyType
	field                         *field
	mass, friction, restitution   float64
	linearDamping, angularDamping float64
	gravityScale                  float64
	fixedRotation, sensor         bool

	invMass    float64
	invMoments Vec3    // about the body's own axes
	reach      float64 // from the centre to the farthest point of the core
}

type body struct {
	*traits // nil in a free slot
	handle  Body
	solid
	filter         CollisionFilter
	rotation       Quat
	velocity, spin Vec3
	kick, spinKick Vec3 // what impulses will add to those at the next step
	// awake says that a dynamic body is being solved, or that another has moved since its contacts were found.
	awake bool
	rest  int // the steps for which it has been nearly still

	// These follow from the rest.
	invInertia matrix
	box        bounds

	// These last for one step.
	moved, turned Vec3
	island        int // the slot of another body in its island, or its own
	islandRest    int
	firstJoint    int // a slot, or -1
}

func orElse(given *float64, usual float64) float64 {
	if given == nil {
		return usual
	}
	return *given
}

// body checks a spec, all but its id, and makes the body.
func (c *checker) body(spec *BodySpec) body {
	t := &traits{id: spec.ID, bodyType: spec.Type, fixedRotation: spec.FixedRotation, sensor: spec.Sensor}
	b := body{traits: t, awake: true}
	if spec.Type > Kinematic {
		c.refuse("type must be dynamic, static or kinematic")
	}
	if spec.Shape.Type == Heightfield && spec.Type == Static {
		b.kind, t.field = Heightfield, c.field(&spec.Shape)
	} else {
		b.solid = c.convex(&spec.Shape)
	}
	t.mass = c.number("mass", cmp.Or(spec.Mass, 1), 1e-6, 1e9)
	t.friction = c.number("friction", orElse(spec.Friction, 0.5), 0, 100)
	t.restitution = c.number("restitution", spec.Restitution, 0, 1)
	t.linearDamping = c.number("linearDamping", spec.LinearDamping, 0, 1000)
	t.angularDamping = c.number("angularDamping", spec.AngularDamping, 0, 1000)
	t.gravityScale = c.number("gravityScale", orElse(spec.GravityScale, 1), -100, 100)
	b.filter = c.filter(spec.CollisionFilter)
	b.setMotion(c.motion(t, spec.Motion))
	t.reach = b.half.length()
	if t.bodyType == Dynamic {
		t.invMass = 1 / t.mass
		if g := b.gyration(c.planar); !t.fixedRotation {
			t.invMoments = Vec3{t.invMass / g.X, t.invMass / g.Y, t.invMass / g.Z}
		}
		if c.planar {
			t.invMoments.X, t.invMoments.Y = 0, 0
		}
	}
	return b
}

func (c *checker) filter(f CollisionFilter) CollisionFilter {
	c.integer("layer", f.Layer, 0, 31)
	c.integer("group", f.Group, 0, math.MaxInt32)
	return f
}

func (c *checker) motion(t *traits, m Motion) Motion {
	c.vector("position", m.Position, maxPlace)
	m.Rotation = c.rotation(m.Rotation)
	c.vector("velocity", m.Velocity, maxSpeed)
	c.axial("angularVelocity", m.AngularVelocity, maxSpin)
	if t.field != nil && (m.Rotation.X != 0 || m.Rotation.Y != 0 || m.Rotation.Z != 0) {
		c.refuse("a heightfield must be a static body with no rotation")
	}
	if t.bodyType == Static && (m.Velocity != Vec3{} || m.AngularVelocity != Vec3{}) {
		c.refuse("a static body has no velocity; make it kinematic")
	}
	return m
}

func (c *checker) id(id string, taken map[string]Body) {
	if len(id) > maxIDBytes || !utf8.ValidString(id) || strings.HasPrefix(id, "#") {
		c.refuse("id must be text of at most %d bytes that does not start with #", maxIDBytes)
	} else if taken[id] != 0 {
		c.refuse(`a body already has the id "%s"`, id)
	}
}

func (h Body) defaultID() string { return "#" + strconv.Itoa(int(h)) }

func (b *body) setMotion(m Motion) {
	b.center, b.rotation, b.velocity, b.spin = m.Position, m.Rotation, m.Velocity, m.AngularVelocity
}

// derive brings up to date all that follows from the body's motion. Its bounds hold all of its next dt seconds.
func (b *body) derive(dt float64) {
	if b.field != nil {
		b.box = b.field.bounds(b.center)
		return
	}
	b.place(b.center, b.rotation)
	u, v, w := b.u.scale(b.invMoments.X), b.v.scale(b.invMoments.Y), b.w.scale(b.invMoments.Z)
	b.invInertia = matrix{
		u.scale(b.u.X).plus(v, b.v.X).plus(w, b.w.X),
		u.scale(b.u.Y).plus(v, b.v.Y).plus(w, b.w.Y),
		u.scale(b.u.Z).plus(v, b.v.Z).plus(w, b.w.Z),
	}
	b.box = b.bounds(skin + b.swing(dt))
	b.box = b.box.swept(b.velocity.scale(dt))
}

// swing is the most that turning can move the body's surface in dt seconds.
func (b *body) swing(dt float64) float64 { return float64(min(1, b.spin.length()*dt) * b.reach) }

func (b *body) wake() { b.awake, b.rest = true, 0 }
