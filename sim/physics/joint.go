package physics

import "fmt"

// JointType says what a joint leaves free.
type JointType uint8

// The types of joint. In a 2D world they are the same.
const (
	Ball  JointType = iota // any turn about the anchor
	Hinge                  // a turn about the axis
)

// Joint is a joint's handle: a plain number that can sit in a game's state. It is never 0, and never used twice.
type Joint uint32

// JointSpec joins two bodies as they stand. At least one is dynamic.
type JointSpec struct {
	Type    JointType
	A, B    Body
	Anchor  Vec3 // a point of the world
	Axis    Vec3 // a hinge's, as a direction in the world. A 2D world needs none
	Collide bool // whether the two still collide with each other
}

type joint struct {
	handle         Joint
	a, b           Body // 0 in a free slot
	hinge, collide bool
	// In each body's own frame.
	anchorA, anchorB, axisA, axisB Vec3
	impulse, torque                Vec3 // on b, in the last sub-step

	nextA, nextB int // each body's next joint, for one step
}

// AddJoint adds a joint, and wakes its bodies.
func (w *World) AddJoint(spec JointSpec) (Joint, error) {
	a, err := w.find(spec.A)
	if err != nil {
		return 0, err
	}
	b, err := w.find(spec.B)
	if err != nil {
		return 0, err
	}
	c := checker{planar: w.planar}
	if spec.Type > Hinge {
		c.refuse("type must be ball or hinge")
	}
	if a == b || !a.dynamic() && !b.dynamic() {
		c.refuse("a joint needs two bodies, of which one is dynamic")
	}
	anchor := c.vector("anchor", spec.Anchor, maxPlace)
	j := joint{a: spec.A, b: spec.B, hinge: spec.Type == Hinge && !w.planar, collide: spec.Collide}
	j.anchorA, j.anchorB = a.rotation.inverse().rotate(anchor.sub(a.center)), b.rotation.inverse().rotate(anchor.sub(b.center))
	if c.axial("axis", spec.Axis, maxAmount); j.hinge {
		axis := c.heading("axis", spec.Axis)
		j.axisA, j.axisB = a.rotation.inverse().rotate(axis), b.rotation.inverse().rotate(axis)
	}
	slot := 0
	for slot < len(w.joints) && (w.joints[slot].a != 0 || w.joints[slot].handle&lastUse == lastUse) {
		slot++
	}
	if slot == maxSlots {
		c.refuse("a world may have %d joints", maxSlots)
	}
	if c.err != nil {
		return 0, c.err
	}
	if slot == len(w.joints) {
		w.joints = append(w.joints, joint{handle: Joint(slot << slotShift)})
	}
	j.handle = w.joints[slot].handle + 1
	w.joints[slot] = j
	w.wakeJoined(&j)
	return j.handle, nil
}

// HasJoint reports whether a handle is that of a joint in the world.
func (w *World) HasJoint(handle Joint) bool {
	slot := int(handle >> slotShift)
	return slot < len(w.joints) && w.joints[slot].handle == handle && w.joints[slot].a != 0
}

// RemoveJoint removes a joint, and wakes its bodies.
func (w *World) RemoveJoint(handle Joint) error {
	if !w.HasJoint(handle) {
		return fmt.Errorf("physics: no joint has the handle %d; it may have been removed", handle)
	}
	w.unjoin(&w.joints[handle>>slotShift])
	return nil
}

func (w *World) unjoin(j *joint) {
	w.wakeJoined(j)
	*j = joint{handle: j.handle}
}

func (w *World) wakeJoined(j *joint) {
	for _, handle := range [...]Body{j.a, j.b} {
		if b := &w.bodies[handle.slot()]; b.dynamic() {
			b.wake()
		}
	}
}

// linkJoints lists, for each body, the joints that keep it from colliding.
func (w *World) linkJoints() {
	for i := range w.joints {
		if j := &w.joints[i]; j.a != 0 && !j.collide {
			a, b := &w.bodies[j.a.slot()], &w.bodies[j.b.slot()]
			j.nextA, j.nextB, a.firstJoint, b.firstJoint = a.firstJoint, b.firstJoint, i, i
		}
	}
}

func (w *World) joined(a, b *body) bool {
	for i := a.firstJoint; i >= 0; {
		j := &w.joints[i]
		if j.a == b.handle || j.b == b.handle {
			return true
		}
		if i = j.nextB; j.a == a.handle {
			i = j.nextA
		}
	}
	return false
}

