package room

import (
	"math"

	"github.com/sametick/sametick/sim/detmath"
)

// Vec3 is a point or a direction. Z is up. Its methods give the same bits on every machine.
type Vec3 struct{ X, Y, Z float64 }

// Aim is the unit direction of a yaw and a pitch: yaw 0 faces +x, and a positive pitch looks up.
func Aim(yaw, pitch float32) Vec3 {
	flat := detmath.Cos(float64(pitch))
	return Vec3{flat * detmath.Cos(float64(yaw)), flat * detmath.Sin(float64(yaw)), detmath.Sin(float64(pitch))}
}

// Add returns v + w.
func (v Vec3) Add(w Vec3) Vec3 { return Vec3{v.X + w.X, v.Y + w.Y, v.Z + w.Z} }

// Sub returns v - w.
func (v Vec3) Sub(w Vec3) Vec3 { return Vec3{v.X - w.X, v.Y - w.Y, v.Z - w.Z} }

// Scale returns v times k.
func (v Vec3) Scale(k float64) Vec3 {
	return Vec3{float64(v.X * k), float64(v.Y * k), float64(v.Z * k)}
}

// Dot returns the dot product.
func (v Vec3) Dot(w Vec3) float64 { return float64(v.X*w.X) + float64(v.Y*w.Y) + float64(v.Z*w.Z) }

// Length returns the distance from the origin.
func (v Vec3) Length() float64 { return math.Sqrt(v.Dot(v)) }

func (v Vec3) finite() bool { return v.X-v.X == 0 && v.Y-v.Y == 0 && v.Z-v.Z == 0 }

func vecOf(a [3]float64) Vec3 { return Vec3{a[0], a[1], a[2]} }
