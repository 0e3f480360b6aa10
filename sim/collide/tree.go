package collide

import "math"

type bounds struct{ min, max Vec3 }

// around returns the bounds of a hull, grown by margin.
func around(hull Hull, feet Vec3, margin float64) bounds {
	side := hull.Radius + margin
	return bounds{
		Vec3{feet.X - side, feet.Y - side, feet.Z - margin},
		Vec3{feet.X + side, feet.Y + side, feet.Z + hull.Height + margin},
	}
}

func (b *bounds) overlaps(o *bounds) bool {
	return b.min.X <= o.max.X && b.max.X >= o.min.X && b.min.Y <= o.max.Y && b.max.Y >= o.min.Y &&
		b.min.Z <= o.max.Z && b.max.Z >= o.min.Z
}

func (b *bounds) covers(o *bounds) bool {
	return b.min.X <= o.min.X && b.max.X >= o.max.X && b.min.Y <= o.min.Y && b.max.Y >= o.max.Y &&
		b.min.Z <= o.min.Z && b.max.Z >= o.max.Z
}

// swept returns the bounds of all that b passes through in a move.
func (b bounds) swept(move Vec3) bounds {
	return bounds{
		Vec3{b.min.X + min(0, move.X), b.min.Y + min(0, move.Y), b.min.Z + min(0, move.Z)},
		Vec3{b.max.X + max(0, move.X), b.max.Y + max(0, move.Y), b.max.Z + max(0, move.Z)},
	}
}

// node is part of a bounding-volume tree that is stored depth first, so a
// search needs no stack: it goes on to the next node, or skips to the end of this one.
type node struct {
	bounds
	end   int32 // the first node that is not under this one
	solid int32 // of a leaf; otherwise -1
}

// corners is a solid's bounds as the tree sorts them: three mins and three maxes.
type corners struct {
	at    [6]float32
	solid int32
}

func buildTree(solids []solid) []node {
	if len(solids) == 0 {
		return nil
	}
	items := make([]corners, len(solids))
	for i := range solids {
		low, high := solids[i].min, solids[i].max
		items[i].solid = int32(i)
		for k, value := range [...]float64{low.X, low.Y, low.Z, high.X, high.Y, high.Z} {
			items[i].at[k] = float32(value)
		}
	}
	return grow(make([]node, 0, 2*len(solids)-1), items)
}

// grow appends the tree of items. It halves the range of whichever of their six
// coordinates varies most. Unlike a split by centres, that soon parts a floor
// from the crates on it, and so keeps the crates' nodes small.
func grow(nodes []node, items []corners) []node {
	least, most := items[0].at, items[0].at
	for i := range items {
		for k, value := range &items[i].at {
			if value < least[k] {
				least[k] = value
			} else if value > most[k] {
				most[k] = value
			}
		}
	}
	self := len(nodes)
	nodes = append(nodes, node{solid: items[0].solid, bounds: bounds{
		Vec3{float64(least[0]), float64(least[1]), float64(least[2])},
		Vec3{float64(most[3]), float64(most[4]), float64(most[5])},
	}})
	if len(items) > 1 {
		widest := 0
		for k := range least {
			if most[k]-least[k] > most[widest]-least[widest] {
				widest = k
			}
		}
		cut := partition(items, widest, (float64(least[widest])+float64(most[widest]))/2)
		nodes[self].solid = -1
		nodes = grow(grow(nodes, items[:cut]), items[cut:])
	}
	nodes[self].end = int32(len(nodes))
	return nodes
}

// partition puts first the items whose coordinate k is below middle, and returns where to cut.
func partition(items []corners, k int, middle float64) (cut int) {
	for i := range items {
		if float64(items[i].at[k]) < middle {
			items[i], items[cut] = items[cut], items[i]
			cut++
		}
	}
	if cut == 0 { // they are all alike
		return len(items) / 2
	}
	return cut
}

// within visits the solids whose bounds touch area.
func (w *World) within(area *bounds, visit func(*solid)) {
	if w == nil {
		return
	}
	for nodes, i := w.nodes, 0; i < len(nodes); {
		n := &nodes[i]
		if !n.overlaps(area) {
			i = int(n.end)
			continue
		}
		if i++; n.solid >= 0 {
			visit(&w.solids[n.solid])
		}
	}
}

// roundingShare of a coordinate is far more than float64 arithmetic on it is off by.
const roundingShare = 1e-9

// along visits the solids that come within margin, on each axis, of a path. A visit may shorten reach.
func (w *World) along(origin, dir Vec3, reach *float64, margin float64, visit func(*solid)) {
	if w == nil {
		return
	}
	margin += float64((margin + math.Sqrt(origin.Dot(origin))) * roundingShare)
	for nodes, i := w.nodes, 0; i < len(nodes); {
		n := &nodes[i]
		enter, leave := narrow(0, *reach, n.min.X-origin.X-margin, n.max.X-origin.X+margin, dir.X)
		enter, leave = narrow(enter, leave, n.min.Y-origin.Y-margin, n.max.Y-origin.Y+margin, dir.Y)
		enter, leave = narrow(enter, leave, n.min.Z-origin.Z-margin, n.max.Z-origin.Z+margin, dir.Z)
		if enter > leave*(1+roundingShare) {
			i = int(n.end)
			continue
		}
		if i++; n.solid >= 0 {
			visit(&w.solids[n.solid])
		}
	}
}

// narrow cuts a stretch of a path to where one coordinate, which starts at 0, is from low to high.
func narrow(enter, leave, low, high, rate float64) (float64, float64) {
	if rate == 0 {
		if low > 0 || high < 0 {
			return enter, -1
		}
		return enter, leave
	}
	if low, high = low/rate, high/rate; rate < 0 {
		low, high = high, low
	}
	if low > enter {
		enter = low
	}
	if high < leave {
		leave = high
	}
	return enter, leave
}
