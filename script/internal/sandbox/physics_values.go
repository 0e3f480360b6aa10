package sandbox

import (
	"math"
	"slices"

	"github.com/sametick/sametick/script/internal/quickjs"
	"github.com/sametick/sametick/sim/detmath"
	"github.com/sametick/sametick/sim/physics"
)

// The SDK has checked what is read here, and sim/physics checks it again. So whatever is not of its type is simply
// taken as left out.

// These are in the order of Go's constants.
var (
	bodyTypes  = []string{"dynamic", "static", "kinematic"}
	shapeTypes = []string{"sphere", "capsule", "box", "heightfield"}
)

// physicsNames are the members of sdk/sim/physics/types.ts.
type physicsNames struct {
	prototype, kept quickjs.Atom

	id, kind, shape, radius, halfHeight, halfExtents, columns, rows, cellSize      quickjs.Atom
	position, rotation, w, angle, velocity, angularVelocity                        quickjs.Atom
	mass, friction, restitution, linearDamping, angularDamping, gravityScale       quickjs.Atom
	fixedRotation, sensor, layer, ignoreLayers, group, a, b, anchor, axis, collide quickjs.Atom
	ignoreIDs, ignoreTypes, sensors                                                quickjs.Atom

	quaternion, bodyState, event, hit *quickjs.Record
}

func newPhysicsNames(js *quickjs.Runtime) *physicsNames {
	n := &physicsNames{
		quaternion: js.NewRecord("x y z w"), event: js.NewRecord("began a b point normal speed"),
		bodyState: js.NewRecord("id type position rotation velocity angularVelocity mass sleeping layer ignoreLayers group"),
		hit:       js.NewRecord("body id type point normal distance depth"),
	}
	for name, atom := range map[string]*quickjs.Atom{
		"prototype": &n.prototype, "kept": &n.kept, "id": &n.id, "type": &n.kind, "shape": &n.shape, "radius": &n.radius,
		"halfHeight": &n.halfHeight, "halfExtents": &n.halfExtents, "columns": &n.columns, "rows": &n.rows, "cellSize": &n.cellSize,
		"position": &n.position, "rotation": &n.rotation, "w": &n.w, "angle": &n.angle, "velocity": &n.velocity,
		"angularVelocity": &n.angularVelocity, "mass": &n.mass, "friction": &n.friction, "restitution": &n.restitution,
		"linearDamping": &n.linearDamping, "angularDamping": &n.angularDamping, "gravityScale": &n.gravityScale,
		"fixedRotation": &n.fixedRotation, "sensor": &n.sensor, "layer": &n.layer, "ignoreLayers": &n.ignoreLayers, "group": &n.group,
		"a": &n.a, "b": &n.b, "anchor": &n.anchor, "axis": &n.axis, "collide": &n.collide,
		"ignoreIds": &n.ignoreIDs, "ignoreTypes": &n.ignoreTypes, "sensors": &n.sensors,
	} {
		*atom = js.Atom(name)
	}
	return n
}

func orElse(v quickjs.Value, usual float64) float64 {
	if f, ok := v.Number(); ok {
		return f
	}
	return usual
}

// wordOf is 0 for what is not a whole number of 32 bits.
func wordOf(f float64) uint32 {
	if f >= 0 && f <= math.MaxUint32 && f == math.Trunc(f) {
		return uint32(f)
	}
	return 0
}

// body is the handle in the first argument.
func (c worldCall) body() physics.Body { return physics.Body(wordOf(orElse(c.args.At(0), 0))) }

func (c worldCall) part(of quickjs.Value, name quickjs.Atom) quickjs.Value {
	if !of.IsObject() {
		return quickjs.Undefined
	}
	return c.g.get(of, name)
}

func (c worldCall) float(of quickjs.Value, name quickjs.Atom) float64 {
	return orElse(c.part(of, name), 0)
}
func (c worldCall) word(of quickjs.Value, name quickjs.Atom) uint32 { return wordOf(c.float(of, name)) }

func (c worldCall) flag(of quickjs.Value, name quickjs.Atom) bool {
	on, ok := c.part(of, name).Bool()
	return on && ok
}

