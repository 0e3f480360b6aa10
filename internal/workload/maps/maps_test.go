package maps_test

import (
	"testing"

	"github.com/sametick/sametick/internal/workload/maps"
	"github.com/sametick/sametick/sim/collide"
)

func TestAShootersTownHasItsStatedSizeAndClearSpawns(t *testing.T) {
	spec := maps.Town(maps.ShooterYards)
	if len(spec.Boxes) != 1500 || len(spec.Ramps) != 60 {
		t.Errorf("%d boxes and %d ramps", len(spec.Boxes), len(spec.Ramps))
	}
	world, err := collide.New(spec)
	if err != nil {
		t.Fatal(err)
	}
	for yard := range maps.ShooterYards {
		m := collide.Mover{World: world, Hull: collide.Hull{Radius: 16, Height: 72}, Position: maps.Spawn(maps.ShooterYards, yard)}
		if m.Start(0); !m.Grounded || m.Position.Z > 0.01 {
			t.Errorf("yard %d: a player spawns at %v, on the ground: %v", yard, m.Position, m.Grounded)
		}
	}
	if near := maps.Near(spec, maps.Spawn(maps.ShooterYards, 20), 64); len(near.Boxes) != 3 || len(near.Ramps) != 1 {
		t.Errorf("near a spawn are %v; want the floor, the roof, a stair and the ramp", near)
	}
}
