package kcc

import (
	"math"

	"github.com/sametick/sametick/sim/physics"
)

const (
	// defaultRise is the steepest walk on physics bodies, about 50°.
	defaultRise = 1.2
	// skin is the gap that a capsule keeps from what stopped it.
	skin = 1e-4
	// tiny is a length too short to have a direction.
	tiny = 1e-9
	// maxPlace is how far from the origin a physics world reaches.
	maxPlace = 1e6
)

// character is a 3D body within one step.
//
// Its capsule floats: the lowest point is lift above the feet, and a ray finds the
// ground. So the feet are exactly on a slope, and a low ledge passes under the capsule.
type character struct {
	motion
	z, vx, vz float64
	stoppedZ  bool
	options   Options3D
	result    Result3D

	radius, halfHeight, lift float64
	// ledge is the highest edge above the feet that can be walked up.
	ledge float64
	// level is the least y of the normal of ground that can be walked up, and descent the steepest that the feet follow down.
	level, descent float64
	// support is the physics body under the feet, at -Inf if there is none. A static one has no id here.
	support struct {
		y  float64
		id string
	}
}

func (c *character) fitCapsule() {
	o := &c.options
	c.support.y = math.Inf(-1)
	c.radius = named("KCC radius").size(orElse(o.Radius, 0.5), false)
	height := finite("KCC height", orElse(o.Height, 4*c.radius))
	if height < 2*c.radius {
		named("KCC height").refuse("at least twice the radius", height)
	}
	amount("KCC maxPushImpulse", &o.MaxPushImpulse, 0)
	rise := min(orElse(o.MaxSlopeRisePerUnit, defaultRise), 1e3)
	secant := math.Sqrt(1 + float64(rise*rise))
	c.level, c.descent = 1/secant-tiny, min(rise, 2)
	// The first clears the steepest slope. The round end itself climbs the last part of a step.
	forSlopes := float64(c.radius*min(1, secant-1)) + 2*skin
	forSteps := orElse(o.StepHeight, 0) - float64(c.radius*(1-1/secant))
	c.lift = max(forSlopes, min(forSteps, height-float64(2*c.radius)))
	c.ledge = c.lift + float64(c.radius*(1-c.level))
	c.halfHeight = max(0, float64((height-c.lift)/2)-c.radius)
}

func (c *character) reachZ(to float64) float64 {
	z := clamp(to, c.world.MinZ, c.world.MaxZ)
	c.stoppedZ = c.stoppedZ || z != to
	return z
}

// holds says whether a type of body can be stood on, and stops a rise.
func (c *character) holds(t physics.BodyType) bool {
	return c.options.StandOnDynamicBodies && t != physics.Static || c.options.GroundOnStaticBodies && t != physics.Dynamic
}

func (c *character) holdsAny() bool { return c.holds(physics.Kinematic) }

func (c *character) probe(y float64) physics.Probe {
	return physics.Probe{
		Shape:    physics.Shape{Type: physics.Capsule, Radius: c.radius, HalfHeight: c.halfHeight},
		Position: physics.Vec3{X: c.x, Y: y + (c.lift + c.radius + c.halfHeight), Z: c.z},
	}
}

// beyond says that a point is outside any physics world, as after a long fall with no floor. Nothing is met there.
func beyond(p physics.Vec3) bool { return max(math.Abs(p.X), math.Abs(p.Y), math.Abs(p.Z)) > maxPlace }

func (c *character) admits(hit physics.Hit) bool {
	for _, filter := range c.options.CollisionFilters {
		if c.result.CollisionFilterCalls++; !filter(hit) {
			c.result.CollisionFilterRejectedHits++
			return false
		}
	}
	return true
}

// query is a cast of the capsule with its feet at y, or of a ray from an origin.
type query struct {
	ray      bool
	y        float64
	origin   physics.Vec3
	way      physics.Vec3
	distance float64
	vertical bool         // only bodies that hold count
	except   physics.Body // passed through
}

// cast returns the first hit that the filters admit. Its Body is 0 if there is none.
func (c *character) cast(q query) (hit physics.Hit) {
	o, probe := &c.options, c.probe(q.y)
	if q.ray {
		probe.Position = q.origin
	}
	if beyond(probe.Position) {
		return hit
	}
	filter := physics.QueryFilter{IgnoreIDs: append(make([]string, 0, 32), o.IgnoredPhysicsBodyIDs...)}
	if q.vertical && !o.StandOnDynamicBodies {
		filter.IgnoreTypes = []physics.BodyType{physics.Dynamic}
	} else if q.vertical && !o.GroundOnStaticBodies {
		filter.IgnoreTypes = []physics.BodyType{physics.Static}
	}
	for {
		c.result.PhysicsQueryCount++
		if q.ray {
			hit = must(o.Physics.Raycast(probe.Position, q.way, q.distance, filter))
		} else {
			hit = must(o.Physics.ShapeCast(probe, q.way, q.distance, filter))
		}
		if hit.Body == 0 || hit.Body != q.except && c.admits(hit) {
			return hit
		}
		filter.IgnoreIDs = append(filter.IgnoreIDs, hit.ID)
	}
}

func (c *character) rayDown(origin physics.Vec3, distance float64) physics.Hit {
	return c.cast(query{ray: true, origin: origin, way: physics.Vec3{Y: -1}, distance: distance, vertical: true})
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(Error(err.Error()))
	}
	return value
}

// rise moves the body along y, as far as all physics bodies but one let it, and reports whether that was all the way.
func (c *character) rise(dy float64, except physics.Body) bool {
	if c.options.Physics != nil && c.holdsAny() && math.Abs(dy) > tiny {
		way := math.Copysign(1, dy)
		if hit := c.cast(query{y: c.y, way: physics.Vec3{Y: way}, distance: math.Abs(dy), vertical: true, except: except}); hit.Body != 0 {
			c.y += float64(way * max(0, hit.Distance-skin))
			c.touch()
			return false
		}
	}
	c.y += dy
	return true
}

func (c *character) touch() {
	c.events |= PhysicsContact
	c.result.CorrectionCount++
}

func length(x, z float64) float64 { return math.Sqrt(float64(x*x) + float64(z*z)) }

func dot(ax, az, bx, bz float64) float64 { return float64(ax*bx) + float64(az*bz) }
