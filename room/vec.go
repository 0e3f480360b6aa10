package room

import (
	"github.com/sametick/sametick/sim/collide"
	"github.com/sametick/sametick/sim/detmath"
)

// Vec3 is a point or a direction. Z is up. Its methods give the same bits on every machine.
type Vec3 = collide.Vec3

// Aim is the unit direction of a yaw and a pitch: yaw 0 faces +x, and a positive pitch looks up.
func Aim(yaw, pitch float32) Vec3 {
	flat := detmath.Cos(float64(pitch))
	return vec(flat*detmath.Cos(float64(yaw)), flat*detmath.Sin(float64(yaw)), detmath.Sin(float64(pitch)))
}

func finite(v Vec3) bool { return v.X-v.X == 0 && v.Y-v.Y == 0 && v.Z-v.Z == 0 }

func vec(x, y, z float64) Vec3 { return Vec3{X: x, Y: y, Z: z} }
