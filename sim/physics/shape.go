package physics

import "math"

// ShapeType says which fields of a Shape count.
type ShapeType uint8

// The types of shape. In a 2D world a sphere is a disc and a box is a rectangle.
const (
	Sphere ShapeType = iota
	Capsule
	Box
	Heightfield
)

// Shape is a body's outline, about its position, in metres.
type Shape struct {
	Type ShapeType
	// Radius is a sphere's or a capsule's.
	Radius float64
	// HalfHeight is the distance along y from a capsule's middle to the centre of each cap.
	HalfHeight float64
	// HalfExtents is half of a box's size. A 2D world's boxes have no Z.
	HalfExtents Vec3
	// Heights are a heightfield's samples, row after row. They are copied, and rounded to float32. The one at
	// row·Columns + column stands at x = column·CellSize and z = row·CellSize. A 2D world's have one row.
	Heights       []float64
	Columns, Rows int
	CellSize      float64
}

// solid is a convex shape in its place: a core, grown by a radius. A sphere's core is a point, and a capsule's a
// segment, so all three are boxes, some of whose sides have no length. One of type Heightfield is a triangle.
type solid struct {
	kind    ShapeType
	center  Vec3
	u, v, w Vec3 // a box's axes, or the directions of a triangle's edges
	half    Vec3
	radius  float64
	// A triangle's corners and its upward normal.
	p, q, r, normal Vec3
}

// convex checks any shape but a heightfield, and returns it with no place.
func (c *checker) convex(s *Shape) solid {
	made := solid{kind: s.Type}
	switch s.Type {
	case Sphere, Capsule:
		made.radius = c.number("shape.radius", s.Radius, minSize, maxSize)
		if s.Type == Capsule {
			made.half.Y = c.number("shape.halfHeight", s.HalfHeight, 0, maxSize)
		}
	case Box:
		made.half = s.HalfExtents
		c.number("shape.halfExtents.x", made.half.X, minSize, maxSize)
		c.number("shape.halfExtents.y", made.half.Y, minSize, maxSize)
		c.flat("shape.halfExtents", ".z", made.half.Z)
		if !c.planar {
			c.number("shape.halfExtents.z", made.half.Z, minSize, maxSize)
		}
	case Heightfield:
		c.refuse("a heightfield must be a static body with no rotation")
	default:
		c.refuse("shape.type must be sphere, capsule, box or heightfield")
	}
	return made
}

func (s *solid) place(center Vec3, q Quat) {
	s.center = center
	s.u, s.v, s.w = q.rotate(Vec3{X: 1}), q.rotate(Vec3{Y: 1}), q.rotate(Vec3{Z: 1})
}

// extent is how far the solid reaches from its centre along a unit vector.
func (s *solid) extent(n Vec3) float64 {
	return float64(math.Abs(s.u.dot(n))*s.half.X) + float64(math.Abs(s.v.dot(n))*s.half.Y) + float64(math.Abs(s.w.dot(n))*s.half.Z) + s.radius
}

func (s *solid) bounds(margin float64) bounds {
	reach := Vec3{s.extent(Vec3{X: 1}) + margin, s.extent(Vec3{Y: 1}) + margin, s.extent(Vec3{Z: 1}) + margin}
	return bounds{s.center.sub(reach), s.center.add(reach)}
}

// support returns the core's farthest point along n, or the middle of an edge or face that is level there.
func (s *solid) support(n Vec3) Vec3 {
	return s.center.plus(s.u, side(s.u.dot(n), s.half.X)).plus(s.v, side(s.v.dot(n), s.half.Y)).plus(s.w, side(s.w.dot(n), s.half.Z))
}

func side(lean, half float64) float64 {
	switch {
	case lean > 1e-9:
		return half
	case lean < -1e-9:
		return -half
	}
	return 0
}

// nearest returns the point of the core that is nearest to p.
func (s *solid) nearest(p Vec3) Vec3 {
	d := p.sub(s.center)
	return s.center.plus(s.u, clamp(d.dot(s.u), -s.half.X, s.half.X)).plus(s.v, clamp(d.dot(s.v), -s.half.Y, s.half.Y)).
		plus(s.w, clamp(d.dot(s.w), -s.half.Z, s.half.Z))
}

// gyration returns the moments of inertia of one kilogram, spread evenly.
func (s *solid) gyration(planar bool) Vec3 {
	x, y, z := float64(s.half.X*s.half.X), float64(s.half.Y*s.half.Y), float64(s.half.Z*s.half.Z)
	if s.kind == Box {
		return Vec3{(y + z) / 3, (x + z) / 3, (x + y) / 3}
	}
	r, h := s.radius, s.half.Y
	rr := float64(r * r)
	if planar {
		caps := float64(math.Pi*r) / (float64(math.Pi*r) + float64(4*h))
		about := float64((1-caps)*((rr+y)/3)) + float64(caps*(float64(rr*0.5)+y+8*h*r/(3*math.Pi)))
		return Vec3{about, about, about}
	}
	caps := r / (r + float64(1.5*h))
	over := float64((1-caps)*(float64(rr*0.25)+y/3)) + float64(caps*(float64(rr*0.4)+y+float64(0.75*h*r)))
	return Vec3{over, float64((1-caps)*rr*0.5) + float64(caps*rr*0.4), over}
}
