package preset_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/sametick/sametick/sim/preset"
)

// anyInput draws every bit of every field.
func anyInput(r *rand.Rand) preset.Input {
	f := func() float32 { return math.Float32frombits(r.Uint32()) }
	return preset.Input{MoveX: f(), MoveY: f(), MoveZ: f(), Yaw: f(), Pitch: f(), Buttons: r.Uint32()}
}

func TestCleaningHoldsEachFieldToItsRange(t *testing.T) {
	nan, inf := float32(math.NaN()), float32(math.Inf(1))
	sound := preset.Input{MoveX: 0.25, MoveY: -1, MoveZ: 1, Yaw: -math.Pi, Pitch: 1.5, Buttons: 1<<24 - 1}
	for _, c := range []struct{ in, want preset.Input }{
		{sound, sound},
		{
			preset.Input{MoveX: 2, MoveY: -1e30, MoveZ: 1.001, Pitch: -2, Buttons: 1<<24 | 5},
			preset.Input{MoveX: 1, MoveY: -1, MoveZ: 1, Pitch: -math.Pi / 2, Buttons: 5},
		},
		{preset.Input{MoveX: nan, MoveY: inf, MoveZ: -inf, Yaw: inf, Pitch: nan}, preset.Input{}},
		{preset.Input{Yaw: nan, Pitch: inf}, preset.Input{}},
	} {
		if got := c.in.Clean(); got != c.want {
			t.Errorf("%+v is cleaned to %+v, want %+v", c.in, got, c.want)
		}
	}
}

func TestMinusZeroBecomesZero(t *testing.T) {
	minusZero := float32(math.Copysign(0, -1))
	if got := (preset.Input{MoveX: minusZero, Yaw: minusZero}).Clean(); math.Float32bits(got.MoveX)|math.Float32bits(got.Yaw) != 0 {
		t.Errorf("got %+v", got)
	}
}

func TestWrappedYawPointsTheSameWay(t *testing.T) {
	for yaw := float32(-1000); yaw < 1000; yaw += 0.37 {
		got := preset.Input{Yaw: yaw}.Clean().Yaw
		if turn := math.Remainder(float64(got)-float64(yaw), 2*math.Pi); math.Abs(turn) > 2e-7 || got < -math.Pi || got > math.Pi {
			t.Fatalf("yaw %v is wrapped to %v", yaw, got)
		}
	}
}

func TestAnyBitsAreCleanedIntoRangeOnceAndForAll(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	within := func(v, limit float32) bool { return v >= -limit && v <= limit }
	for range 50_000 {
		in := anyInput(r)
		c := in.Clean()
		inRange := within(c.MoveX, 1) && within(c.MoveY, 1) && within(c.MoveZ, 1) &&
			within(c.Yaw, math.Pi) && within(c.Pitch, math.Pi/2) && c.Buttons < 1<<24
		if !inRange || c.Clean() != c {
			t.Fatalf("%+v is cleaned to %+v, and then to %+v", in, c, c.Clean())
		}
	}
}
