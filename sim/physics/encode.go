package physics

import (
	"encoding/binary"
	"math"
)

// format is the encoding's first byte. docs/physics.md has the outline.
const format = 1

type writer []byte

func (w writer) word(x uint32) writer { return binary.LittleEndian.AppendUint32(w, x) }
func (w writer) count(n int) writer   { return w.word(uint32(n)) }
func (w writer) vec(a Vec3) writer    { return w.floats(a.X, a.Y, a.Z) }

func (w writer) floats(xs ...float64) writer {
	for _, x := range xs {
		w = binary.LittleEndian.AppendUint64(w, math.Float64bits(x))
	}
	return w
}

func (w writer) flags(flags ...bool) writer {
	var bits byte
	for i, on := range flags {
		if on {
			bits |= 1 << i
		}
	}
	return append(w, bits)
}

// AppendBinary appends all that steers the world's later steps. The SDK writes the same bytes.
func (w *World) AppendBinary(data []byte) ([]byte, error) {
	out := append(writer(data), format).flags(w.planar, w.noSleep).count(w.tickRate).count(w.subSteps).vec(w.gravity).count(len(w.bodies))
	for i := range w.bodies {
		out = out.body(&w.bodies[i])
	}
	out = out.count(len(w.joints))
	for i := range w.joints {
		j := &w.joints[i]
		if out = out.word(uint32(j.handle)).word(uint32(j.a)); j.a != 0 {
			out = out.word(uint32(j.b)).flags(j.hinge, j.collide).vec(j.anchorA).vec(j.anchorB).vec(j.axisA).vec(j.axisB).vec(j.impulse).vec(j.torque)
		}
	}
	out = out.count(len(w.contacts))
	for i := range w.contacts {
		c := &w.contacts[i]
		out = append(out.word(uint32(c.a)).word(uint32(c.b)).flags(c.touching).vec(c.normal).vec(c.friction).floats(c.twist), byte(c.count))
		for _, p := range c.points[:c.count] {
			out = out.vec(p.arm).floats(p.gap, p.impulse)
		}
	}
	out = out.count(len(w.events))
	for _, e := range w.events {
		out = out.word(uint32(e.A)).word(uint32(e.B)).flags(e.Began).vec(e.Point).vec(e.Normal).floats(e.Speed)
	}
	return out, nil
}

// MarshalBinary is AppendBinary into a new slice.
func (w *World) MarshalBinary() ([]byte, error) { return w.AppendBinary(nil) }

func (w writer) body(b *body) writer {
	if w = w.word(uint32(b.handle)); b.traits == nil {
		return append(w, 0)
	}
	w = append(append(w, byte(len(b.id))), b.id...)
	w = append(w, byte(b.bodyType), byte(b.kind)).flags(b.fixedRotation, b.sensor, b.awake)
	switch b.kind {
	case Sphere:
		w = w.floats(b.radius)
	case Capsule:
		w = w.floats(b.radius, b.half.Y)
	case Box:
		w = w.vec(b.half)
	case Heightfield:
		w = append(w.count(b.field.columns).count(b.field.rows).floats(b.field.cell), b.field.heights...)
	}
	w = w.floats(b.mass, b.friction, b.restitution, b.linearDamping, b.angularDamping, b.gravityScale)
	w = append(w, byte(b.filter.Layer)).word(b.filter.IgnoreLayers).count(b.filter.Group).count(b.rest)
	return w.vec(b.center).floats(b.rotation.X, b.rotation.Y, b.rotation.Z, b.rotation.W).vec(b.velocity).vec(b.spin).vec(b.kick).vec(b.spinKick)
}

// CopyFrom makes w equal to another world. It shares what never changes, heightfields included, and allocates only
// when w has to grow.
func (w *World) CopyFrom(from *World) {
	if w.ids == nil {
		w.ids = map[string]Body{}
	}
	same := len(w.bodies) == len(from.bodies)
	for i := 0; same && i < len(w.bodies); i++ {
		a, b := &w.bodies[i], &from.bodies[i]
		same = a.handle == b.handle && (a.traits == b.traits || a.traits != nil && b.traits != nil && a.id == b.id)
	}
	w.settings, w.firstFree, w.tree.fitted = from.settings, from.firstFree, false
	w.bodies, w.joints = append(w.bodies[:0], from.bodies...), append(w.joints[:0], from.joints...)
	w.contacts, w.events = append(w.contacts[:0], from.contacts...), append(w.events[:0], from.events...)
	if !same {
		w.tree.built = false
		clear(w.ids)
		for i := range w.bodies {
			if b := &w.bodies[i]; b.traits != nil {
				w.ids[b.id] = b.handle
			}
		}
	}
}
