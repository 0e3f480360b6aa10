package physics

import "math"

const (
	// skin is the gap, in metres, within which bodies at rest have a contact.
	skin = 0.02
	// slop is the overlap, in metres, that still counts as resting on a surface.
	slop = 0.01
	// faceBias is how much better, in metres, a later axis must be, so that a resting contact keeps its face.
	faceBias = 5e-4
	// clearRank lifts the score of an axis along which two solids are clear of each other above all others.
	clearRank = 1e3
	// lookAhead is the steps for which an axis is judged. It is over 1, so that one that would only just hold loses.
	lookAhead = 1.5
)

// narrow finds how two solids meet. The caller sets the first four fields.
type narrow struct {
	planar bool
	margin float64 // solids that are farther apart do not meet
	bias   float64
	travel Vec3 // the second solid's move in this step, as the first sees it

	normal Vec3    // from the first solid to the second
	gap    float64 // along the normal; below 0 for an overlap
	score  float64
	// For a sphere or a capsule: the nearest points of the two cores, and whether the normal joins them.
	nearA, nearB Vec3
	nearSquare   float64
	joined       bool

	patch
	facet          solid
	face, cut, rim polygon
}

// separate finds the axis that best parts two solids, of which a has the later type. It reports whether they are
// within the margin. With no travel and no bias, the gap is exact, except that it may be less between parted polytopes.
func (n *narrow) separate(a, b *solid) bool {
	n.score, n.joined = math.Inf(-1), false
	if a.kind == Heightfield && !n.try(a, b, a.normal, 0) {
		return false
	}
	if a.kind == Box && (!n.try(a, b, a.v, 0) || !n.try(a, b, a.u, 0) || !n.try(a, b, a.w, 0)) {
		return false
	}
	if b.kind == Box {
		return n.try(a, b, b.v, n.bias) && n.try(a, b, b.u, n.bias) && n.try(a, b, b.w, n.bias) &&
			n.tryEdges(a, b, b.u) && n.tryEdges(a, b, b.v) && n.tryEdges(a, b, b.w)
	}
	n.findNearest(a, b)
	offset := n.nearB.sub(n.nearA)
	if n.nearSquare > 1e-20 {
		before := n.score
		if !n.try(a, b, offset.unit(), 1e-10) {
			return false
		}
		n.joined = n.score > before
	}
	if a.kind >= Box {
		return b.kind == Sphere || n.gap+b.radius > 0 || n.tryEdges(a, b, b.v)
	}
	if n.nearSquare <= 1e-20 {
		return n.try(a, b, a.u, 0) && n.tryAlong(a, b, a.v.cross(b.v), 0)
	}
	// The axis on which the two would pass each other.
	if square := n.travel.dot(n.travel); square > skin*skin {
		return n.tryAlong(a, b, offset.plus(n.travel, -offset.dot(n.travel)/square), n.bias)
	}
	return true
}

func (n *narrow) tryEdges(a, b *solid, edge Vec3) bool {
	bias := float64(2 * n.bias)
	return n.tryAlong(a, b, a.u.cross(edge), bias) && n.tryAlong(a, b, a.v.cross(edge), bias) && n.tryAlong(a, b, a.w.cross(edge), bias)
}

func (n *narrow) tryAlong(a, b *solid, way Vec3, bias float64) bool {
	return way.dot(way) < 1e-12 || n.try(a, b, way.unit(), bias)
}

// try keeps a unit axis if it is the best so far, and returns false if it shows that the solids do not meet. Of the
// axes on which they are clear now, the best is the one that stays clearest through the step. So a body that slides
// over the seam between two flush boxes meets the next one's top, and not its side.
func (n *narrow) try(a, b *solid, axis Vec3, bias float64) bool {
	if n.planar && math.Abs(axis.Z) > 0.5 {
		return true
	}
	var lo, hi float64
	if a.kind == Heightfield {
		p, q, r := a.p.dot(axis), a.q.dot(axis), a.r.dot(axis)
		lo, hi = min(p, q, r), max(p, q, r)
	} else {
		middle, reach := a.center.dot(axis), a.extent(axis)
		lo, hi = middle-reach, middle+reach
	}
	middle, reach := b.center.dot(axis), b.extent(axis)
	gap := middle - reach - hi
	if behind := lo - middle - reach; behind > gap {
		gap, axis = behind, axis.neg()
	}
	if gap > n.margin {
		return false
	}
	score := gap - bias
	if gap >= -slop && n.bias > 0 {
		score += clearRank + min(0, float64(n.travel.dot(axis)*lookAhead))
	}
	if score > n.score {
		n.score, n.gap, n.normal, n.joined = score, gap, axis, false
	}
	return true
}

// findNearest finds the nearest points of a's core and of the round b's. It leaves out a triangle's face, which has
// an axis of its own.
func (n *narrow) findNearest(a, b *solid) {
	n.nearSquare = math.Inf(1)
	switch a.kind {
	case Heightfield:
		n.nearEdge(a.p, a.q, b)
		n.nearEdge(a.q, a.r, b)
		n.nearEdge(a.r, a.p, b)
	case Box:
		end := b.center.plus(b.v, b.half.Y)
		n.nearPair(a.nearest(end), end)
		if b.kind == Sphere {
			return
		}
		end = b.center.plus(b.v, -b.half.Y)
		n.nearPair(a.nearest(end), end)
		if b.nearest(n.nearA).apart(n.nearB) > 1e-20 {
			u, v, w := a.u.scale(a.half.X), a.v.scale(a.half.Y), a.w.scale(a.half.Z)
			n.nearEdges(a, b, u, v, w)
			n.nearEdges(a, b, v, w, u)
			n.nearEdges(a, b, w, u, v)
		}
	default:
		n.nearEdge(a.center.plus(a.v, -a.half.Y), a.center.plus(a.v, a.half.Y), b)
	}
}

// nearEdges tries the four edges of a box that run one way.
func (n *narrow) nearEdges(a, b *solid, along, first, second Vec3) {
	for i := range 4 {
		middle := a.center.plus(first, float64(i&1*2-1)).plus(second, float64(i&2-1))
		n.nearEdge(middle.sub(along), middle.add(along), b)
	}
}

func (n *narrow) nearEdge(from, to Vec3, b *solid) {
	edge, start := to.sub(from), from.sub(b.center)
	square, lean, along, ahead := edge.dot(edge), edge.dot(b.v), start.dot(b.v), start.dot(edge)
	s := 0.0
	if skew := square - float64(lean*lean); skew > square*1e-12 {
		s = clamp((float64(lean*along)-ahead)/skew, 0, 1)
	}
	t := clamp(along+float64(s*lean), -b.half.Y, b.half.Y)
	if square > 0 {
		s = clamp((float64(t*lean)-ahead)/square, 0, 1)
	}
	n.nearPair(from.plus(edge, s), b.center.plus(b.v, t))
}

func (n *narrow) nearPair(onA, onB Vec3) {
	if square := onA.apart(onB); square < n.nearSquare {
		n.nearSquare, n.nearA, n.nearB = square, onA, onB
	}
}
