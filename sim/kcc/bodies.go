package kcc

import (
	"math"

	"github.com/sametick/sametick/sim/physics"
)

const (
	// maxSlides is how many surfaces one move can meet. It ends at the last.
	maxSlides = 6
	// maxSlips is how many steep edges one fall can slip off. After that the body is wedged, and so stands.
	maxSlips = 2
	// maxRay is how far below the feet a ray looks.
	maxRay = 1e6
)

// moveAmongBodies does the frame's sideways move, and finds what stops its fall or its rise.
func (c *character) moveAmongBodies(platformID string, carried float64) {
	ridden := physics.Body(0)
	if c.grounded && platformID != "" && c.platform == nil && c.holdsAny() {
		ridden = c.rideBody(platformID)
	}
	c.leaveOverlaps()
	x, y, z := c.x, c.y, c.z
	c.slide(carried+c.vx, c.vz, true, ridden)
	if !c.holdsAny() {
		return
	}
	snap := 0.0
	if c.grounded && c.vy <= 0 {
		snap = float64(length(c.x-x, c.z-z)*c.descent) + c.ledge + (c.y - y)
	}
	if !c.findSupport(snap) {
		// The ground here would lift its head into something.
		c.x, c.y, c.z, c.vx, c.vz = x, y, z, 0, 0
		c.findSupport(snap)
	}
}

// rideBody adds the motion of the body underfoot in the physics step that has just run.
func (c *character) rideBody(id string) physics.Body {
	w := c.options.Physics
	handle, err := w.ResolveBody(id)
	if err != nil { // it has been removed
		return 0
	}
	rate := float64(w.TickRate())
	v := must(w.VelocityAt(handle, physics.Vec3{X: c.x, Y: c.y, Z: c.z}))
	if v == (physics.Vec3{}) {
		return handle
	}
	// The velocity half way along, so that a turning body carries it round and not outward.
	twice := 2 * rate
	v = must(w.VelocityAt(handle, physics.Vec3{X: c.x + v.X/twice, Y: c.y + v.Y/twice, Z: c.z + v.Z/twice}))
	c.vx, c.vz, c.events = c.vx+v.X/rate, c.vz+v.Z/rate, c.events|PhysicsRide
	c.rise(v.Y/rate, handle)
	return handle
}

// leaveOverlaps moves the body out of what has moved into it, or what it was placed in.
func (c *character) leaveOverlaps() {
	probe := c.probe(c.y)
	if beyond(probe.Position) {
		return
	}
	c.result.PhysicsQueryCount++
	filter := physics.QueryFilter{IgnoreIDs: c.options.IgnoredPhysicsBodyIDs}
	for _, hit := range must(c.options.Physics.AppendOverlaps(make([]physics.Hit, 0, 8), probe, filter)) {
		n, holds := hit.Normal, c.holds(hit.Type)
		// On steep ground the capsule is in it by this much, since the feet are on it.
		sunk := 0.0
		if hit.Type == physics.Static && holds && n.Y > tiny {
			sunk = max(0, c.radius-float64((c.lift+c.radius)*n.Y))
		}
		if hit.Depth <= sunk+skin || !c.admits(hit) {
			continue
		}
		switch sideways := length(n.X, n.Z); {
		case holds && (n.Y >= c.level || sunk > 0 && hit.Depth > c.radius):
			c.rise(hit.Depth/n.Y, hit.Body)
		case sideways > 0.5 && (holds || hit.Type != physics.Static || n.Y <= tiny || hit.Depth <= c.radius):
			push := (hit.Depth - sunk + skin) / float64(sideways*sideways)
			c.slide(float64(n.X*push), float64(n.Z*push), false, 0)
		default:
			continue
		}
		c.touch()
	}
}

// slide moves the body sideways, along walls and up slopes. Only a walk changes its velocity, and pushes.
func (c *character) slide(dx, dz float64, walk bool, ridden physics.Body) {
	wantX, wantZ, dy := dx, dz, 0.0
	for range maxSlides {
		wall, events, stoppedZ := c.wall, c.events, c.stoppedZ
		x, z := c.reach(c.x+dx), c.reachZ(c.z+dz)
		way := physics.Vec3{X: x - c.x, Y: dy, Z: z - c.z}
		distance := math.Sqrt(dot(way.X, way.Z, way.X, way.Z) + float64(dy*dy))
		var hit physics.Hit
		if distance > tiny {
			hit = c.cast(query{y: c.y, way: way, distance: distance})
		}
		if hit.Body == 0 {
			c.x, c.y, c.z = x, c.y+dy, z
			return
		}
		c.wall, c.events, c.stoppedZ = wall, events, stoppedZ // it did not get that far
		n := hit.Normal
		closing := -(dot(way.X, way.Z, n.X, n.Z) + float64(dy*n.Y))
		part := max(0, hit.Distance/distance-skin/max(closing, tiny))
		c.x, c.y, c.z = c.x+float64(way.X*part), c.y+float64(dy*part), c.z+float64(way.Z*part)
		dx, dz = float64(way.X*(1-part)), float64(way.Z*(1-part))
		if c.holds(hit.Type) && n.Y >= c.level {
			dy = max(0, -dot(dx, dz, n.X, n.Z)/n.Y)
			continue
		}
		if walk && c.climbStair(hit) {
			dy = 0
			continue
		}
		c.touch()
		sideways := length(n.X, n.Z)
		if sideways < tiny {
			return
		}
		nx, nz := n.X/sideways, n.Z/sideways
		if into := dot(c.vx, c.vz, nx, nz); walk && into < 0 {
			if hit.Type == physics.Dynamic && hit.Body != ridden {
				c.push(hit, nx, nz, -into)
			}
			c.vx, c.vz = c.vx-float64(nx*into), c.vz-float64(nz*into)
		}
		into := dot(dx, dz, nx, nz)
		dx, dy, dz = dx-float64(nx*into), 0, dz-float64(nz*into)
		if dot(dx, dz, wantX, wantZ) <= 0 { // a corner
			return
		}
	}
}

