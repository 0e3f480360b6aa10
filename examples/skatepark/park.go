// Package skatepark is a relay game: each player simulates a jointed skater and
// a board, and knocks the others over. Its page is the game. This package is
// the bots, which are Go peers that read the same park and figure.
package skatepark

import (
	_ "embed"
	"encoding/json"
	"math"

	"github.com/sametick/sametick/sim/physics"
)

const (
	tick    = 1.0 / 60
	gravity = 12
	// A posed figure ignores this layer, since its rider keeps it on the ground.
	groundLayer = 1
)

//go:embed park.json
var parkFile []byte

type park struct {
	Map                string
	HalfX, HalfZ, Cell float64
	Features           []struct {
		Kind                            string
		X, Z, HalfX, HalfZ, Run, Height float64
	}
}

// read decodes an embedded file, which the tests know to be sound.
func read[T any](file []byte) (value *T) {
	if err := json.Unmarshal(file, &value); err != nil {
		panic(err)
	}
	return value
}

func (p *park) heightAt(x, z float64) (y float64) {
	for _, f := range p.Features {
		t := min(1, math.Hypot(max(0, math.Abs(x-f.X)-f.HalfX), max(0, math.Abs(z-f.Z)-f.HalfZ))/f.Run)
		if f.Kind == "bowl" {
			y += f.Height * (t*t - 1)
		} else {
			y += f.Height * (1 - t) * (1 - t)
		}
	}
	return y
}

func (p *park) normalAt(v vec) vec {
	const e = 0.02
	return vec{p.heightAt(v.X-e, v.Z) - p.heightAt(v.X+e, v.Z), 2 * e, p.heightAt(v.X, v.Z-e) - p.heightAt(v.X, v.Z+e)}.unit()
}

// inside is the nearest point within the fence.
func (p *park) inside(v vec) vec {
	return vec{min(max(v.X, 1-p.HalfX), p.HalfX-1), v.Y, min(max(v.Z, 1-p.HalfZ), p.HalfZ-1)}
}

// newWorld has the ground and the fence, for whatever tumbles.
func (p *park) newWorld() (*physics.World, error) {
	ground := physics.Shape{Type: physics.Heightfield, Columns: int(2*p.HalfX/p.Cell) + 1, Rows: int(2*p.HalfZ/p.Cell) + 1, CellSize: p.Cell}
	for i := range ground.Columns * ground.Rows {
		ground.Heights = append(ground.Heights, p.heightAt(float64(i%ground.Columns)*p.Cell-p.HalfX, float64(i/ground.Columns)*p.Cell-p.HalfZ))
	}
	wall := physics.Shape{Type: physics.Box, HalfExtents: physics.Vec3{X: p.HalfX, Y: 40, Z: p.HalfZ}}
	world, err := physics.New3D(physics.Options{Gravity: &physics.Vec3{Y: -gravity}})
	add := func(shape physics.Shape, x, z float64) {
		if err == nil {
			_, err = world.AddBody(physics.BodySpec{Type: physics.Static, Shape: shape, CollisionFilter: physics.CollisionFilter{Layer: groundLayer},
				Motion: physics.Motion{Position: physics.Vec3{X: x * p.HalfX, Z: z * p.HalfZ}}})
		}
	}
	add(ground, -1, -1)
	for _, side := range []float64{-2, 2} {
		add(wall, side, 0)
		add(wall, 0, side)
	}
	return world, err
}
