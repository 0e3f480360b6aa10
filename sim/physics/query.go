package physics

import (
	"math"
	"slices"
)

const (
	// touch is the gap, in metres, at which a cast has arrived.
	touch = 1e-9
	// graze is the angle, in radians, below which a cast glances off a curve or an edge.
	graze = 2e-4
)

// QueryFilter leaves bodies out of a query. The zero value leaves out only sensors.
type QueryFilter struct {
	IgnoreIDs    []string
	IgnoreTypes  []BodyType
	IgnoreLayers uint32 // bit n stands for layer n
	Sensors      bool   // whether sensors are found
}

// Hit is a body that a query found. Its Body is 0 if there was none.
type Hit struct {
	Body     Body
	ID       string
	Type     BodyType
	Point    Vec3    // on the body
	Normal   Vec3    // of length 1, out of the body
	Distance float64 // that a ray or a cast went
	Depth    float64 // of an overlap: how far the shape must move along the normal to be clear
}

// Probe is a sphere, a capsule or a box in a place.
type Probe struct {
	Shape    Shape
	Position Vec3
	Rotation Quat
}

func (w *World) admits(f *QueryFilter, b *body) bool {
	return w.meter.spend((len(f.IgnoreIDs)+len(f.IgnoreTypes))/namesPerUnit) && f.IgnoreLayers>>b.filter.Layer&1 == 0 && (f.Sensors || !b.sensor) &&
		!slices.Contains(f.IgnoreTypes, b.bodyType) && !slices.Contains(f.IgnoreIDs, b.id)
}

func (c *checker) probe(p *Probe) solid {
	s := c.convex(&p.Shape)
	s.place(c.vector("position", p.Position, maxPlace), c.rotation(p.Rotation))
	return s
}

// hit describes the body that the narrow phase has just met.
func (n *narrow) hit(b *body) Hit {
	s := n.deepest()
	return Hit{Body: b.handle, ID: b.id, Type: b.bodyType, Point: s.at.plus(n.normal, -s.gap), Normal: n.normal}
}

func (w *World) beginQuery(margin float64) *narrow {
	w.meter.spend(len(w.bodies) / idlePerUnit) // the tree may need refitting
	w.tree.update(w.bodies)
	n := &w.narrow
	n.planar, n.margin, n.bias, n.travel = w.planar, margin, 0, Vec3{}
	return n
}

// AppendOverlaps appends a hit for each body that a probe overlaps, by rising handle. A heightfield's is its deepest.
func (w *World) AppendOverlaps(hits []Hit, probe Probe, filter QueryFilter) ([]Hit, error) {
	c := checker{planar: w.planar}
	s := c.probe(&probe)
	if c.err != nil {
		return hits, c.err
	}
	n, box := w.beginQuery(0), s.bounds(touch)
	for _, slot := range w.tree.search(&box, Vec3{}) {
		b := &w.bodies[slot]
		var best Hit
		deepen := func(met bool) {
			if met && -n.gap > best.Depth {
				best = n.hit(b)
				best.Depth = -n.gap
			}
		}
		switch {
		case !w.meter.spend(pairWork) || !w.admits(&filter, b):
		case b.field == nil:
			deepen(n.meet(&b.solid, &s))
		case n.buried(b, &s):
			deepen(true)
		default:
			for _, index := range w.gather(b, &box, Vec3{}, pairWork) {
				deepen(n.meetTriangle(b, index, &s))
			}
		}
		if best.Body != 0 {
			hits = append(hits, best)
		}
	}
	return hits, nil
}

// Raycast returns the first body along a ray. It passes out of one that it starts in, and meets a heightfield only
// from above. The direction may have any length.
func (w *World) Raycast(origin, direction Vec3, maxDistance float64, filter QueryFilter) (Hit, error) {
	c := checker{planar: w.planar}
	var point solid
	point.place(c.vector("origin", origin, maxPlace), Quat{W: 1})
	return w.cast(&c, &point, direction, maxDistance, &filter)
}