// push asks for the impulse that would bring a body up to the character's speed. It
// is level with the body's centre, so that a crate slides and does not topple.
func (c *character) push(hit physics.Hit, nx, nz, speed float64) {
	o, r := &c.options, &c.result
	for _, earlier := range r.PhysicsImpulses() {
		if earlier.BodyID == hit.ID {
			return
		}
	}
	if o.MaxPushImpulse == 0 {
		return
	}
	b := must(o.Physics.GetBody(hit.Body))
	lacking := float64(speed*float64(o.Physics.TickRate())) + dot(b.Velocity.X, b.Velocity.Z, nx, nz)
	if size := min(o.MaxPushImpulse, b.Mass*lacking); size > 0 {
		impulse := physics.Vec3{X: plain(-nx * size), Z: plain(-nz * size)}
		r.pushes[r.pushed] = Push{hit.ID, impulse, physics.Vec3{X: hit.Point.X, Y: b.Position.Y, Z: hit.Point.Z}}
		r.pushed++
		c.events |= PhysicsPush
	}
}

// findSupport finds the body that the fall, and snap more, ends on. It is false if there is no room to stand there.
func (c *character) findSupport(snap float64) bool {
	down := physics.Vec3{Y: -1}
	y := c.y
	if c.vy > 0 {
		if c.rise(min(c.vy, max(0, c.world.MaxY-y)), 0) {
			c.y = y // the step itself does the rise
		} else {
			y, c.vy = c.y, 0
		}
	}
	bottom := max(c.y+c.vy-snap, c.world.MinY)
	// The capsule sinks into steep ground, so the feet do not step down onto it as far.
	steepBottom := max(c.y+c.vy-max(0, snap-(c.ledge-c.lift)), c.world.MinY)
	for slips := 0; ; slips++ {
		depth := clamp(y+(c.lift+c.radius)-c.world.MinY+skin, 0, maxRay)
		ray := c.rayDown(physics.Vec3{X: c.x, Y: y + (c.lift + c.radius), Z: c.z}, depth)
		c.support.y, c.support.id = math.Inf(-1), ""
		under := physics.Body(0)
		if ray.Body != 0 && ray.Point.Y >= bottom && (ray.Normal.Y >= c.level || ray.Point.Y >= steepBottom) {
			c.stand(ray, ray.Point.Y)
		}
		if ray.Type == physics.Static {
			under = ray.Body
		}
		fall := y - max(bottom, c.support.y)
		if c.vy <= 0 && fall < -skin {
			return c.cast(query{y: y, way: physics.Vec3{Y: 1}, distance: -fall, vertical: true, except: ray.Body}).Body == 0
		}
		if fall <= skin {
			return true
		}
		// The ray misses a ledge that is under the capsule's side.
		walking, reach := snap > 0 && slips == 0, fall
		if walking && math.IsInf(c.support.y, -1) {
			reach += c.ledge // the capsule is up to that far above an edge that is level with the feet
		}
		edge := c.cast(query{y: y, way: down, distance: reach, vertical: true, except: under})
		if edge.Body == 0 || edge.Point.Y < bottom {
			return true
		}
		n, drop := edge.Normal, max(0, edge.Distance-skin)
		if n.Y >= c.level || slips == maxSlips || c.isStair(edge) {
			if walking { // the feet stay level with the edge, and do not sink into a gap
				drop = clamp(y-edge.Point.Y, 0, drop)
			}
			c.stand(edge, y-drop)
			return true
		}
		if math.IsInf(c.support.y, -1) { // with nothing to step down to, only the frame's own fall makes it slip
			fall = min(fall, y-(c.y+c.vy))
		}
		if drop > fall {
			return true
		}
		y -= drop
		c.touch()
		sideways := length(n.X, n.Z)
		slip := (min(c.radius, (fall-drop)*max(0, n.Y)/sideways) + 2*skin) / sideways
		feet := c.y
		c.y = y
		c.slide(float64(n.X*slip), float64(n.Z*slip), false, 0)
		y, c.y = c.y, feet
	}
}

func (c *character) stand(on physics.Hit, y float64) {
	c.support.y, c.support.id = y, on.ID
	if on.Type == physics.Static {
		c.support.id = ""
	}
}
