package physics

import (
	"math"
	"slices"
)

const (
	// pushOut is the fastest that overlapping bodies are moved apart, in m/s.
	pushOut = 3
	// bounceSpeed is the slowest impact that bounces, in m/s.
	bounceSpeed = 1
)

// solver takes soft steps: each sub-step starts from the last one's impulses, solves with stiff springs that undo
// overlap, moves the bodies, and solves again without the springs, so that they add no energy.
type solver struct {
	h           float64 // a sub-step, in seconds
	constraints []constraint
	rows        []row
}

// softness is a damped spring, as the solver uses it.
type softness struct{ rate, massScale, impulseScale float64 }

var rigid = softness{massScale: 1}

// spring makes one of a stiffness, in cycles a sub-step, and a damping ratio.
func spring(h, cycles, damping float64) softness {
	turn := float64(2 * math.Pi * cycles)
	a := float64(2*damping) + turn
	b := float64(turn * a)
	return softness{turn / (h * a), b / (1 + b), 1 / (1 + b)}
}

// constraint is a contact that is being solved. Its rows are one for each point, two for sliding and one for twisting.
type constraint struct {
	contact               *contact
	a, b                  *body
	first                 int
	friction, restitution float64
	pushed                bool
}

// row resists one relative motion of two bodies.
type row struct {
	way            Vec3 // of the impulse on a
	leverA, leverB Vec3 // the angular impulses that go with it
	turnA, turnB   Vec3 // the changes of spin that those make
	mass, impulse  float64
	// For a point: its gap and its speed when the step began, and its distance from the patch's middle.
	gap, approach, radius float64
}

func (r *row) init(a, b *body, way, leverA, leverB Vec3, impulse float64) {
	r.way, r.leverA, r.leverB, r.impulse = way, leverA, leverB, impulse
	r.turnA, r.turnB, r.mass = a.invInertia.times(leverA), b.invInertia.times(leverB), 0
	if give := float64((a.invMass+b.invMass)*way.dot(way)) + leverA.dot(r.turnA) + leverB.dot(r.turnB); give > 1e-30 {
		r.mass = 1 / give
	}
}

func (r *row) speed(a, b *body) float64 {
	return r.way.dot(a.velocity.sub(b.velocity)) + r.leverA.dot(a.spin) - r.leverB.dot(b.spin)
}

func (r *row) gapNow(a, b *body) float64 {
	return r.gap + (r.way.dot(a.moved.sub(b.moved)) + r.leverA.dot(a.turned) - r.leverB.dot(b.turned))
}

func (r *row) push(a, b *body, impulse float64) {
	if impulse == 0 {
		return
	}
	a.velocity, a.spin = a.velocity.plus(r.way, impulse*a.invMass), a.spin.plus(r.turnA, impulse)
	if b.invMass > 0 {
		b.velocity, b.spin = b.velocity.plus(r.way, -impulse*b.invMass), b.spin.plus(r.turnB, -impulse)
	}
}

// set changes the row's impulse, and applies the difference.
func (r *row) set(a, b *body, impulse float64) {
	r.push(a, b, impulse-r.impulse)
	r.impulse = impulse
}

func (s *solver) solve(w *World) {
	s.h = w.dt / float64(w.subSteps)
	s.prepare(w)
	contacts, joints := spring(s.h, 0.2, 10), spring(s.h, 0.2, 2)
	for range w.subSteps {
		s.accelerate(w)
		w.startJoints()
		for i := range s.constraints {
			c := &s.constraints[i]
			for k := range c.contact.count + 3 {
				r := &s.rows[c.first+k]
				r.push(c.a, c.b, r.impulse)
			}
		}
		w.solveJoints(joints)
		s.solveContacts(contacts)
		s.move(w)
		w.solveJoints(rigid)
		s.solveContacts(rigid)
	}
	for i := range s.constraints {
		s.store(&s.constraints[i])
	}
	for i := range s.constraints {
		s.bounce(&s.constraints[i], w.gravity)
	}
}

func (s *solver) prepare(w *World) {
	s.constraints, s.rows = s.constraints[:0], s.rows[:0]
	for i := range w.contacts {
		c := &w.contacts[i]
		a, b := &w.bodies[c.a.slot()], &w.bodies[c.b.slot()]
		if w.senses(c) {
			c.touching = c.gap() < 0
		} else if a.awake {
			s.constraints = append(s.constraints, constraint{c, a, b, len(s.rows), math.Sqrt(a.friction * b.friction), max(a.restitution, b.restitution), false})
			s.rows = slices.Grow(s.rows, c.count+3)[:len(s.rows)+c.count+3]
			prepareRows(s.rows[len(s.rows)-c.count-3:], c, a, b, w.planar)
		}
	}
}

