package spatial

import "math"

// NearestMany writes, for each point of from, the index of the nearest point of to
// within the radius, its edge included, or -1. A tie goes to the lower index. A point
// that is not finite is near nothing.
func (x *Index) NearestMany(from, to []float32, radius float64, out []int32) {
	x.boxes = x.boxes[:0]
	for i := range len(to) / 3 {
		p := pointAt(to, i)
		x.boxes = append(x.boxes, box{p, p})
	}
	x.build(len(out))
	if len(x.boxes) <= leafItems && math.IsInf(radius, 1) {
		x.nearestOfFew(from, out)
		return
	}
	for k := range out {
		out[k] = x.nearest(pointAt(from, k), radius)
	}
}

// nearestOfFew is for a tree of one leaf, which no radius rules out. It counts the work that nearest would.
func (x *Index) nearestOfFew(from []float32, out []int32) {
	for k := range out {
		px, py, pz := float64(from[3*k]), float64(from[3*k+1]), float64(from[3*k+2])
		if out[k] = -1; !finite(px+py+pz) || x.Limit > 0 && x.Work >= x.Limit {
			continue
		}
		x.Work += 1 + len(x.boxes)
		least, item := math.Inf(1), -1
		for i := range x.boxes {
			q := &x.boxes[i].least
			dx, dy, dz := q[0]-px, q[1]-py, q[2]-pz
			if square := float64(dx*dx) + float64(dy*dy) + float64(dz*dz); square < least {
				least, item = square, i
			}
		}
		out[k] = int32(item)
	}
}

func (x *Index) nearest(p vec, radius float64) int32 {
	if !finite(p[0] + p[1] + p[2]) {
		return -1
	}
	found := best{radius * radius, -1}
	x.todo = append(x.todo[:0], 0)
	for b := x.pop(); b != nil; b = x.pop() {
		if gap := b.gapTo(p); gap.dot(gap) > found.measure {
			continue
		}
		if b.low != 0 {
			x.descend(b, p[b.axis] < b.middle)
			continue
		}
		x.Work += b.end - b.first
		for _, item := range x.order[b.first:b.end] {
			q := &x.boxes[item].least
			apart := vec{q[0] - p[0], q[1] - p[1], q[2] - p[2]}
			found.offer(apart.dot(apart), item)
		}
	}
	return found.item
}

// gapTo is never more along an axis than the way to any point inside, rounding included.
func (b *box) gapTo(p vec) (gap vec) {
	for axis, at := range p {
		if at < b.least[axis] {
			gap[axis] = b.least[axis] - at
		} else if at > b.greatest[axis] {
			gap[axis] = at - b.greatest[axis]
		}
	}
	return gap
}