// ShapeCast returns the first body that a probe meets as it moves, without turning. One that it already touches is
// hit at distance 0 if the move goes further in, and otherwise not at all.
func (w *World) ShapeCast(probe Probe, direction Vec3, maxDistance float64, filter QueryFilter) (Hit, error) {
	c := checker{planar: w.planar}
	s := c.probe(&probe)
	return w.cast(&c, &s, direction, maxDistance, &filter)
}

func (w *World) cast(c *checker, s *solid, direction Vec3, maxDistance float64, filter *QueryFilter) (Hit, error) {
	way := c.heading("direction", c.vector("direction", direction, maxAmount))
	if c.number("maxDistance", min(maxDistance, maxAmount), 0, maxAmount); c.err != nil {
		return Hit{}, c.err
	}
	return w.firstHit(s, sweep{s.center, way, min(maxDistance, maxAmount)}, func(b *body) bool { return w.admits(filter, b) }), nil
}

func (w *World) firstHit(s *solid, move sweep, admits func(*body) bool) Hit {
	n, box, travel := w.beginQuery(math.Inf(1)), s.bounds(1e-6), move.way.scale(move.most)
	best := Hit{Distance: math.Inf(1)}
	shorten := func(b *body, distance float64) {
		if distance >= 0 && distance < best.Distance {
			best = n.hit(b)
			best.Distance = distance
		}
	}
	for _, slot := range w.tree.search(&box, travel) {
		switch b := &w.bodies[slot]; {
		case !w.meter.spend(castWork) || !admits(b):
		case b.field == nil:
			shorten(b, n.advance(&b.solid, s, &move))
		default:
			for _, index := range w.gather(b, &box, travel, castWork) {
				shorten(b, n.advanceToTriangle(b, index, s, &move))
			}
		}
	}
	if best.Body == 0 {
		return Hit{}
	}
	return best
}

type sweep struct {
	from, way Vec3
	most      float64
}

func (s *solid) isPoint() bool { return s.kind == Sphere && s.radius == 0 }

// advance moves b up to a, and returns the distance, or -1 for a miss. Each move goes as far as the plane that parts
// them, which is Newton's method on a convex function, and so never overshoots.
func (n *narrow) advance(a, b *solid, move *sweep) float64 {
	distance := 0.0
	var last Vec3
	for round := 0; ; round++ {
		b.center = move.from.plus(move.way, distance)
		n.part(a, b)
		closing, arrived := -n.normal.dot(move.way), n.gap <= touch || round == 32
		if closing <= 1e-9 {
			if round == 0 || !arrived {
				return -1
			}
			n.normal = last
		}
		if round == 0 && n.gap < -touch && b.isPoint() || arrived && n.joined && closing < graze {
			return -1
		}
		if arrived {
			n.fill(a, b)
			return distance
		}
		if distance, last = distance+n.gap/closing, n.normal; distance > move.most+touch {
			return -1
		}
		distance = min(distance, move.most)
	}
}

func (n *narrow) advanceToTriangle(ground *body, index int, b *solid, move *sweep) float64 {
	a := &n.facet
	ground.field.triangle(a, ground.center, index)
	closing := -a.normal.dot(move.way)
	if !b.isPoint() {
		distance := n.advance(a, b, move)
		if distance < 0 || ground.field.exposed(ground.center, a, n.normal) {
			return distance
		}
		if closing <= 1e-9 || b.center.sub(a.p).dot(a.normal) < 0 {
			return -1
		}
		n.normal = a.normal
		return distance
	}
	height := move.from.sub(a.p).dot(a.normal)
	if closing <= 0 || height < -touch || height/closing > move.most+touch {
		return -1
	}
	distance := clamp(height/closing, 0, move.most)
	at := move.from.plus(move.way, distance)
	n.face.outline(a, a.normal)
	n.cut.count = 0
	n.cut.add(at)
	n.trim(&n.face, &n.cut, a.u.cross(a.normal))
	n.trim(&n.face, &n.cut, a.v.cross(a.normal))
	n.trim(&n.face, &n.cut, a.w.cross(a.normal))
	if n.cut.count == 0 {
		return -1
	}
	n.normal, n.count = a.normal, 0
	n.add(at, 0)
	return distance
}
