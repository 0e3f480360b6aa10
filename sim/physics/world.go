// Package physics is a rigid-body world that gives the same bits on every machine, and in the SDK.
//
// Units are metres, kilograms, seconds and radians. Y is up, and the axes are right-handed. A World can sit in a
// game's state: it is copied, encoded and restored with all that steers its later steps. docs/physics.md is the manual.
package physics

import (
	"cmp"
	"fmt"
	"math"
)

// Options set up a world. The zero value works.
type Options struct {
	TickRate int   // steps a second; 60 by default
	SubSteps int   // of the solver, in each step; by default enough for 240 a second
	Gravity  *Vec3 // m/s²; by default 9.81 down
	NoSleep  bool  // keeps solving bodies that have come to rest
}

// World holds bodies and joints. Even its queries use its scratch space, so it is for one goroutine at a time. The
// zero value is ready only for UnmarshalBinary and CopyFrom. A call that returns an error has changed nothing.
type World struct {
	settings
	bodies   []body
	joints   []joint
	contacts []contact // in the order of their bodies' handles
	events   []ContactEvent

	// Nothing below steers a step.
	ids       map[string]Body
	firstFree int // no slot before it is free
	tree      tree
	narrow    narrow
	triangles []int
	previous  []contact
	solver    solver
	meter     meter
}

type settings struct {
	planar, noSleep    bool
	tickRate, subSteps int
	gravity            Vec3
	dt                 float64
}

// New3D returns an empty world.
func New3D(options Options) (*World, error) { return newWorld(options, false) }

// New2D returns an empty world that is held to the x/y plane. Its points and directions have no Z, and its bodies
// turn only about z.
func New2D(options Options) (*World, error) { return newWorld(options, true) }

func newWorld(o Options, planar bool) (*World, error) {
	c := checker{planar: planar}
	s := settings{planar: planar, noSleep: o.NoSleep, gravity: Vec3{Y: -9.81}}
	s.tickRate = c.integer("tickRate", cmp.Or(o.TickRate, 60), 10, 1000)
	s.subSteps = c.integer("subSteps", cmp.Or(o.SubSteps, (239+s.tickRate)/s.tickRate), 1, 64)
	if o.Gravity != nil {
		s.gravity = c.vector("gravity", *o.Gravity, 1e4)
	}
	if c.err != nil {
		return nil, c.err
	}
	s.dt = 1 / float64(s.tickRate)
	return &World{settings: s, ids: map[string]Body{}}, nil
}

// TickRate returns the steps in a second.
func (w *World) TickRate() int { return w.tickRate }

// AddBody adds a body, awake.
func (w *World) AddBody(spec BodySpec) (Body, error) {
	c := checker{planar: w.planar}
	c.id(spec.ID, w.ids)
	b := c.body(&spec)
	slot := w.firstFree
	for slot < len(w.bodies) && (w.bodies[slot].traits != nil || w.bodies[slot].handle&lastUse == lastUse) {
		slot++
	}
	if slot == maxSlots {
		c.refuse("a world may have %d bodies", maxSlots)
	}
	if c.err != nil {
		return 0, c.err
	}
	if slot == len(w.bodies) {
		w.bodies = append(w.bodies, body{handle: Body(slot << slotShift)})
	}
	b.handle = w.bodies[slot].handle + 1
	b.id = cmp.Or(b.id, b.handle.defaultID())
	b.derive(w.dt)
	w.bodies[slot], w.ids[b.id], w.firstFree, w.tree.built = b, b.handle, slot+1, false
	return b.handle, nil
}

// RemoveBody removes a body and its joints. What it touched wakes at the next step.
func (w *World) RemoveBody(handle Body) error {
	b, err := w.find(handle)
	if err != nil {
		return err
	}
	for i := range w.joints {
		if j := &w.joints[i]; j.a == handle || j.b == handle {
			w.unjoin(j)
		}
	}
	delete(w.ids, b.id)
	*b = body{handle: handle}
	w.firstFree, w.tree.built = min(w.firstFree, handle.slot()), false
	return nil
}

// HasBody reports whether a handle is that of a body in the world.
func (w *World) HasBody(handle Body) bool {
	slot := handle.slot()
	return slot < len(w.bodies) && w.bodies[slot].handle == handle && w.bodies[slot].traits != nil
}

func (w *World) find(handle Body) (*body, error) {
	if !w.HasBody(handle) {
		return nil, fmt.Errorf("physics: no body has the handle %d; it may have been removed", handle)
	}
	return &w.bodies[handle.slot()], nil
}