// choice is a word's place in a list, or 0.
func (c worldCall) choice(v quickjs.Value, words []string) int {
	return max(0, slices.Index(words, c.g.js.View(v)))
}

// layers takes 32 bits, with or without a sign.
func (c worldCall) layers(of quickjs.Value) uint32 {
	bits := c.float(of, c.ignoreLayers)
	if bits < 0 {
		bits += 1 << 32
	}
	return wordOf(bits)
}

func (c worldCall) vector(v quickjs.Value) physics.Vec3 {
	return physics.Vec3{X: c.float(v, c.g.atoms.x), Y: c.float(v, c.g.atoms.y), Z: c.float(v, c.g.atoms.z)}
}

func (c worldCall) turn(pose quickjs.Value) (q physics.Quat, given bool) {
	if angle, ok := c.part(pose, c.angle).Number(); ok {
		return physics.Quat{Z: detmath.Sin(angle / 2), W: detmath.Cos(angle / 2)}, true
	}
	rotation := c.part(pose, c.rotation)
	v := c.vector(rotation)
	return physics.Quat{X: v.X, Y: v.Y, Z: v.Z, W: c.float(rotation, c.w)}, rotation.IsObject()
}

func (c worldCall) change(motion quickjs.Value) (change physics.MotionChange) {
	optional := func(name quickjs.Atom) *physics.Vec3 {
		v := c.part(motion, name)
		if aboutZ, ok := v.Number(); ok {
			return &physics.Vec3{Z: aboutZ}
		} else if !v.IsObject() {
			return nil
		}
		return new(c.vector(v))
	}
	change.Position, change.Velocity, change.AngularVelocity = optional(c.position), optional(c.velocity), optional(c.angularVelocity)
	if q, given := c.turn(motion); given {
		change.Rotation = &q
	}
	return change
}

func orZero[T any](given *T) (value T) {
	if given != nil {
		value = *given
	}
	return value
}

func (c worldCall) collisionFilter(v quickjs.Value) physics.CollisionFilter {
	return physics.CollisionFilter{Layer: int(c.word(v, c.layer)), IgnoreLayers: c.layers(v), Group: int(c.word(v, c.group))}
}

func (c worldCall) shapeOf(holder quickjs.Value) physics.Shape {
	v := c.part(holder, c.shape)
	s := physics.Shape{Type: physics.ShapeType(c.choice(c.part(v, c.kind), shapeTypes))}
	switch s.Type {
	case physics.Box:
		s.HalfExtents = c.vector(c.part(v, c.halfExtents))
	case physics.Heightfield:
		s.Columns, s.Rows, s.CellSize = int(c.word(v, c.columns)), int(c.word(v, c.rows)), c.float(v, c.cellSize)
	case physics.Capsule:
		s.Radius, s.HalfHeight = c.float(v, c.radius), c.float(v, c.halfHeight)
	case physics.Sphere:
		s.Radius = c.float(v, c.radius)
	}
	return s
}

func (c worldCall) bodySpec(v, heights quickjs.Value) physics.BodySpec {
	m := c.change(v)
	spec := physics.BodySpec{
		ID: c.g.js.Text(c.part(v, c.id)), Type: physics.BodyType(c.choice(c.part(v, c.kind), bodyTypes)), Shape: c.shapeOf(v),
		Motion: physics.Motion{Position: orZero(m.Position), Rotation: orZero(m.Rotation), Velocity: orZero(m.Velocity), AngularVelocity: orZero(m.AngularVelocity)},
		Mass:   c.float(v, c.mass), Restitution: c.float(v, c.restitution),
		LinearDamping: c.float(v, c.linearDamping), AngularDamping: c.float(v, c.angularDamping),
		FixedRotation: c.flag(v, c.fixedRotation), Sensor: c.flag(v, c.sensor), CollisionFilter: c.collisionFilter(v),
	}
	if f, ok := c.part(v, c.friction).Number(); ok {
		spec.Friction = &f
	}
	if f, ok := c.part(v, c.gravityScale).Number(); ok {
		spec.GravityScale = &f
	}
	samples, _ := quickjs.Elements[float32](heights)
	for _, height := range samples {
		spec.Shape.Heights = append(spec.Shape.Heights, float64(height))
	}
	return spec
}

