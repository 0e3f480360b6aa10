// Package ball bounces a sphere off a world and off cars, and rolls it to rest, to the
// same bits as the SDK's stepBall. A game shows it as one projectile, which it launches
// again only when the flight has changed.
package ball

import (
	"math"

	"github.com/sametick/sametick/sim/collide"
)

const (
	// rollPeriod is how often rolling is slowed, in seconds, so that one launch lasts several ticks.
	rollPeriod = 0.1
	// A flight that is right to this share of the radius, and as much a second, is kept.
	flightShare = 1e-4
)

// Ball is a ball's centre and flight. It is plain data, for a game's state.
type Ball struct {
	Position, Velocity collide.Vec3
	// G is the flight's pull along -z: gravity, or 0 while the ball rolls or rests.
	G float64
}

// Car is something that knocks a ball about: an upright box that stands on its position.
type Car struct {
	// From is where it stood at the end of the last tick, or where it was put since.
	From               collide.Vec3
	Position, Velocity collide.Vec3
}

// Room is where and when a ball is stepped. A hook's Ctx has each field.
type Room struct {
	Tick  int
	DT    float64 // seconds
	World *collide.World
}

// Result is what a tick did to a ball.
type Result struct {
	// Changed says that the ball has left its flight, so launch it again.
	Changed bool
	// StruckBy has the indices of the moving cars that struck it, in the order of their impacts.
	StruckBy []int
}

// Step moves the ball through one tick, in which each car went from From to Position.
func (b *Ball) Step(room Room, params Params, cars []Car) Result {
	dt := room.DT
	if !(dt > 0) {
		return Result{}
	}
	r := roll{Params: params, world: room.World, dt: dt, at: b.Position, velocity: b.Velocity}
	var near [4]drive
	drives := r.drivesNear(near[:0], cars)
	// Half of the pull on each side of a straight move ends exactly on the parabola.
	r.fall()
	r.travel(drives)
	r.fall()
	borne := r.settle(drives)
	if ticks := math.Ceil(rollPeriod / dt); borne && math.Mod(float64(room.Tick), ticks) == 0 {
		r.slow(float64(ticks * dt))
	}

	slack := float64(params.Radius * flightShare)
	next, stray := Ball{r.at, r.velocity, params.Gravity}, slack
	if borne && math.Abs(r.velocity.Z) < slack {
		next.Velocity.Z, next.G = 0, 0
	}
	if !(r.velocity.Length() >= slack) {
		// A ball that is wedged would tremble between the surfaces that hold it, by up to a tick's fall.
		next.Velocity.X, next.Velocity.Y, stray = 0, 0, slack+float64(params.Gravity*dt*dt)
	}
	b.fly(dt)
	changed := next.G != b.G || r.at.Sub(b.Position).Length() > stray || r.velocity.Sub(b.Velocity).Length() > slack
	if changed {
		*b = next
	}
	return Result{changed, r.struckBy}
}

// fly follows the flight, as every client does.
func (b *Ball) fly(dt float64) {
	fall, mean := float64(b.G*dt), b.Velocity
	mean.Z -= float64(fall / 2)
	b.Position = plus(b.Position, mean, dt)
	b.Velocity.Z -= fall
}
