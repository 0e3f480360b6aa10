package physics

import "math"

// polygon has room for all that rounding could make of a clipped face.
type polygon struct {
	count   int
	corners [16]Vec3
}

func (p *polygon) add(corner Vec3) {
	if p.count < len(p.corners) {
		p.corners[p.count] = corner
		p.count++
	}
}

// clip puts in p the part of from that is no farther than limit along way.
func (p *polygon) clip(from *polygon, way Vec3, limit float64) {
	p.count = 0
	if from.count == 0 {
		return
	}
	last := from.corners[from.count-1]
	was := last.dot(way) - limit
	for _, next := range from.corners[:from.count] {
		is := next.dot(way) - limit
		if (was > 0) != (is > 0) {
			p.add(last.plus(next.sub(last), was/(was-is)))
		}
		if is <= 0 {
			p.add(next)
		}
		last, was = next, is
	}
}

// outline puts in p the face of a core that looks most along n. It returns that face's normal and two of its edges' directions.
func (p *polygon) outline(s *solid, n Vec3) (normal, first, second Vec3) {
	p.count = 0
	switch s.kind {
	case Heightfield:
		p.add(s.p)
		p.add(s.q)
		p.add(s.r)
		return s.normal, s.u, s.v
	case Box:
		x, y, z := math.Abs(s.u.dot(n)), math.Abs(s.v.dot(n)), math.Abs(s.w.dot(n))
		half := s.half
		normal, first, second = s.u, s.v, s.w
		if y >= x && y >= z {
			normal, first, second, half = s.v, s.w, s.u, Vec3{half.Y, half.Z, half.X}
		} else if z > x {
			normal, first, second, half = s.w, s.u, s.v, Vec3{half.Z, half.X, half.Y}
		}
		if normal.dot(n) < 0 {
			normal = normal.neg()
		}
		middle := s.center.plus(normal, half.X)
		ahead, behind := middle.plus(first, half.Y), middle.plus(first, -half.Y)
		p.add(ahead.plus(second, half.Z))
		p.add(behind.plus(second, half.Z))
		p.add(behind.plus(second, -half.Z))
		p.add(ahead.plus(second, -half.Z))
	default:
		p.add(s.center.plus(s.v, s.half.Y))
		p.add(s.center.plus(s.v, -s.half.Y))
	}
	return normal, first, second
}

// spot is a point of the second solid's surface, with its gap along the normal.
type spot struct {
	at  Vec3
	gap float64
}

// patch is the spots at which two solids meet.
type patch struct {
	count int
	spots [24]spot
}

// add keeps only the deeper of two spots that are within a millimetre.
func (p *patch) add(at Vec3, gap float64) {
	for i := range p.spots[:p.count] {
		if s := &p.spots[i]; s.at.apart(at) < 1e-6 {
			if gap < s.gap {
				*s = spot{at, gap}
			}
			return
		}
	}
	p.spots[p.count] = spot{at, gap}
	p.count++
}

func (p *patch) deepest() spot {
	best := spot{gap: math.Inf(1)}
	for _, s := range p.spots[:p.count] {
		if s.gap < best.gap {
			best = s
		}
	}
	return best
}

// meet finds the normal and the patch of two solids that are not triangles.
func (n *narrow) meet(a, b *solid) bool {
	if !n.part(a, b) {
		return false
	}
	n.fill(a, b)
	return n.count > 0
}

// part is separate, for solids in either order.
func (n *narrow) part(a, b *solid) bool {
	if a.kind >= b.kind {
		return n.separate(a, b)
	}
	n.travel = n.travel.neg()
	near := n.separate(b, a)
	n.travel, n.normal = n.travel.neg(), n.normal.neg()
	return near
}

// fill finds the patch, after part.
func (n *narrow) fill(a, b *solid) {
	if a.kind >= b.kind {
		n.spread(a, b)
		return
	}
	n.normal = n.normal.neg()
	n.spread(b, a)
	for i := range n.spots[:n.count] {
		n.spots[i].at = n.spots[i].at.plus(n.normal, -n.spots[i].gap)
	}
	n.normal = n.normal.neg()
}

