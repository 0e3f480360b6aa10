package collide

import "math"

// Vec3 is a point or a direction. Z is up. Its methods give the same bits on every machine.
type Vec3 struct{ X, Y, Z float64 }

// Add returns a + b.
func (a Vec3) Add(b Vec3) Vec3 { return Vec3{a.X + b.X, a.Y + b.Y, a.Z + b.Z} }

// Sub returns a - b.
func (a Vec3) Sub(b Vec3) Vec3 { return Vec3{a.X - b.X, a.Y - b.Y, a.Z - b.Z} }

// Scale returns a times k.
func (a Vec3) Scale(k float64) Vec3 {
	return Vec3{float64(a.X * k), float64(a.Y * k), float64(a.Z * k)}
}

// Dot returns the dot product.
func (a Vec3) Dot(b Vec3) float64 { return float64(a.X*b.X) + float64(a.Y*b.Y) + float64(a.Z*b.Z) }

// Length returns the distance from the origin.
func (a Vec3) Length() float64 { return math.Sqrt(a.Dot(a)) }

// plus returns a + b·scale.
func (a Vec3) plus(b Vec3, scale float64) Vec3 {
	return Vec3{a.X + float64(b.X*scale), a.Y + float64(b.Y*scale), a.Z + float64(b.Z*scale)}
}

func (a Vec3) over(divisor float64) Vec3 { return Vec3{a.X / divisor, a.Y / divisor, a.Z / divisor} }

func (a Vec3) finite() bool { return a.Dot(a) <= math.MaxFloat64 }

// heading returns dir at length 1, and whether a query along it means anything.
func heading(origin, dir Vec3, reach float64) (Vec3, bool) {
	dir = dir.over(math.Sqrt(dir.Dot(dir)))
	return dir, origin.finite() && dir.finite() && dir != Vec3{} && reach >= 0
}

// Cross returns the cross product.
func (a Vec3) Cross(b Vec3) Vec3 {
	return Vec3{float64(a.Y*b.Z) - float64(a.Z*b.Y), float64(a.Z*b.X) - float64(a.X*b.Z), float64(a.X*b.Y) - float64(a.Y*b.X)}
}

// level is the square of the length as seen from above.
func (a Vec3) level() float64 { return float64(a.X*a.X) + float64(a.Y*a.Y) }

func (a Vec3) largest() float64 { return max(math.Abs(a.X), math.Abs(a.Y), math.Abs(a.Z)) }

func (a Vec3) held(limit float64) Vec3 {
	return Vec3{max(-limit, min(limit, a.X)), max(-limit, min(limit, a.Y)), max(-limit, min(limit, a.Z))}
}

func (a Vec3) rounded() Vec3 {
	return Vec3{float64(float32(a.X)), float64(float32(a.Y)), float64(float32(a.Z))}
}
