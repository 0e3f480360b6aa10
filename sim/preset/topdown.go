package preset

import (
	"math"

	"github.com/sametick/sametick/sim/collide"
)

// maxCap is the most that a body's Cap can multiply its speed.
const maxCap = 4

func topdownParams() []param {
	return []param{
		{name: "speed", fallback: 6, high: 1000},
		{name: "arena", fallback: 20, high: 1e6, aboveLow: true},
	}
}

// topdown moves a body on the x/y plane, inside a square, at the speed of the stick.
type topdown struct {
	speed float64 // units a second
	arena float64 // half the square's side
}

func newTopdown(p Params) Preset { return topdown{speed: p["speed"], arena: p["arena"]} }

func (t topdown) Params() Params    { return Params{"speed": t.speed, "arena": t.arena} }
func (t topdown) TopSpeed() float64 { return t.speed }
func (t topdown) sealed()           {}
func (t topdown) UsesWorld() bool   { return false }

func (t topdown) In(*collide.World) Preset        { return t }
func (t topdown) Hull(*Body) (collide.Hull, bool) { return collide.Hull{}, false }

func (t topdown) Step(body *Body, input Input, dt float64) {
	input = input.Clean()
	body.Yaw = input.Yaw
	if !(dt > 0) {
		return
	}
	dt = min(dt, MaxDT)
	x, y := float64(input.MoveX), float64(input.MoveY)
	speed := t.speed * share(body.Cap, maxCap)
	if square := float64(x*x) + float64(y*y); square > 1 {
		speed /= math.Sqrt(square)
	}
	body.X, body.VX = t.slide(body.X, x*speed, dt)
	body.Y, body.VY = t.slide(body.Y, y*speed, dt)
}

// slide moves along one axis, and stops at the arena's edge.
func (t topdown) slide(from float32, velocity, dt float64) (position, speed float32) {
	to := float64(from) + float64(velocity*dt)
	switch {
	case to > t.arena:
		return float32(t.arena), 0
	case to < -t.arena:
		return float32(-t.arena), 0
	case velocity == 0:
		return from, 0
	}
	return float32(to), float32(velocity)
}
