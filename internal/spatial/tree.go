// Package spatial answers many questions about many things at once: which point is
// nearest, and which shape a ray meets first. Points are three float32 each, and the
// work is in float64. sdk/behavior/spatial.ts gives the same bits.
package spatial

import "math"

const (
	leafItems = 8
	// fewQuestions are answered sooner than a tree is made.
	fewQuestions = 8
)

type (
	vec [3]float64
	box struct{ least, greatest vec }
)

// branch is a part of the order, and the box around its items.
type branch struct {
	box
	first, end int
	// low is the index of the branch with the items below middle along axis, and the
	// next one has the rest. It is 0 in a leaf.
	low    int
	axis   int
	middle float64
}

// Index is a tree of boxes, which each call makes anew in the same memory. Its shape
// never changes an answer. The zero value is ready, for one goroutine at a time.
type Index struct {
	// Work counts the boxes and items that calls have looked at. It is the same on every machine.
	Work int
	// Limit, unless it is 0, is the Work at which a call gives up, and leaves answers that mean nothing.
	Limit int

	boxes    []box
	order    []int32
	branches []branch
	todo     []int
}

func pointAt(points []float32, i int) vec {
	p := points[3*i : 3*i+3]
	return vec{float64(p[0]), float64(p[1]), float64(p[2])}
}

func (v vec) dot(w vec) float64 { return float64(v[0]*w[0]) + float64(v[1]*w[1]) + float64(v[2]*w[2]) }

func finite(f float64) bool { return math.Abs(f) <= math.MaxFloat64 }

// addBranch passes over what is not a number.
func (x *Index) addBranch(first, end int) {
	inf := math.Inf(1)
	around := box{vec{inf, inf, inf}, vec{-inf, -inf, -inf}}
	for _, item := range x.order[first:end] {
		b := &x.boxes[item]
		for axis := range 3 {
			if b.least[axis] < around.least[axis] {
				around.least[axis] = b.least[axis]
			}
			if b.greatest[axis] > around.greatest[axis] {
				around.greatest[axis] = b.greatest[axis]
			}
		}
	}
	x.Work += end - first
	x.branches = append(x.branches, branch{box: around, first: first, end: end})
}

// build makes the tree of the boxes, halving each branch across its longest side.
func (x *Index) build(questions int) {
	x.order, x.branches = x.order[:0], x.branches[:0]
	for i := range x.boxes {
		x.order = append(x.order, int32(i))
	}
	x.addBranch(0, len(x.order))
	for at := 0; at < len(x.branches) && questions > fewQuestions; at++ {
		b := &x.branches[at]
		first, end := b.first, b.end
		if end-first <= leafItems {
			continue
		}
		for axis := 1; axis < 3; axis++ {
			if b.greatest[axis]-b.least[axis] > b.greatest[b.axis]-b.least[b.axis] {
				b.axis = axis
			}
		}
		twiceMiddle, split := b.least[b.axis]+b.greatest[b.axis], first
		for i := first; i < end; i++ {
			if item := &x.boxes[x.order[i]]; item.least[b.axis]+item.greatest[b.axis] < twiceMiddle {
				x.order[i], x.order[split] = x.order[split], x.order[i]
				split++
			}
		}
		if split == first || split == end {
			split = (first + end) / 2
		}
		b.low, b.middle = len(x.branches), twiceMiddle/2
		x.addBranch(first, split)
		x.addBranch(split, end)
	}
}

// pop takes the next branch to look at, or nil.
func (x *Index) pop() *branch {
	if len(x.todo) == 0 || x.Limit > 0 && x.Work >= x.Limit {
		return nil
	}
	b := &x.branches[x.todo[len(x.todo)-1]]
	x.todo = x.todo[:len(x.todo)-1]
	x.Work++
	return b
}

// descend queues a branch's two halves.
func (x *Index) descend(b *branch, lowFirst bool) {
	if lowFirst {
		x.todo = append(x.todo, b.low+1, b.low)
	} else {
		x.todo = append(x.todo, b.low, b.low+1)
	}
}

// best is the least of some measures up to a limit. A tie goes to the lower index.
type best struct {
	measure float64
	item    int32 // -1 for none
}

func (b *best) offer(measure float64, item int32) {
	if measure < b.measure || measure == b.measure && finite(measure) && (b.item < 0 || item < b.item) {
		*b = best{measure, item}
	}
}
