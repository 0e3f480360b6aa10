package physics

import (
	"encoding/binary"
	"fmt"
	"math"
)

// maxStored bounds the numbers that only the solver writes, far above any that it makes and far below overflow.
const maxStored = 1e30

// reader keeps the first part of the bytes that is wrong. From then on it reads zeros.
type reader struct {
	data   []byte
	planar bool
	part   string
	err    error
}

func (r *reader) need(ok bool) {
	if !ok && r.err == nil {
		r.err = fmt.Errorf("physics: the bytes are not a world's; the fault is in %s", r.part)
	}
}

func (r *reader) take(n int) []byte {
	if r.need(n <= len(r.data)); r.err != nil {
		return make([]byte, min(n, 8))
	}
	taken := r.data[:n]
	r.data = r.data[n:]
	return taken
}

func (r *reader) word() uint32 { return binary.LittleEndian.Uint32(r.take(4)) }

func (r *reader) upTo(x uint32, most int) int {
	if r.need(uint64(x) <= uint64(most)); r.err != nil {
		return 0
	}
	return int(x)
}

func (r *reader) small(most int) int { return r.upTo(uint32(r.take(1)[0]), most) }
func (r *reader) count(most int) int { return r.upTo(r.word(), most) }

func (r *reader) float() float64 {
	x := math.Float64frombits(binary.LittleEndian.Uint64(r.take(8)))
	r.need(math.Abs(x) <= maxStored)
	return x
}

func (r *reader) vec() Vec3 { return Vec3{r.float(), r.float(), r.float()} }

// vector and axial also hold a 2D world to its plane.
func (r *reader) vector() Vec3 {
	a := r.vec()
	r.need(!r.planar || a.Z == 0)
	return a
}

func (r *reader) axial() Vec3 {
	a := r.vec()
	r.need(!r.planar || a.X == 0 && a.Y == 0)
	return a
}

func (r *reader) needUnit(square float64) { r.need(math.Abs(square-1) < 1e-6) }

// handle reads that of a slot.
func (r *reader) handle(slot int) uint32 {
	handle := r.word()
	r.need(int(handle>>slotShift) == slot && handle&lastUse != 0)
	return handle
}

// UnmarshalBinary replaces the world with the one that AppendBinary wrote. It refuses any other bytes.
func (w *World) UnmarshalBinary(data []byte) error {
	r := reader{data: data, part: "the settings"}
	r.need(r.small(format) == format)
	flags := r.small(3)
	r.planar = flags&1 != 0
	options := Options{NoSleep: flags&2 != 0, TickRate: r.count(1000), SubSteps: r.count(64), Gravity: new(r.vec())}
	made, err := newWorld(options, r.planar)
	if r.need(err == nil && options.TickRate > 0 && options.SubSteps > 0); r.err != nil {
		return r.err
	}
	r.list("the bodies", maxSlots, func(slot int) { made.bodies = append(made.bodies, r.body(made, slot)) })
	r.list("the joints", maxSlots, func(slot int) { made.joints = append(made.joints, r.joint(made, slot)) })
	r.list("the contacts", math.MaxInt32, func(int) { made.contacts = append(made.contacts, r.contact(made)) })
	r.list("the events", math.MaxInt32, func(int) {
		made.events = append(made.events, ContactEvent{
			A: r.known(made), B: r.known(made), Began: r.small(1) == 1, Point: r.vector(), Normal: r.vector(), Speed: r.float(),
		})
	})
	r.part = "the length"
	if r.need(len(r.data) == 0); r.err == nil {
		*w = *made
	}
	return r.err
}

func (r *reader) list(part string, most int, read func(index int)) {
	r.part = part
	for i, count := 0, r.count(most); i < count && r.err == nil; i++ {
		read(i)
	}
}

