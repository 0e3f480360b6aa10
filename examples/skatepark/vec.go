package skatepark

import (
	"math"

	"github.com/sametick/sametick/sim/physics"
)

type (
	vec  physics.Vec3
	quat physics.Quat
)

var up, ahead = vec{Y: 1}, vec{Z: 1}

func vecOf(v [3]float64) vec { return vec{v[0], v[1], v[2]} }

// plus adds a multiple of another.
func (a vec) plus(b vec, times float64) vec {
	return vec{a.X + b.X*times, a.Y + b.Y*times, a.Z + b.Z*times}
}

func (a vec) times(k float64) vec         { return vec{}.plus(a, k) }
func (a vec) toward(b vec, t float64) vec { return a.plus(b.plus(a, -1), t) }
func (a vec) dot(b vec) float64           { return a.X*b.X + a.Y*b.Y + a.Z*b.Z }
func (a vec) length() float64             { return math.Sqrt(a.dot(a)) }
func (a vec) unit() vec                   { return a.times(1 / max(a.length(), 1e-9)) }
func (a vec) atMost(length float64) vec   { return a.unit().times(min(length, a.length())) }

func (a vec) cross(b vec) vec {
	return vec{a.Y*b.Z - a.Z*b.Y, a.Z*b.X - a.X*b.Z, a.X*b.Y - a.Y*b.X}
}

// about is a turn in radians about an axis of length 1.
func about(axis vec, angle float64) quat {
	sin, cos := math.Sincos(angle / 2)
	return quat{axis.X * sin, axis.Y * sin, axis.Z * sin, cos}
}

// after is the turn r, and then q.
func (q quat) after(r quat) quat {
	a, b := vec{q.X, q.Y, q.Z}, vec{r.X, r.Y, r.Z}
	v := a.cross(b).plus(a, r.W).plus(b, q.W)
	return quat{v.X, v.Y, v.Z, q.W*r.W - a.dot(b)}
}

func (q quat) turn(v vec) vec {
	axis := vec{q.X, q.Y, q.Z}
	return v.plus(axis.cross(axis.cross(v).plus(v, q.W)), 2)
}

// standing is the frame of someone who faces a yaw, on a slope with this normal.
func standing(normal vec, yaw float64) quat {
	return about(up.cross(normal).unit(), math.Acos(min(1, normal.Y))).after(about(up, yaw))
}

type placement struct {
	position vec
	rotation quat
}

// at is where a point of this frame is.
func (p placement) at(local vec) vec { return p.position.plus(p.rotation.turn(local), 1) }