func prepareRows(rows []row, c *contact, a, b *body, planar bool) {
	n, offset := c.normal, a.center.sub(b.center)
	// Friction acts at the middle of the points, of which those that are far from touching count for little.
	var middle Vec3
	var gap, weights float64
	for _, p := range c.points[:c.count] {
		weight := clamp(1-p.gap/slop, 1e-3, 1)
		middle, gap, weights = middle.plus(p.arm, weight), gap+float64(p.gap*weight), weights+weight
	}
	middle = middle.scale(1 / weights)
	for i, p := range c.points[:c.count] {
		r := &rows[i]
		r.init(a, b, n, p.arm.cross(n), p.arm.add(offset).cross(n), p.impulse)
		r.gap, r.approach, r.radius = p.gap, r.speed(a, b), math.Sqrt(p.arm.apart(middle))
	}
	onB := middle.add(offset).plus(n, -gap/weights)
	first := n.across()
	second := n.cross(first)
	if planar {
		second = Vec3{}
	}
	rows = rows[c.count:]
	rows[0].init(a, b, first, middle.cross(first), onB.cross(first), c.friction.dot(first))
	rows[1].init(a, b, second, middle.cross(second), onB.cross(second), c.friction.dot(second))
	rows[2].init(a, b, Vec3{}, n, n, c.twist)
	if !planar {
		// With one mass for both, friction points straight against the sliding.
		rows[0].mass = min(rows[0].mass, rows[1].mass)
	}
}

func (s *solver) accelerate(w *World) {
	for i := range w.bodies {
		if b := &w.bodies[i]; b.solved() {
			b.velocity = b.velocity.scale(1/(1+float64(s.h*b.linearDamping))).plus(w.gravity, s.h*b.gravityScale)
			b.spin = b.spin.scale(1 / (1 + float64(s.h*b.angularDamping)))
			b.limit()
		}
	}
}

func (s *solver) move(w *World) {
	for i := range w.bodies {
		if b := &w.bodies[i]; b.awake && b.bodyType != Static {
			if b.bodyType == Dynamic {
				b.limit()
			}
			turn := b.spin.scale(s.h)
			b.center, b.moved = b.center.plus(b.velocity, s.h), b.moved.plus(b.velocity, s.h)
			b.rotation, b.turned = b.rotation.turned(turn), b.turned.add(turn)
		}
	}
}

func (s *solver) solveContacts(soft softness) {
	perH := 1 / s.h
	for i := range s.constraints {
		c := &s.constraints[i]
		a, b, count := c.a, c.b, c.contact.count
		rows := s.rows[c.first : c.first+count+3]
		var load, leverage float64
		for k := range count {
			r := &rows[k]
			var change float64
			if gap, speed := r.gapNow(a, b), r.speed(a, b); gap > 0 {
				change = float64(r.mass * (speed + float64(gap*perH)))
				if soft.rate == 0 && gap > slop {
					// The next sub-step may be another step's, with other contacts, so this pass only eases off.
					change = max(0, change)
				}
			} else {
				change = float64(r.mass*soft.massScale*(speed+max(float64(gap*soft.rate), -pushOut))) + float64(soft.impulseScale*r.impulse)
			}
			r.set(a, b, max(0, r.impulse-change))
			load, leverage = load+r.impulse, leverage+float64(r.impulse*r.radius)
		}
		first, second, twist := &rows[count], &rows[count+1], &rows[count+2]
		if load == 0 {
			twist.set(a, b, 0)
			first.set(a, b, 0)
			second.set(a, b, 0)
			continue
		}
		c.pushed = true
		most := float64(c.friction * leverage)
		twist.set(a, b, clamp(twist.impulse-float64(twist.mass*twist.speed(a, b)), -most, most))
		x, y := first.impulse-float64(first.mass*first.speed(a, b)), second.impulse-float64(first.mass*second.speed(a, b))
		most = c.friction * load
		if square := float64(x*x) + float64(y*y); square > most*most {
			k := most / math.Sqrt(square)
			x, y = float64(x*k), float64(y*k)
		}
		first.set(a, b, x)
		second.set(a, b, y)
	}
}

// store keeps the impulses for the next step. A touch lasts until there is a clear gap, so that it does not flicker.
func (s *solver) store(c *constraint) {
	kept := c.contact
	rows := s.rows[c.first:]
	gap := math.Inf(1)
	for i := range kept.count {
		kept.points[i].impulse, gap = rows[i].impulse, min(gap, rows[i].gapNow(c.a, c.b))
	}
	rows = rows[kept.count:]
	kept.friction, kept.twist = rows[0].way.scale(rows[0].impulse).plus(rows[1].way, rows[1].impulse), rows[2].impulse
	kept.touching = c.pushed || gap < 1e-3 || kept.touching && gap < slop
}

// bounce sends apart the points that hit in this step. The speed of an impact includes the fall up to it.
func (s *solver) bounce(c *constraint, gravity Vec3) {
	if c.restitution == 0 || !c.pushed {
		return
	}
	a, b := c.a, c.b
	pull := a.gravityScale
	if b.invMass > 0 {
		pull -= b.gravityScale
	}
	pull *= -2 * gravity.dot(c.contact.normal)
	rows := s.rows[c.first : c.first+c.contact.count]
	for range 2*len(rows) - 1 {
		for i := range rows {
			r := &rows[i]
			if gap := r.gapNow(a, b); r.approach < -bounceSpeed && gap < slop-float64(r.approach*s.h) {
				impact := math.Sqrt(max(0, float64(r.approach*r.approach)+float64(pull*(r.gap-gap))))
				r.set(a, b, max(0, r.impulse-float64(r.mass*(r.speed(a, b)-float64(c.restitution*impact)))))
			}
		}
	}
}
