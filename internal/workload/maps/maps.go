// Package maps makes the collision worlds of benchmarks and property tests.
// The same arguments give the same world on every machine.
package maps

import (
	"math"
	"math/rand/v2"

	"github.com/sametick/sametick/sim/collide"
)

const (
	// YardSide is the width of one of a town's square yards, in firstperson's units.
	YardSide = 768
	// A yard is a floor, five stairs, four lengths of wall, a roof, 14 crates and a ramp.
	yardCrates = 14
	// ShooterYards make a town of 1,500 boxes and 60 ramps: the size of a competitive shooter's map.
	ShooterYards = 60
)

// Town lays out yards of 25 boxes and a ramp each, in a square. Doorways join them, and its edge is open.
func Town(yards int) collide.Spec {
	var spec collide.Spec
	for yard := range yards {
		middle := Spawn(yards, yard)
		x, y := middle.X-YardSide/2, middle.Y-YardSide/2
		box := func(minX, minY, minZ, width, depth, height float64) {
			spec.Boxes = append(spec.Boxes, collide.Box{x + minX, y + minY, minZ, x + minX + width, y + minY + depth, minZ + height})
		}
		box(0, 0, -64, YardSide, YardSide, 64)
		for _, along := range []float64{0, 448} {
			box(along, 0, 0, 320, 16, 192)
			box(0, along, 0, 16, 320, 192)
		}
		box(0, 0, 192, 320, 320, 16)
		for stair := range 5 {
			box(float64(448+32*stair), 320, 0, 32, 128, float64(16+16*stair))
		}
		spec.Ramps = append(spec.Ramps, collide.Ramp{x + 128, y + 320, 0, x + 320, y + 448, 96, 0, 96, 0})
		random := rand.New(rand.NewPCG(uint64(yard), 0))
		for crate := range yardCrates { // on either side of the stairs and the ramp
			side := float64(32 + 8*random.IntN(5))
			box(float64(32+random.IntN(640)), float64(32+448*(crate%2)+random.IntN(192)), 0, side, side, side)
		}
	}
	return spec
}

// Spawn is the middle of a yard's floor, which is clear, between the feet of its stairs and its ramp.
func Spawn(yards, yard int) collide.Vec3 {
	across := int(math.Ceil(math.Sqrt(float64(yards))))
	return collide.Vec3{X: float64(yard%across*YardSide + YardSide/2), Y: float64(yard/across*YardSide + YardSide/2)}
}

// Near keeps the solids that come within reach of a point, as seen from above.
func Near(spec collide.Spec, point collide.Vec3, reach float64) collide.Spec {
	near := func(row []float64) bool {
		return max(row[0]-point.X, point.X-row[3], row[1]-point.Y, point.Y-row[4]) <= reach
	}
	var kept collide.Spec
	for _, box := range spec.Boxes {
		if near(box[:]) {
			kept.Boxes = append(kept.Boxes, box)
		}
	}
	for _, ramp := range spec.Ramps {
		if near(ramp[:]) {
			kept.Ramps = append(kept.Ramps, ramp)
		}
	}
	return kept
}

// JumbleSide is how far a jumble's walls are from its middle, and its ceiling from its floor.
const JumbleSide = 512

// Jumble is a closed room, with walls a quarter of a unit thick, full of boxes and
// ramps that overlap at random. Odd seeds keep to a grid, so many are flush.
// There is room for a car in the middle, under the ceiling.
func Jumble(seed uint64, boxes, ramps int) collide.Spec {
	const in, out = JumbleSide, JumbleSide + 0.25
	spec := collide.Spec{Boxes: []collide.Box{
		{-out, -out, -0.25, out, out, 0}, {-out, -out, in, out, out, out},
		{-out, -out, 0, -in, out, in}, {in, -out, 0, out, out, in},
		{-out, -out, 0, out, -in, in}, {-out, in, 0, out, out, in},
	}}
	random := rand.New(rand.NewPCG(seed, 1))
	draw := func(low, high int) float64 {
		if seed%2 == 1 {
			return float64(low + 16*random.IntN((high-low)/16))
		}
		return float64(float32(float64(low*997+random.IntN((high-low)*997)) / 997))
	}
	solid := func(tallest int) collide.Box {
		x, y, z := draw(-in-64, in), draw(-in-64, in), max(0, draw(-256, 128))
		box := collide.Box{x, y, z, x + draw(16, 272), y + draw(16, 272), z + draw(16, tallest)}
		for i, value := range box {
			box[i] = float64(float32(value))
		}
		return box
	}
	for i := range boxes {
		spec.Boxes = append(spec.Boxes, solid(48+160*(i%2)))
	}
	for range ramps {
		b := solid(272)
		ramp := collide.Ramp{b[0], b[1], b[2], b[3], b[4], b[5], float64(random.IntN(2)), b[2], b[5]}
		if random.IntN(2) == 0 {
			ramp[7], ramp[8] = ramp[8], ramp[7]
		}
		spec.Ramps = append(spec.Ramps, ramp)
	}
	return spec
}
