package ball

import (
	"math"
	"slices"

	"github.com/sametick/sametick/sim/collide"
)

const (
	maxBounces = 8
	// A surface within this share of the radius is touched.
	touchShare = 1e-3
	// bearing is the least z of a normal that bears some of the ball's weight.
	bearing = 0.1
)

// roll is a ball in the course of a tick. Each of its moves is swept, so nothing can put it through a wall.
type roll struct {
	Params
	world        *collide.World
	dt           float64
	at, velocity vec
	struckBy     []int
}

func (r *roll) fall() {
	r.velocity.Z -= float64(r.Gravity * r.dt / 2)
	r.slowTo(r.MaxSpeed)
}

// travel goes from each impact to the next, in the order of their times.
func (r *roll) travel(drives []drive) {
	leaning, now := make([]vec, 0, maxBounces), 0.0
	for range maxBounces {
		move := plus(vec{}, r.velocity, r.dt)
		reach, after := move.Length(), 1-now
		hit, met := r.world.SweepSphere(r.at, r.Radius, move, float64(reach*after))
		if met {
			after = hit.Dist / reach
		}
		var by *drive
		for i := range drives {
			if car, ok := drives[i].meet(r.at, r.Radius, move, now); ok && car.Dist < after {
				after, hit, met, by = car.Dist, car, true, &drives[i]
			}
		}
		if r.at = plus(r.at, move, after); !met {
			return
		}
		switch now = min(1, now+after); {
		case by != nil && !by.parked:
			r.strike(by, hit.Normal)
			leaning = leaning[:0]
		case -r.velocity.Dot(hit.Normal) > r.ImpactSpeed:
			r.bounce(hit.Normal)
			leaning = leaning[:0]
		default:
			leaning = append(leaning, hit.Normal)
			r.velocity = slide(r.velocity, leaning)
		}
	}
}

// settle frees the ball from what it overlaps, and rests it against what it touches. It says whether that bears it.
func (r *roll) settle(drives []drive) (borne bool) {
	const usualContacts = 8
	touch, normals := float64(r.Radius*touchShare), make([]vec, 0, usualContacts)
	for i := range drives {
		contact := drives[i].contact(r.at, r.Radius)
		if contact.Depth > touch {
			r.shove(contact.Normal, contact.Depth)
		}
		if contact.Depth >= -touch && drives[i].parked {
			normals = append(normals, contact.Normal)
		}
	}
	for _, contact := range r.world.SphereContacts(make([]collide.Contact, 0, usualContacts), r.at, r.Radius+touch) {
		if contact.Depth > 2*touch {
			r.shove(contact.Normal, contact.Depth-touch)
		}
		normals = append(normals, contact.Normal)
	}
	// A hard impact is the next tick's to bounce, and a ball that is leaving is not borne.
	leaning := slices.DeleteFunc(normals, func(normal vec) bool { return !(math.Abs(r.velocity.Dot(normal)) <= r.ImpactSpeed) })
	r.velocity = slide(r.velocity, leaning)
	return slices.ContainsFunc(leaning, func(normal vec) bool { return normal.Z > bearing && r.velocity.Dot(normal) < touch })
}

// slow takes a share and a constant: a share alone would let the ball creep for ever.
func (r *roll) slow(seconds float64) {
	r.slowTo(max(0, float64(r.velocity.Length()*(1-float64(r.RollDrag*seconds)))-float64(r.RollFriction*seconds)))
}

func (r *roll) bounce(normal vec) {
	into := -r.velocity.Dot(normal)
	along := plus(r.velocity, normal, into)
	r.velocity = plus(plus(vec{}, along, 1-r.ImpactLoss), normal, into*r.Restitution)
}

// strike has a kick that grows with the car's own speed into the ball, so a car that stands or flees gives none.
func (r *roll) strike(by *drive, normal vec) {
	by.spent = true
	push := by.velocity.Dot(normal)
	into, rebound := push-r.velocity.Dot(normal), 0.0
	if into <= 0 {
		return
	}
	if into > r.ImpactSpeed {
		rebound = float64(into*r.Restitution) + float64(r.Kick*max(0, min(push, into)))
	}
	r.velocity, r.struckBy = plus(r.velocity, normal, into+rebound), append(r.struckBy, by.index)
	r.slowTo(r.MaxSpeed)
}

// shove moves the ball along a normal, and then along whatever of the world stops that.
func (r *roll) shove(normal vec, depth float64) {
	walls, move := make([]vec, 0, 3), plus(vec{}, normal, depth)
	for len(walls) < cap(walls) {
		reach := move.Length()
		wall, met := r.world.SweepSphere(r.at, r.Radius, move, reach)
		if !met {
			r.at = r.at.Add(move)
			return
		}
		share := wall.Dist / reach
		r.at, walls = plus(r.at, move, share), append(walls, wall.Normal)
		move = slide(plus(move, move, -share), walls)
	}
}

func (r *roll) slowTo(limit float64) {
	if speed := r.velocity.Length(); speed > limit {
		r.velocity = plus(vec{}, r.velocity, limit/speed)
	}
}
