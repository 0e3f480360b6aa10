package preset_test

import (
	"testing"

	"github.com/sametick/sametick/internal/workload/maps"
	"github.com/sametick/sametick/sim/collide"
	"github.com/sametick/sametick/sim/preset"
)

// lap runs, from the middle of a yard, up its stairs and back, onto its ramp, and into a jump.
func lap(s *stage, spawn collide.Vec3, step int) {
	const ticks = 256
	input := east
	switch tick := step % ticks; {
	case tick == 0:
		s.Body = preset.Body{X: float32(spawn.X), Y: float32(spawn.Y), Cap: 1}
	case tick >= 170:
		input.Buttons = jump
	case tick >= 50:
		input = west
	}
	s.movement.Step(&s.Body, input, tick60)
}

// The same lap of the same yard, in a town, in one ten times the size, and with only the solids that it comes near.
func amongTowns(t testing.TB) (stages map[string]*stage, spawns map[string]collide.Vec3) {
	const yard, lapReach = 27, 256
	town, spawn := maps.Town(maps.ShooterYards), maps.Spawn(maps.ShooterYards, yard)
	among := func(spec collide.Spec) *stage { return newStage(t, "firstperson", nil, spec) }
	return map[string]*stage{
			"near": among(maps.Near(town, spawn, lapReach)), "map": among(town), "tenfold": among(maps.Town(10 * maps.ShooterYards)),
		}, map[string]collide.Vec3{
			"near": spawn, "map": spawn, "tenfold": maps.Spawn(10*maps.ShooterYards, yard),
		}
}

func BenchmarkFirstpersonAmong(b *testing.B) {
	stages, spawns := amongTowns(b)
	for _, name := range []string{"near", "map", "tenfold"} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for s, spawn, step := stages[name], spawns[name], 0; b.Loop(); step++ {
				lap(s, spawn, step)
			}
		})
	}
}

func TestTheBenchmarksLapIsTheSameInEachWorld(t *testing.T) {
	stages, spawns := amongTowns(t)
	var east, west float32 // the greatest heights on each side
	for step := range 256 {
		for name, s := range stages {
			lap(s, spawns[name], step)
		}
		near := stages["near"]
		near.must(near.Body == stages["map"].Body, "the same step as in the town")
		near.near("the height in the larger town", stages["tenfold"].Z, float64(near.Z), 0.05)
		if near.X > float32(spawns["near"].X) {
			east = max(east, near.Z)
		} else if near.grounded() {
			west = max(west, near.Z)
		}
	}
	if east < 64 || west < 32 {
		t.Errorf("it climbed %v of the stairs and %v of the ramp", east, west)
	}
}

func BenchmarkVehicleStep(b *testing.B) {
	s := newStage(b, "vehicle", nil, maps.Town(maps.ShooterYards))
	spawn := maps.Spawn(maps.ShooterYards, 27)
	b.ReportAllocs()
	for step := 0; b.Loop(); step++ {
		if step%256 == 0 {
			s.Body = preset.Body{X: float32(spawn.X), Y: float32(spawn.Y), Yaw: 3, Cap: 1}
		}
		s.movement.Step(&s.Body, preset.Input{MoveX: 0.3, MoveY: 1}, tick60)
	}
}
