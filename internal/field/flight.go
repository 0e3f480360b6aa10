package field

import (
	"github.com/sametick/sametick/sim/collide"
	"github.com/sametick/sametick/sim/preset"
)

// Flown is where a launch is after some seconds, under a pull g along -z.
func Flown(launch *preset.Body, g float32, seconds float64) collide.Vec3 {
	fall := float64(float64(g) * seconds)
	return collide.Vec3{
		X: float64(launch.X) + float64(float64(launch.VX)*seconds),
		Y: float64(launch.Y) + float64(float64(launch.VY)*seconds),
		Z: float64(launch.Z) + float64((float64(launch.VZ)-float64(fall/2))*seconds),
	}
}

// FlownVelocity is its velocity by then.
func FlownVelocity(launch *preset.Body, g float32, seconds float64) collide.Vec3 {
	return collide.Vec3{X: float64(launch.VX), Y: float64(launch.VY), Z: float64(launch.VZ) - float64(float64(g)*seconds)}
}

// Fly moves a launch on by some seconds, and aside by an offset, to draw it.
func Fly(launch *preset.Body, g float32, seconds float64, offset [Axes]float64) {
	at := Flown(launch, g, seconds)
	launch.X, launch.Y, launch.Z = float32(at.X+offset[0]), float32(at.Y+offset[1]), float32(at.Z+offset[2])
	launch.VZ = float32(FlownVelocity(launch, g, seconds).Z)
}
