package roomtest_test

import (
	"math"
	"testing"
	"time"

	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/internal/workload/maps"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/roomtest"
	"github.com/sametick/sametick/sim/preset"
)

// hulled jumps, and ducks and walks or boosts and drifts, in a room full of boxes and ramps.
func hulled(t *testing.T, name string, params preset.Params, halfSide, chest float64) sport {
	world := build(t, maps.Jumble(1, 30, 10))
	return sport{
		config:  room.Config{TickHz: 60, Preset: room.Preset{Name: name, Params: params}, World: world},
		targets: room.Targets{Kinds: []string{"player"}},
		eye:     room.Vec3{Z: chest}, start: room.Vec3{Z: maps.JumbleSide - 80},
		move: func(s *client.Session, _ func() float64) {
			const spell = 23 // inputs
			s.Input.Buttons |= uint32(s.Telemetry().InputsSent/spell*5%8) << 2
		},
		// A hull's outline, from above, is its corner that lies furthest to that side.
		point: func(in *client.Input, eye room.Vec3, target *client.Entity, radii float64) bool {
			centre := target.Position().Add(room.Vec3{Z: chest}).Sub(eye)
			aside := func(v room.Vec3) float64 {
				return radii * math.Atan2(centre.X*v.Y-centre.Y*v.X, centre.X*v.X+centre.Y*v.Y)
			}
			to := centre
			for _, corner := range []room.Vec3{{X: 1, Y: 1}, {X: 1, Y: -1}, {X: -1, Y: 1}, {X: -1, Y: -1}} {
				if next := centre.Add(corner.Scale(radii * halfSide)); aside(next) > aside(to) {
					to = next
				}
			}
			_, blocked := world.Raycast(eye, to, to.Length())
			if blocked || math.Hypot(centre.X, centre.Y) < 3*halfSide {
				return false
			}
			in.Yaw, in.Pitch = float32(math.Atan2(to.Y, to.X)), float32(math.Atan2(to.Z, math.Hypot(to.X, to.Y)))
			return true
		},
	}
}

func TestBodiesOnFootAndOnWheelsFeelLocalOnABadNetwork(t *testing.T) {
	for _, sport := range []sport{
		hulled(t, "firstperson", preset.Params{"jumpBit": 4, "duckBit": 8, "walkBit": 16}, 16, 40),
		hulled(t, "vehicle", preset.Params{"jumpBit": 4, "boostBit": 8, "driftBit": 16}, 50, 18),
	} {
		for _, trip := range settings(50*ms, 150*ms, 250*ms) {
			t.Run(sport.config.Preset.Name+" at "+trip.String(), func(t *testing.T) {
				t.Parallel()
				wantGoodFeel(t, sport, 10, marathon(5*time.Minute), roomtest.Options{Seed: 1, Network: rough(trip)})
			})
		}
	}
}
