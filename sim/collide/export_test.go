package collide

import "math"

// WithoutTree returns the same world, in which every query visits every solid, last first.
func (w *World) WithoutTree() *World {
	flat, far := *w, math.Inf(1)
	flat.nodes = make([]node, len(w.solids))
	for i := range flat.nodes {
		flat.nodes[i] = node{bounds{Vec3{-far, -far, -far}, Vec3{far, far, far}}, int32(i + 1), int32(len(w.solids) - 1 - i)}
	}
	return &flat
}

// NodesTested counts the work of finding the solids around a hull.
func (w *World) NodesTested(hull Hull, feet Vec3) (count int) {
	area := around(hull, feet, 0)
	for i := 0; i < len(w.nodes); count++ {
		if w.nodes[i].overlaps(&area) {
			i++
		} else {
			i = int(w.nodes[i].end)
		}
	}
	return count
}
