// Package collide is the fixed world of boxes and ramps that bodies move
// through and shots stop at. Z is up. Every query gives the same bits on every
// processor and in the SDK, and allocates nothing.
package collide

import (
	"math"
)

// Box is minX, minY, minZ, maxX, maxY, maxZ.
type Box [6]float64

// Ramp is a box, then axis, lo and hi. Its top slopes along x (axis 0) or y
// (axis 1), from the height lo at that axis's min end to hi at its max end.
// maxZ is the higher of the two, and minZ is at or below both.
type Ramp [9]float64

// Spec describes a world. Every number must be one that a float32 holds exactly.
type Spec struct {
	Boxes []Box  `json:"boxes"`
	Ramps []Ramp `json:"ramps"`
}

// World is a checked Spec, indexed for queries. It never changes, so rooms and
// goroutines may share it. A nil World is an empty one.
type World struct {
	spec   Spec
	hash   uint32
	solids []solid // the boxes, then the ramps
	nodes  []node
}

// New builds a world from a copy of spec, or names the first bad value.
func New(spec Spec) (*World, error) {
	if err := spec.check(); err != nil {
		return nil, err
	}
	w := &World{spec: spec.clone(), solids: make([]solid, 0, len(spec.Boxes)+len(spec.Ramps))}
	w.hash = mix(mix(hashSeed, uint32(len(spec.Boxes))), uint32(len(spec.Ramps)))
	for row := range w.spec.rows {
		for i, value := range row {
			if value == 0 {
				row[i] = 0 // JSON cannot be trusted to keep -0
			}
			w.hash = mix(w.hash, math.Float32bits(float32(row[i])))
		}
		w.solids = append(w.solids, newSolid(row, len(w.solids)))
	}
	w.nodes = buildTree(w.solids)
	return w, nil
}

// Spec returns a copy of what the world was built from.
func (w *World) Spec() Spec {
	if w == nil {
		return Spec{}.clone()
	}
	return w.spec.clone()
}

// Hash tells worlds apart: any one changed number changes it. It is no defence against forgery.
func (w *World) Hash() uint32 {
	if w == nil {
		return mix(mix(hashSeed, 0), 0)
	}
	return w.hash
}

const hashSeed = 1

func mix(hash, word uint32) uint32 {
	hash = (hash ^ word) * 0x9e3779b1
	return hash ^ hash>>15
}

// clone leaves no slice nil, which JSON would write as null.
func (s Spec) clone() Spec {
	return Spec{append([]Box{}, s.Boxes...), append([]Ramp{}, s.Ramps...)}
}

// rows yields the boxes and then the ramps, in place.
func (s Spec) rows(yield func(row []float64) bool) {
	for i := range s.Boxes {
		if !yield(s.Boxes[i][:]) {
			return
		}
	}
	for i := range s.Ramps {
		if !yield(s.Ramps[i][:]) {
			return
		}
	}
}
