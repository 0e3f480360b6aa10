package spatial

import "math"

// A shape is ShapeRow numbers: its sort, its centre's offset from its position, and
// half its size along each axis.
const (
	ShapeRow = 7

	// Box does not turn.
	Box = 0
	// Capsule is upright. A sphere is one that is no taller than it is wide.
	Capsule = 1
)

// pad widens a shape's box by far more than rounding, so that the tree never hides a hit.
const pad = 1e-3

// Rays are a batch of them. A direction may have any length but 0.
type Rays struct {
	Origins, Directions []float32
	Range               float64
}

// CastRays finds the first shape that each ray meets within its range, which is at 0
// for one that starts inside. A tie goes to the lower index. Hits comes with the index
// that each ray passes through, and leaves with the one that it hit, or -1.
func (x *Index) CastRays(positions []float32, shapes []float64, rays Rays, hits []int32, distances []float64) {
	x.boxes = x.boxes[:0]
	for i := range len(positions) / 3 {
		var b box
		for axis, centre := range centreOf(positions, shapes, i) {
			half := shapes[ShapeRow*i+4+axis] + pad
			b.least[axis], b.greatest[axis] = centre-half, centre+half
		}
		x.boxes = append(x.boxes, b)
	}
	x.build(len(hits))
	for k, excluded := range hits {
		origin, way := pointAt(rays.Origins, k), pointAt(rays.Directions, k)
		length := math.Sqrt(way.dot(way))
		way = vec{way[0] / length, way[1] / length, way[2] / length}
		found := best{rays.Range, -1}
		if x.todo = x.todo[:0]; length > 0 && finite(origin[0]+origin[1]+origin[2]+length) {
			x.todo = append(x.todo, 0)
		}
		for b := x.pop(); b != nil; b = x.pop() {
			if enter := b.enter(origin, way); enter > found.measure || !finite(enter) {
				continue
			}
			if b.low != 0 {
				x.descend(b, way[b.axis] > 0)
				continue
			}
			x.Work += b.end - b.first
			for _, item := range x.order[b.first:b.end] {
				if item != excluded {
					found.offer(enterShape(positions, shapes, int(item), origin, way), item)
				}
			}
		}
		if hits[k], distances[k] = found.item, found.measure; found.item < 0 {
			distances[k] = 0
		}
	}
}

func centreOf(positions []float32, shapes []float64, i int) vec {
	p, row := pointAt(positions, i), shapes[ShapeRow*i:]
	return vec{p[0] + row[1], p[1] + row[2], p[2] + row[3]}
}

// enter is how far along a ray it enters the box: 0 from inside, and +Inf for never.
func (b *box) enter(origin, way vec) float64 {
	enter, leave := 0.0, math.Inf(1)
	for axis, rate := range way {
		near, far := b.least[axis]-origin[axis], b.greatest[axis]-origin[axis]
		if rate == 0 {
			if near > 0 || far < 0 {
				return math.Inf(1)
			}
			continue
		}
		if near, far = near/rate, far/rate; rate < 0 {
			near, far = far, near
		}
		if near > enter {
			enter = near
		}
		if far < leave {
			leave = far
		}
	}
	if enter > leave {
		return math.Inf(1)
	}
	return enter
}

// enterRound is the same for a ball around 0. With no z in either, it is an endless upright cylinder.
func enterRound(from, way vec, radius float64) float64 {
	square := float64(radius * radius)
	if from.dot(from) <= square {
		return 0
	}
	rate := way.dot(way)
	closest := -from.dot(way) / rate
	if !(closest > 0) {
		return math.Inf(1)
	}
	by := vec{from[0] + float64(way[0]*closest), from[1] + float64(way[1]*closest), from[2] + float64(way[2]*closest)}
	inside := square - by.dot(by)
	if inside < 0 {
		return math.Inf(1)
	}
	if half := math.Sqrt(inside / rate); closest > half {
		return closest - half
	}
	return 0
}

func enterShape(positions []float32, shapes []float64, i int, origin, way vec) float64 {
	centre, row := centreOf(positions, shapes, i), shapes[ShapeRow*i:]
	from := vec{origin[0] - centre[0], origin[1] - centre[1], origin[2] - centre[2]}
	if !finite(from[0] + from[1] + from[2]) {
		return math.Inf(1)
	}
	wide, deep, tall := row[4], row[5], row[6]
	if row[0] == Box {
		b := box{vec{-wide, -deep, -tall}, vec{wide, deep, tall}}
		return b.enter(from, way)
	}
	side := enterRound(vec{from[0], from[1]}, vec{way[0], way[1]}, wide)
	if !finite(side) {
		return side
	}
	// Where it enters the endless cylinder says which part it can meet first.
	switch level, spine := from[2]+float64(way[2]*side), tall-wide; {
	case level >= -spine && level <= spine:
		return side
	case level > 0:
		from[2] -= spine
	default:
		from[2] += spine
	}
	return enterRound(from, way, wide)
}
