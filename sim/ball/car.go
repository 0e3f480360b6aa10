package ball

import (
	"math"

	"github.com/sametick/sametick/sim/collide"
)

// drive is a car's way through one tick. Times are shares of the tick.
type drive struct {
	index                int
	hull                 collide.Hull
	from, move, velocity vec
	parked               bool
	// A moving car strikes once in a tick: with inputs bunched, it can outrun the ball that it has hit.
	spent bool
}

// drivesNear appends the cars that came within the ball's reach along x and y. Most never do, and cost no more than this.
func (r *roll) drivesNear(drives []drive, cars []Car) []drive {
	margin := float64(2*r.Radius) + float64(r.MaxSpeed*r.dt) + r.CarRadius
	passes := func(from, to float64) bool {
		return (from <= margin || to <= margin) && (from >= -margin || to >= -margin)
	}
	for i, car := range cars {
		if from, to := car.From.Sub(r.at), car.Position.Sub(r.at); passes(from.X, to.X) && passes(from.Y, to.Y) {
			move := car.Position.Sub(car.From)
			drives = append(drives, drive{
				index: i, hull: collide.Hull{Radius: r.CarRadius, Height: r.CarHeight}, from: car.From, move: move, velocity: car.Velocity,
				parked: move.Dot(move)+car.Velocity.Dot(car.Velocity) == 0,
			})
		}
	}
	return drives
}

// meet finds where a sphere that makes a move in a tick first touches the car. The hit's Dist is how long after now.
func (d *drive) meet(centre vec, radius float64, move vec, now float64) (collide.Hit, bool) {
	if d.spent {
		return collide.Hit{}, false
	}
	closing := move.Sub(d.move)
	hit, met := d.hull.SweepSphere(vec{}, d.relative(centre, now), radius, closing, math.Inf(1))
	hit.Dist /= closing.Length()
	return hit, met
}

// contact is at the end of the tick.
func (d *drive) contact(centre vec, radius float64) collide.Contact {
	return d.hull.SphereContact(vec{}, d.relative(centre, 1), radius)
}

func (d *drive) relative(point vec, now float64) vec { return plus(point.Sub(d.from), d.move, -now) }