func (r *reader) shape(kind ShapeType) Shape {
	s := Shape{Type: kind}
	switch kind {
	case Sphere:
		s.Radius = r.float()
	case Capsule:
		s.Radius, s.HalfHeight = r.float(), r.float()
	case Box:
		s.HalfExtents = r.vec()
	case Heightfield:
		s.Columns, s.Rows, s.CellSize = r.count(maxSamples), r.count(maxSamples), r.float()
		for heights := r.take(4 * s.Columns * s.Rows); len(heights) > 0; heights = heights[4:] {
			s.Heights = append(s.Heights, float64(math.Float32frombits(binary.LittleEndian.Uint32(heights))))
		}
	}
	return s
}

func (r *reader) body(w *World, slot int) body {
	handle := Body(r.handle(slot))
	id := string(r.take(r.small(maxIDBytes)))
	if id == "" {
		return body{handle: handle}
	}
	spec := BodySpec{ID: id, Type: BodyType(r.small(int(Kinematic)))}
	kind, flags := ShapeType(r.small(int(Heightfield))), r.small(7)
	spec.FixedRotation, spec.Sensor, spec.Shape = flags&1 != 0, flags&2 != 0, r.shape(kind)
	spec.Mass, spec.Friction, spec.Restitution = r.float(), new(r.float()), r.float()
	spec.LinearDamping, spec.AngularDamping, spec.GravityScale = r.float(), r.float(), new(r.float())
	spec.CollisionFilter = CollisionFilter{r.small(31), r.word(), r.count(math.MaxInt32)}
	rest := r.count(w.sleepSteps())
	spec.Motion = Motion{r.vec(), Quat{r.float(), r.float(), r.float(), r.float()}, r.vec(), r.vec()}
	r.needUnit(spec.Rotation.square())
	c := checker{planar: w.planar}
	if id != handle.defaultID() {
		c.id(id, w.ids)
	}
	b := c.body(&spec)
	b.handle, b.rotation, b.awake, b.rest, b.kick, b.spinKick = handle, spec.Rotation, flags&4 != 0, rest, r.vector(), r.axial()
	r.need(b.awake || b.velocity == Vec3{} && b.spin == Vec3{})
	r.need(b.solved() || b.kick == Vec3{} && b.spinKick == Vec3{})
	if r.need(c.err == nil && spec.Mass > 0); r.err == nil {
		b.derive(w.dt)
		w.ids[id] = handle
	}
	return b
}

func (r *reader) joint(w *World, slot int) joint {
	j := joint{handle: Joint(r.handle(slot)), a: Body(r.word())}
	if j.a == 0 {
		return j
	}
	j.b = Body(r.word())
	flags := r.small(3)
	j.hinge, j.collide = flags&1 != 0, flags&2 != 0
	j.anchorA, j.anchorB, j.axisA, j.axisB, j.impulse, j.torque = r.vector(), r.vector(), r.vec(), r.vec(), r.vector(), r.axial()
	r.need(j.a != j.b && w.HasBody(j.a) && w.HasBody(j.b) && j.anchorA.length() < 4*maxPlace && j.anchorB.length() < 4*maxPlace)
	if j.hinge {
		r.need(!w.planar)
		r.needUnit(j.axisA.dot(j.axisA))
		r.needUnit(j.axisB.dot(j.axisB))
	}
	return j
}

// known reads the handle of a body that the world has, or once had.
func (r *reader) known(w *World) Body {
	handle := Body(r.word())
	r.need(handle&lastUse != 0 && handle.slot() < len(w.bodies) && handle <= w.bodies[handle.slot()].handle)
	return handle
}

func (r *reader) contact(w *World) contact {
	c := contact{a: r.known(w), b: r.known(w), touching: r.small(1) == 1, normal: r.vector(), friction: r.vector(), twist: r.float()}
	c.count = r.small(maxPoints)
	r.needUnit(c.normal.dot(c.normal))
	n := len(w.contacts)
	r.need(c.count > 0 && c.a != c.b && (n == 0 || w.contacts[n-1].pair() <= c.pair()) && (n < maxFacings || w.contacts[n-maxFacings].pair() < c.pair()))
	for i := range c.count {
		p := point{r.vector(), r.float(), r.float()}
		r.need(p.impulse >= 0 && p.arm.length() < 4*maxPlace)
		c.points[i] = p
	}
	return c
}
