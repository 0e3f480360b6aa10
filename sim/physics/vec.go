package physics

import (
	"math"

	"github.com/sametick/sametick/sim/detmath"
)

// Vec3 is a point or a direction. Y is up.
type Vec3 struct{ X, Y, Z float64 }

// Quat is a rotation. Where one is given, it is brought to length 1, and the zero value means none.
type Quat struct{ X, Y, Z, W float64 }

// Every product is converted, so that no processor fuses it with a sum.

func (a Vec3) add(b Vec3) Vec3 { return Vec3{a.X + b.X, a.Y + b.Y, a.Z + b.Z} }
func (a Vec3) sub(b Vec3) Vec3 { return Vec3{a.X - b.X, a.Y - b.Y, a.Z - b.Z} }
func (a Vec3) neg() Vec3       { return Vec3{-a.X, -a.Y, -a.Z} }

func (a Vec3) scale(k float64) Vec3 {
	return Vec3{float64(a.X * k), float64(a.Y * k), float64(a.Z * k)}
}

// plus returns a + b·k.
func (a Vec3) plus(b Vec3, k float64) Vec3 {
	return Vec3{a.X + float64(b.X*k), a.Y + float64(b.Y*k), a.Z + float64(b.Z*k)}
}

func (a Vec3) dot(b Vec3) float64 { return float64(a.X*b.X) + float64(a.Y*b.Y) + float64(a.Z*b.Z) }
func (a Vec3) length() float64    { return math.Sqrt(a.dot(a)) }
func (a Vec3) unit() Vec3         { return a.scale(1 / a.length()) }

func (a Vec3) cross(b Vec3) Vec3 {
	return Vec3{float64(a.Y*b.Z) - float64(a.Z*b.Y), float64(a.Z*b.X) - float64(a.X*b.Z), float64(a.X*b.Y) - float64(a.Y*b.X)}
}

// apart is the square of the distance.
func (a Vec3) apart(b Vec3) float64 {
	d := a.sub(b)
	return d.dot(d)
}

func (a Vec3) lower(b Vec3) Vec3 { return Vec3{min(a.X, b.X), min(a.Y, b.Y), min(a.Z, b.Z)} }
func (a Vec3) upper(b Vec3) Vec3 { return Vec3{max(a.X, b.X), max(a.Y, b.Y), max(a.Z, b.Z)} }

// capped shortens a to a length.
func (a Vec3) capped(most float64) Vec3 {
	if square := a.dot(a); square > most*most {
		return a.scale(most / math.Sqrt(square))
	}
	return a
}

// across returns a unit vector at a right angle to the unit vector a. If a is in the x/y plane, so is the result.
func (a Vec3) across() Vec3 {
	if math.Abs(a.Z) < 0.7 {
		return Vec3{-a.Y, a.X, 0}.unit()
	}
	return Vec3{0, -a.Z, a.Y}.unit()
}

func clamp(x, lo, hi float64) float64 { return max(lo, min(hi, x)) }

func (q Quat) square() float64 {
	return float64(q.X*q.X) + float64(q.Y*q.Y) + float64(q.Z*q.Z) + float64(q.W*q.W)
}

func (q Quat) unit() Quat {
	k := 1 / math.Sqrt(q.square())
	return Quat{float64(q.X * k), float64(q.Y * k), float64(q.Z * k), float64(q.W * k)}
}

func (q Quat) rotate(a Vec3) Vec3 {
	axis := Vec3{q.X, q.Y, q.Z}
	t := axis.cross(a).scale(2)
	return a.plus(t, q.W).add(axis.cross(t))
}

func (q Quat) inverse() Quat { return Quat{-q.X, -q.Y, -q.Z, q.W} }

// turned returns q after a small turn, whose length is its angle.
func (q Quat) turned(turn Vec3) Quat {
	axis := Vec3{q.X, q.Y, q.Z}
	// The tangent of half the angle, to third order.
	half := turn.scale(0.5 + float64(turn.dot(turn)/24))
	next := axis.plus(half, q.W).add(half.cross(axis))
	return Quat{next.X, next.Y, next.Z, q.W - half.dot(axis)}.unit()
}

// AboutZ returns the rotation by an angle in radians, from x towards y: the only kind that a 2D world has.
func AboutZ(angle float64) Quat { return Quat{Z: detmath.Sin(angle / 2), W: detmath.Cos(angle / 2)} }

// Angle undoes AboutZ. It is within ±π.
func (q Quat) Angle() float64 { return detmath.Atan2(2*q.Z*q.W, float64(q.W*q.W)-float64(q.Z*q.Z)) }

// matrix is symmetric, so its columns are also its rows.
type matrix struct{ x, y, z Vec3 }

func (m *matrix) times(a Vec3) Vec3 { return Vec3{m.x.dot(a), m.y.dot(a), m.z.dot(a)} }

// bounds is a box along the axes.
type bounds struct{ lo, hi Vec3 }

func (a *bounds) meets(b *bounds) bool {
	return a.lo.X <= b.hi.X && b.lo.X <= a.hi.X && a.lo.Z <= b.hi.Z && b.lo.Z <= a.hi.Z && a.lo.Y <= b.hi.Y && b.lo.Y <= a.hi.Y
}

func (a *bounds) join(b *bounds) bounds { return bounds{a.lo.lower(b.lo), a.hi.upper(b.hi)} }

// swept returns the room that a takes as it moves by travel.
func (a *bounds) swept(travel Vec3) bounds {
	return bounds{a.lo.lower(a.lo.add(travel)), a.hi.upper(a.hi.add(travel))}
}

// interval is a part of a move, from 0 to 1.
type interval struct{ from, to float64 }

// within keeps the part in which a move by travel along one axis has covered from lo to hi.
func (s *interval) within(lo, hi, travel float64) bool {
	if travel == 0 {
		return lo <= 0 && hi >= 0
	}
	s.from, s.to = max(s.from, min(lo/travel, hi/travel)), min(s.to, max(lo/travel, hi/travel))
	return s.from <= s.to
}

// crosses reports whether a meets b as it moves by travel.
func (a *bounds) crosses(b *bounds, travel Vec3) bool {
	s := interval{0, 1}
	return s.within(b.lo.X-a.hi.X, b.hi.X-a.lo.X, travel.X) && s.within(b.lo.Y-a.hi.Y, b.hi.Y-a.lo.Y, travel.Y) &&
		s.within(b.lo.Z-a.hi.Z, b.hi.Z-a.lo.Z, travel.Z)
}
