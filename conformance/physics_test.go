package conformance

import (
	"encoding/hex"
	"os"
	"testing"

	"github.com/sametick/sametick/sim/physics"
)

type physicsRun struct {
	Start    string   `json:"start"`
	Seed     stream   `json:"seed"`
	Steps    int      `json:"steps"`
	Checksum checksum `json:"checksum"`
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// bowl drops bodies of each shape into a rough heightfield with high sides. Some pairs are jointed.
func bowl(count int, planar bool) *physics.World {
	s, depth, create := stream(7), 1.0, physics.New3D
	ground := physics.Shape{Type: physics.Heightfield, Columns: 13, Rows: 13, CellSize: 3}
	if planar {
		depth, ground.Rows, create = 0, 1, physics.New2D
	}
	for i := range ground.Columns * ground.Rows {
		height := s.within(0.4)
		if i%13%12 == 0 || !planar && i/13%12 == 0 {
			height = 40
		}
		ground.Heights = append(ground.Heights, height)
	}
	w := must(create(physics.Options{}))
	must(w.AddBody(physics.BodySpec{Type: physics.Static, Shape: ground, Motion: physics.Motion{Position: physics.Vec3{X: -18, Z: -18 * depth}}}))
	var last physics.Body
	for i := range count {
		shape := physics.Shape{Type: physics.ShapeType(i % 3), Radius: 0.4, HalfHeight: 0.3, HalfExtents: physics.Vec3{X: 0.5, Y: 0.3, Z: 0.4 * depth}}
		at := physics.Vec3{X: float64(i%14*2 - 13), Y: 3 + s.within(1), Z: float64(i/14*2-14) * depth}
		b := must(w.AddBody(physics.BodySpec{Shape: shape, Restitution: float64(i%2) / 2, Motion: physics.Motion{Position: at}}))
		if i%7 == 1 {
			must(w.AddJoint(physics.JointSpec{Type: physics.JointType(i % 2), A: last, B: b, Anchor: at, Axis: physics.Vec3{Z: 1}}))
		}
		last = b
	}
	return w
}

// tumble strikes each body every 50 steps, makes a query of each kind at every step, and folds in the last bytes.
func tumble(w *physics.World, depth float64, s stream, steps int, restore bool) (sum checksum) {
	bodies := w.AppendBodies(nil)
	draw := func(most float64) physics.Vec3 {
		return physics.Vec3{X: s.within(most), Y: s.within(most), Z: s.within(most) * depth}
	}
	for step := range steps {
		if restore && step == steps/2 {
			saved := must(w.MarshalBinary())
			w = new(physics.World)
			must(0, w.UnmarshalBinary(saved))
		}
		for i := step % 50; i < len(bodies); i += 50 {
			impulse, at := draw(3), must(w.GetBody(bodies[i])).Position
			impulse.Y, at.X = 4, at.X+s.within(0.3)
			must(0, w.ApplyImpulse(bodies[i], impulse, at))
		}
		w.Step()
		probe := physics.Probe{Shape: physics.Shape{Type: physics.Capsule, Radius: 0.5, HalfHeight: 1}, Position: draw(5)}
		ray, cast := must(w.Raycast(probe.Position, draw(1), 30, physics.QueryFilter{})), must(w.ShapeCast(probe, draw(1), 30, physics.QueryFilter{}))
		for _, hit := range must(w.AppendOverlaps([]physics.Hit{ray, cast}, probe, physics.QueryFilter{})) {
			if hit.Body != 0 {
				sum.addF64(hit.Distance + hit.Depth + hit.Point.X + hit.Normal.Y)
			}
		}
		sum.addWord(uint32(len(w.AppendContactEvents(nil))))
	}
	for _, b := range must(w.MarshalBinary()) {
		sum.addWord(uint32(b))
	}
	return sum
}

func physicsRunOf(t *testing.T, count, steps int, depth float64) physicsRun {
	run := physicsRun{Start: hex.EncodeToString(must(bowl(count, depth == 0).MarshalBinary())), Seed: 11, Steps: steps}
	run.Checksum = tumble(bowl(count, depth == 0), depth, run.Seed, steps, false)
	if restored := tumble(bowl(count, depth == 0), depth, run.Seed, steps, true); restored != run.Checksum {
		t.Errorf("%d bodies give %08x, and %08x when restored in the middle", count, run.Checksum, restored)
	}
	return run
}

func TestTumblingBodiesGiveTheChecksums(t *testing.T) {
	checkVectors(t, "physics-runs.json", []physicsRun{physicsRunOf(t, 14, 600, 0), physicsRunOf(t, 200, 150, 1)})
}

func TestAFullTumbleGivesTheChecksum(t *testing.T) {
	if os.Getenv("SAMETICK_PHYSICS_FULL") == "" {
		t.Skip("set SAMETICK_PHYSICS_FULL=1 for 10,000 steps")
	}
	checkVectors(t, "physics-full.json", []physicsRun{physicsRunOf(t, 200, 10000, 1)})
}
