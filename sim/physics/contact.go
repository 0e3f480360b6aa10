package physics

import "math"

const (
	maxPoints = 4
	// maxFacings is how many contacts, each with its own normal, a body may have with one heightfield.
	maxFacings = 8
	// gapWeight is the metres of spread that make up for a metre of gap, when points are chosen.
	gapWeight = 100
)

// contact is where a dynamic body a meets b, along one normal.
type contact struct {
	a, b     Body
	normal   Vec3 // from b to a
	count    int
	points   [maxPoints]point
	friction Vec3 // the impulses of the last sub-step, from which the next step starts
	twist    float64
	touching bool
	speed    float64 // at which they were closing. It lasts for one step
}

type point struct {
	arm          Vec3 // from a's centre to its surface
	gap, impulse float64
}

func pairOf(a, b Body) uint64   { return uint64(a)<<32 | uint64(b) }
func (c *contact) pair() uint64 { return pairOf(c.a, c.b) }

// run returns the leading contacts that belong to a pair, and the rest.
func run(contacts []contact, pair uint64) (own, rest []contact) {
	n := 0
	for n < len(contacts) && contacts[n].pair() == pair {
		n++
	}
	return contacts[:n], contacts[n:]
}

func (w *World) senses(c *contact) bool {
	return w.bodies[c.a.slot()].sensor || w.bodies[c.b.slot()].sensor
}

func (w *World) collides(a, b *body) bool {
	f, g := &a.filter, &b.filter
	return f.IgnoreLayers>>g.Layer&1 == 0 && g.IgnoreLayers>>f.Layer&1 == 0 && (f.Group == 0 || f.Group != g.Group) && !w.joined(a, b)
}

// findContacts replaces the contacts, and carries the old ones' impulses over. If the meter runs out, the old ones stay.
func (w *World) findContacts() (done bool) {
	w.tree.update(w.bodies)
	w.previous, w.contacts = w.contacts, w.previous[:0]
	old := w.previous
	for i := range w.bodies {
		a := &w.bodies[i]
		if !a.dynamic() {
			continue
		}
		near, before := w.tree.search(&a.box, Vec3{}), len(w.contacts)
		for _, slot := range near {
			b := &w.bodies[slot]
			if b.bodyType == Dynamic && slot <= i || !w.collides(a, b) {
				continue
			}
			pair := pairOf(a.handle, b.handle)
			for ; len(old) > 0 && old[0].pair() < pair; old = old[1:] {
				w.lose(&old[0])
			}
			var own []contact
			own, old = run(old, pair)
			start := len(w.contacts)
			if a.awake || b.awake {
				w.collide(a, b)
				inherit(w.contacts[start:], own)
			} else {
				for _, c := range own {
					c.speed = 0
					w.contacts = append(w.contacts, c)
				}
			}
			if len(own) > 0 && len(w.contacts) == start {
				w.lose(&own[0])
			}
		}
		if !w.meter.spend(pairWork*len(near) + solveWork*w.subSteps*(len(w.contacts)-before)) {
			w.previous, w.contacts = w.contacts, w.previous
			return false
		}
	}
	for i := range old {
		w.lose(&old[i])
	}
	return true
}

// lose disturbs a sleeping body whose neighbour has left.
func (w *World) lose(c *contact) {
	w.disturb(c.a, c.b)
	w.disturb(c.b, c.a)
}

func (w *World) disturb(sleeper, neighbour Body) {
	b, other := &w.bodies[sleeper.slot()], &w.bodies[neighbour.slot()]
	if w.HasBody(sleeper) && !b.awake && (!w.HasBody(neighbour) || other.awake && !other.sensor) {
		b.rest, b.islandRest = 0, 0
	}
}

// collide adds a pair's contacts. They include points that do not touch yet but could within the step, which is what
// stops a fast body at a surface.
func (w *World) collide(a, b *body) {
	n := &w.narrow
	n.planar, n.bias, n.travel = w.planar, faceBias, a.velocity.sub(b.velocity).scale(w.dt)
	n.margin = skin + n.travel.length() + a.swing(w.dt) + b.swing(w.dt)
	start := len(w.contacts)
	switch {
	case b.field == nil:
		if n.meet(&b.solid, &a.solid) {
			w.addPatch(a, b, start)
		}
	case n.buried(b, &a.solid):
		w.addPatch(a, b, start)
	default:
		for _, index := range w.gather(b, &a.box, Vec3{}, pairWork) {
			if n.meetTriangle(b, index, &a.solid) {
				w.addPatch(a, b, start)
			}
		}
	}
}