func (c worldCall) jointSpec(v quickjs.Value) physics.JointSpec {
	return physics.JointSpec{
		Type: physics.JointType(c.choice(c.part(v, c.kind), []string{"ball", "hinge"})), A: physics.Body(c.word(v, c.a)), B: physics.Body(c.word(v, c.b)),
		Anchor: c.vector(c.part(v, c.anchor)), Axis: c.vector(c.part(v, c.axis)), Collide: c.flag(v, c.collide),
	}
}

func (c worldCall) probe(v quickjs.Value) physics.Probe {
	rotation, _ := c.turn(v)
	return physics.Probe{Shape: c.shapeOf(v), Position: c.vector(c.part(v, c.position)), Rotation: rotation}
}

// queryFilter is good until script runs, so it is read last.
func (c worldCall) queryFilter(v quickjs.Value) physics.QueryFilter {
	filter := physics.QueryFilter{IgnoreLayers: c.layers(v), Sensors: c.flag(v, c.sensors)}
	scratch, ids, types := &c.g.physics, c.part(v, c.ignoreIDs), c.part(v, c.ignoreTypes)
	scratch.ids, scratch.types = scratch.ids[:0], scratch.types[:0]
	for _, id := range c.list("ignoreIds", ids) {
		text := c.g.js.View(id)
		c.g.afford(len(text) / copiedPerStep)
		scratch.ids = append(scratch.ids, text)
	}
	for _, name := range c.list("ignoreTypes", types) {
		if name.IsString() {
			scratch.types = append(scratch.types, physics.BodyType(c.choice(name, bodyTypes)))
		}
	}
	filter.IgnoreIDs, filter.IgnoreTypes = scratch.ids, scratch.types
	return filter
}

func (c worldCall) list(what string, v quickjs.Value) []quickjs.Value {
	if !v.IsObject() {
		return nil
	}
	items := c.g.items(what, v, mostListed)
	c.g.afford(len(items) / lookedAtPerStep)
	return items
}

func newResults[T any](g *game, items []T, build func(T) quickjs.Value) quickjs.Value {
	g.afford(len(items))
	list := g.js.Hold(g.check(g.js.NewArray()))
	for i, item := range items {
		g.js.DefineItem(list, i, build(item))
	}
	return list.Dup()
}

func (c worldCall) newVector(v physics.Vec3) quickjs.Value {
	return c.g.js.Fill(c.g.records.point, number(v.X), number(v.Y), number(v.Z))
}

func (c worldCall) getBody() quickjs.Value {
	js, b := c.g.js, granted(c.GetBody(c.body()))
	q := b.Rotation
	return js.Fill(c.bodyState, js.Name(b.ID), js.Name(bodyTypes[b.Type]), c.newVector(b.Position),
		js.Fill(c.quaternion, number(q.X), number(q.Y), number(q.Z), number(q.W)), c.newVector(b.Velocity), c.newVector(b.AngularVelocity),
		number(b.Mass), quickjs.Bool(b.Sleeping), quickjs.Int(b.Layer), number(b.IgnoreLayers), quickjs.Int(b.Group))
}

func (c worldCall) newEvent(e physics.ContactEvent) quickjs.Value {
	return c.g.js.Fill(c.event, quickjs.Bool(e.Began), number(uint32(e.A)), number(uint32(e.B)), c.newVector(e.Point), c.newVector(e.Normal), number(e.Speed))
}

func (c worldCall) newHit(h physics.Hit) quickjs.Value {
	if h.Body == 0 {
		return quickjs.Undefined
	}
	js := c.g.js
	return js.Fill(c.hit, number(uint32(h.Body)), js.Name(h.ID), js.Name(bodyTypes[h.Type]), c.newVector(h.Point), c.newVector(h.Normal), number(h.Distance), number(h.Depth))
}