// ResolveBody returns the handle of the body with an id.
func (w *World) ResolveBody(id string) (Body, error) {
	if handle := w.ids[id]; handle != 0 {
		return handle, nil
	}
	return 0, fmt.Errorf(`physics: no body has the id "%s"`, id)
}

// GetBody returns a copy of a body's state.
func (w *World) GetBody(handle Body) (BodyState, error) {
	b, err := w.find(handle)
	if err != nil {
		return BodyState{}, err
	}
	state := BodyState{ID: b.id, Type: b.bodyType, Motion: Motion{b.center, b.rotation, b.velocity, b.spin}, CollisionFilter: b.filter}
	if b.bodyType == Dynamic {
		state.Mass, state.Sleeping = b.mass, !b.awake
	}
	return state, nil
}

// MotionChange is the parts of a body's Motion to set. Those that are nil stay.
type MotionChange struct {
	Position        *Vec3
	Rotation        *Quat
	Velocity        *Vec3
	AngularVelocity *Vec3
}

// SetMotion places a body or sets its velocities, at once, and wakes it.
func (w *World) SetMotion(handle Body, change MotionChange) error {
	b, err := w.find(handle)
	if err != nil {
		return err
	}
	c := checker{planar: w.planar}
	m := c.motion(b.traits, Motion{
		*cmp.Or(change.Position, &b.center), *cmp.Or(change.Rotation, &b.rotation),
		*cmp.Or(change.Velocity, &b.velocity), *cmp.Or(change.AngularVelocity, &b.spin),
	})
	if c.err != nil {
		return c.err
	}
	if change.Rotation == nil {
		m.Rotation = b.rotation
	}
	b.setMotion(m)
	b.derive(w.dt)
	b.wake()
	w.tree.fitted = false
	return nil
}

// SetFilter changes what a body passes through, and wakes it.
func (w *World) SetFilter(handle Body, filter CollisionFilter) error {
	b, err := w.find(handle)
	c := checker{err: err}
	if c.filter(filter); c.err == nil {
		b.filter = filter
		b.wake()
	}
	return c.err
}

// ApplyImpulse gives a dynamic body an impulse, in N·s, at a point of the world. It lands on the next step, and the
// order of a step's impulses changes no bit. Other types of body ignore it.
func (w *World) ApplyImpulse(handle Body, impulse, point Vec3) error {
	b, err := w.find(handle)
	c := checker{planar: w.planar, err: err}
	c.vector("impulse", impulse, maxAmount)
	c.vector("point", point, maxAmount)
	if c.err == nil && b.bodyType == Dynamic {
		b.kick = addKick(b.kick, impulse.scale(b.invMass))
		b.spinKick = addKick(b.spinKick, b.invInertia.times(point.sub(b.center).cross(impulse)))
		b.wake()
	}
	return c.err
}

// addKick rounds a change of velocity to a multiple of 2^-28. Such numbers add up exactly, and so in any order.
func addKick(sum, kick Vec3) Vec3 {
	k := kick.capped(2 * maxSpeed).scale(1 << 28)
	return sum.plus(Vec3{math.Floor(k.X + 0.5), math.Floor(k.Y + 0.5), math.Floor(k.Z + 0.5)}, 1.0/(1<<28))
}

// VelocityAt returns the velocity of the point of a body that is now at a point of the world.
func (w *World) VelocityAt(handle Body, point Vec3) (Vec3, error) {
	b, err := w.find(handle)
	c := checker{planar: w.planar, err: err}
	if c.vector("point", point, maxAmount); c.err != nil {
		return Vec3{}, c.err
	}
	return b.velocity.add(b.spin.cross(point.sub(b.center))), nil
}

// AppendBodies appends every body's handle, in rising order.
func (w *World) AppendBodies(handles []Body) []Body {
	for i := range w.bodies {
		if w.bodies[i].traits != nil {
			handles = append(handles, w.bodies[i].handle)
		}
	}
	return handles
}

// AppendPoses appends seven numbers for each handle: its position's x, y and z, and its rotation's x, y, z and w.
func (w *World) AppendPoses(poses []float64, handles []Body) ([]float64, error) {
	given := len(poses)
	for _, handle := range handles {
		b, err := w.find(handle)
		if err != nil {
			return poses[:given], err
		}
		poses = append(poses, b.center.X, b.center.Y, b.center.Z, b.rotation.X, b.rotation.Y, b.rotation.Z, b.rotation.W)
	}
	return poses, nil
}