// addPatch makes the narrow phase's result a contact of the pair that begins at start, or a part of one that faces
// the same way. When the pair has too many, the farthest gives way.
func (w *World) addPatch(a, b *body, start int) {
	n := &w.narrow
	var c, farthest *contact
	for i := start; i < len(w.contacts) && c == nil; i++ {
		if other := &w.contacts[i]; other.normal.dot(n.normal) > 0.99999 {
			c = other
		} else if farthest == nil || other.gap() > farthest.gap() {
			farthest = other
		}
	}
	if c == nil {
		if c = farthest; len(w.contacts)-start < maxFacings {
			w.contacts = append(w.contacts, contact{})
			c = &w.contacts[len(w.contacts)-1]
		} else if c.gap() <= n.gap {
			return
		}
		*c = contact{a: a.handle, b: b.handle, normal: n.normal}
	}
	for _, p := range c.points[:c.count] {
		n.add(a.center.add(p.arm), p.gap)
	}
	n.reduce()
	c.count, c.speed = n.count, 0
	for i, s := range n.spots[:n.count] {
		arm := s.at.sub(a.center)
		c.points[i] = point{arm: arm, gap: s.gap}
		c.speed = max(c.speed, b.velocity.add(b.spin.cross(s.at.sub(b.center))).sub(a.velocity.add(a.spin.cross(arm))).dot(c.normal))
	}
}

func (c *contact) gap() float64 {
	gap := math.Inf(1)
	for i := range c.points[:c.count] {
		gap = min(gap, c.points[i].gap)
	}
	return gap
}

// reduce keeps four spots: the deepest, the farthest from it, and the farthest on each side of the line between those.
// A spot counts for less, the farther it is from touching.
func (n *narrow) reduce() {
	if n.count <= maxPoints {
		return
	}
	spots := n.spots[:n.count]
	var middle, way Vec3
	for i := range spots {
		middle = middle.plus(spots[i].at, 1/float64(len(spots)))
	}
	for kept := range maxPoints {
		best, most := kept, math.Inf(-1)
		for i := kept; i < len(spots); i++ {
			var worth float64
			switch kept {
			case 0:
				worth = math.Sqrt(spots[i].at.apart(middle))
			case 1:
				worth = math.Sqrt(spots[i].at.apart(spots[0].at))
			default:
				worth = spots[i].at.dot(way)
			}
			if worth -= float64(spots[i].gap * gapWeight); worth > most {
				best, most = i, worth
			}
		}
		spots[kept], spots[best] = spots[best], spots[kept]
		if way = way.neg(); kept == 1 {
			way = spots[1].at.sub(spots[0].at).unit().cross(n.normal)
		}
	}
	n.count = maxPoints
}

// inherit gives each old point's impulse to the new point that is most like it, in place and in normal. Friction
// follows the point that bore the most.
func inherit(fresh, old []contact) {
	for i := range old {
		was := &old[i]
		var heir *contact
		heaviest := 0.0
		for k := range fresh {
			fresh[k].touching = fresh[k].touching || was.touching
		}
		for _, p := range was.points[:was.count] {
			var owner *contact
			nearest, least := 0, math.Inf(1)
			for k := range fresh {
				c := &fresh[k]
				unlike := 1 - c.normal.dot(was.normal)
				for m := 0; m < c.count && unlike < 0.1; m++ {
					if cost := c.points[m].arm.apart(p.arm) + unlike; cost < least {
						owner, nearest, least = c, m, cost
					}
				}
			}
			if owner == nil {
				break
			}
			if owner.points[nearest].impulse += p.impulse; p.impulse > heaviest {
				heir, heaviest = owner, p.impulse
			}
		}
		if heir != nil {
			heir.friction, heir.twist = heir.friction.add(was.friction), heir.twist+was.twist
		}
	}
}