// ends returns a joint's bodies, or nil if it is not being solved.
func (w *World) ends(j *joint) (a, b *body) {
	if j.a == 0 {
		return nil, nil
	}
	if a, b = &w.bodies[j.a.slot()], &w.bodies[j.b.slot()]; a.solved() || b.solved() {
		return a, b
	}
	return nil, nil
}

func (b *body) push(impulse, angular Vec3) {
	if b.invMass > 0 {
		b.velocity, b.spin = b.velocity.plus(impulse, b.invMass), b.spin.add(b.invInertia.times(angular))
	}
}

// racing says that a dynamic body is at a speed limit. A joint that has lost hold of one would feed on its own impulses,
// without bound, so it starts from none.
func (b *body) racing() bool {
	return b.invMass > 0 && (b.velocity.dot(b.velocity) > (maxSpeed-1)*(maxSpeed-1) || b.spin.dot(b.spin) > (maxSpin-1)*(maxSpin-1))
}

func (w *World) startJoints() {
	for i := range w.joints {
		j := &w.joints[i]
		if a, b := w.ends(j); a != nil {
			if a.racing() || b.racing() {
				j.impulse, j.torque = Vec3{}, Vec3{}
			}
			a.push(j.impulse.neg(), a.rotation.rotate(j.anchorA).cross(j.impulse).add(j.torque).neg())
			b.push(j.impulse, b.rotation.rotate(j.anchorB).cross(j.impulse).add(j.torque))
		}
	}
}

func (w *World) solveJoints(soft softness) {
	for i := range w.joints {
		j := &w.joints[i]
		if a, b := w.ends(j); a != nil {
			if j.hinge {
				j.align(a, b, soft)
			}
			j.pin(a, b, soft)
		}
	}
}

// align keeps a hinge's two axes together.
func (j *joint) align(a, b *body, soft softness) {
	axis := a.rotation.rotate(j.axisA)
	p := axis.across()
	q := axis.cross(p)
	turnP, turnQ := a.invInertia.times(p).add(b.invInertia.times(p)), a.invInertia.times(q).add(b.invInertia.times(q))
	pp, pq, qq := p.dot(turnP), p.dot(turnQ), q.dot(turnQ)
	det := float64(pp*qq) - float64(pq*pq)
	if !(det > 0) {
		return
	}
	drift := b.spin.sub(a.spin).plus(axis.cross(b.rotation.rotate(j.axisB)), soft.rate)
	x, y, k, keep := drift.dot(p), drift.dot(q), soft.massScale/det, 1-soft.impulseScale
	torque := p.scale(float64(j.torque.dot(p)*keep)-float64(k*(float64(qq*x)-float64(pq*y)))).
		plus(q, float64(j.torque.dot(q)*keep)-float64(k*(float64(pp*y)-float64(pq*x))))
	change := torque.sub(j.torque)
	j.torque = torque
	a.push(Vec3{}, change.neg())
	b.push(Vec3{}, change)
}

// pin keeps the two anchors together.
func (j *joint) pin(a, b *body, soft softness) {
	armA, armB := a.rotation.rotate(j.anchorA), b.rotation.rotate(j.anchorB)
	// give is how the anchors part under a unit impulse.
	give := func(way Vec3) Vec3 {
		return a.invInertia.times(armA.cross(way)).cross(armA).add(b.invInertia.times(armB.cross(way)).cross(armB)).plus(way, a.invMass+b.invMass)
	}
	x, y, z := give(Vec3{X: 1}), give(Vec3{Y: 1}), give(Vec3{Z: 1})
	inverse := matrix{y.cross(z), z.cross(x), x.cross(y)}
	det := x.dot(inverse.x)
	if !(det > 0) {
		return
	}
	drift := b.velocity.add(b.spin.cross(armB)).sub(a.velocity.add(a.spin.cross(armA))).plus(b.center.add(armB).sub(a.center.add(armA)), soft.rate)
	change := inverse.times(drift).scale(-soft.massScale/det).plus(j.impulse, -soft.impulseScale)
	j.impulse = j.impulse.add(change)
	a.push(change.neg(), armA.cross(change).neg())
	b.push(change, armB.cross(change))
}