// spread finds the patch, after separate. For a query it has at least one spot.
func (n *narrow) spread(a, b *solid) {
	n.count = 0
	if b.kind != Sphere {
		n.overlay(a, b)
	}
	switch {
	case n.count > 0 && (b.kind == Box || n.deepest().gap < n.gap+1e-6):
	case b.kind == Box && n.bias > 0 && n.gap < skin:
		// The two pass beside each other, and a point would hold the box up on nothing.
	case n.joined:
		n.add(n.nearB.plus(n.normal, -b.radius), n.gap)
	case a.kind != Heightfield && a.half.dot(a.half) < b.half.dot(b.half):
		n.add(a.support(n.normal).plus(n.normal, a.radius+n.gap), n.gap)
	default:
		n.add(b.support(n.normal.neg()).plus(n.normal, -b.radius), n.gap)
	}
}

// overlay adds the corners of what the solids' facing sides have in common, as seen along the normal.
func (n *narrow) overlay(a, b *solid) {
	base, over := &n.face, &n.cut
	normal, first, second := base.outline(a, n.normal)
	normalB, firstB, secondB := over.outline(b, n.normal.neg())
	if a.kind == Capsule {
		if math.Abs(a.v.dot(b.v)) < 0.99 {
			return
		}
		n.trim(base, over, a.v)
		top := a.center.dot(n.normal) + a.extent(n.normal) + b.radius
		for _, p := range over.corners[:over.count] {
			n.keep(p.plus(n.normal, -b.radius), p.dot(n.normal)-top)
		}
		return
	}
	lean := normal.dot(n.normal)
	onB := b.kind == Box && -normalB.dot(n.normal) > lean+1e-6
	if onB {
		base, over, normal, first, second, lean = over, base, normalB, firstB, secondB, -normalB.dot(n.normal)
	}
	if lean < 0.1 {
		return
	}
	n.trim(base, over, first.cross(n.normal))
	n.trim(base, over, second.cross(n.normal))
	if a.kind == Heightfield && !onB {
		n.trim(base, over, a.w.cross(n.normal))
	}
	for _, p := range over.corners[:over.count] {
		gap := p.sub(base.corners[0]).dot(normal)/lean - b.radius
		if onB {
			n.keep(p.plus(n.normal, gap), gap)
		} else {
			n.keep(p.plus(n.normal, -b.radius), gap)
		}
	}
}

func (n *narrow) keep(at Vec3, gap float64) {
	if gap <= n.margin {
		n.add(at, gap)
	}
}

// trim cuts over down to the stretch that base takes along way.
func (n *narrow) trim(base, over *polygon, way Vec3) {
	lo, hi := math.Inf(1), math.Inf(-1)
	for _, corner := range base.corners[:base.count] {
		along := corner.dot(way)
		lo, hi = min(lo, along), max(hi, along)
	}
	n.rim.clip(over, way, hi+1e-7)
	over.clip(&n.rim, way.neg(), 1e-7-lo)
}

// meetTriangle finds the normal and the patch of one triangle of a heightfield, and a solid.
func (n *narrow) meetTriangle(ground *body, index int, b *solid) bool {
	a := &n.facet
	ground.field.triangle(a, ground.center, index)
	if !n.separate(a, b) {
		return false
	}
	if ground.field.exposed(ground.center, a, n.normal) {
		n.spread(a, b)
		return n.count > 0
	}
	// Past an inner edge is another triangle, so this one answers only for what is over its face.
	parted := n.gap > 0
	n.normal, n.count = a.normal, 0
	n.overlay(a, b)
	n.gap = n.deepest().gap
	return n.count > 0 && (!parted || n.gap >= 0)
}

// buried reports whether a solid's centre is under a heightfield, and if so finds the way up.
func (n *narrow) buried(ground *body, b *solid) bool {
	index, above := ground.field.under(ground.center, b.center)
	if above >= 0 {
		return false
	}
	ground.field.triangle(&n.facet, ground.center, index)
	n.normal, n.count = n.facet.normal, 0
	n.gap = float64(above*n.normal.Y) - b.extent(n.normal)
	n.add(b.support(n.normal.neg()).plus(n.normal, -b.radius), n.gap)
	return true
}
