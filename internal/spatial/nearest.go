package spatial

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
	for k := range out {
		out[k] = x.nearest(pointAt(from, k), radius)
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
