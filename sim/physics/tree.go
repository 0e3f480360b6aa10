package physics

import "slices"

// treeLife is how many times the tree is refitted before it is built anew.
const treeLife = 64

// tree is the broad phase: a hierarchy of the bodies' bounds. Its shape is no part of the state, and shows in no
// result, since a search returns exactly the bodies whose own bounds pass, in the order of their slots.
type tree struct {
	nodes []node // each is followed by its first child
	order []int
	found []int
	age   int
	// built says that the leaves are the live bodies, and fitted that each node holds those below it.
	built, fitted bool
}

type node struct {
	box  bounds
	slot int32 // of a leaf's body, or -1
	next int32 // the node after all of this one's descendants
}

func (t *tree) update(bodies []body) {
	if t.built && t.fitted {
		return
	}
	if t.age++; !t.built || t.age > treeLife {
		t.nodes, t.order, t.age = t.nodes[:0], t.order[:0], 0
		for slot := range bodies {
			if bodies[slot].traits != nil {
				t.order = append(t.order, slot)
			}
		}
		if len(t.order) > 0 {
			t.split(bodies, t.order, 0)
		}
	}
	for i := len(t.nodes) - 1; i >= 0; i-- {
		if n := &t.nodes[i]; n.slot >= 0 {
			n.box = bodies[n.slot].box
		} else {
			n.box = t.nodes[i+1].box.join(&t.nodes[t.nodes[i+1].next].box)
		}
	}
	t.built, t.fitted = true, true
}

// split adds the nodes for some bodies, parting them at the middle of the longest side of their centres' bounds.
func (t *tree) split(bodies []body, slots []int, depth int) {
	at := len(t.nodes)
	t.nodes = append(t.nodes, node{slot: int32(slots[0]), next: int32(at + 2*len(slots) - 1)})
	if len(slots) == 1 {
		return
	}
	t.nodes[at].slot = -1
	lo, hi := bodies[slots[0]].center, bodies[slots[0]].center
	for _, slot := range slots {
		lo, hi = lo.lower(bodies[slot].center), hi.upper(bodies[slot].center)
	}
	size, axis := hi.sub(lo), Vec3{Z: 1}
	if size.X >= size.Y && size.X >= size.Z {
		axis = Vec3{X: 1}
	} else if size.Y >= size.Z {
		axis = Vec3{Y: 1}
	}
	middle, count := lo.add(hi).dot(axis)/2, 0
	for i, slot := range slots {
		if bodies[slot].center.dot(axis) < middle {
			slots[i], slots[count] = slots[count], slot
			count++
		}
	}
	if count == 0 || depth > 32 {
		count = len(slots) / 2
	}
	t.split(bodies, slots[:count], depth+1)
	t.split(bodies, slots[count:], depth+1)
}

// search returns the slots of the bodies that a box meets as it moves by travel. They are good until the next search.
func (t *tree) search(box *bounds, travel Vec3) []int {
	whole, still := box.swept(travel), travel == Vec3{}
	t.found = t.found[:0]
	for i := 0; i < len(t.nodes); {
		n := &t.nodes[i]
		if !whole.meets(&n.box) || !still && !box.crosses(&n.box, travel) {
			i = int(n.next)
			continue
		}
		if i++; n.slot >= 0 {
			t.found = append(t.found, int(n.slot))
		}
	}
	slices.Sort(t.found)
	return t.found
}
