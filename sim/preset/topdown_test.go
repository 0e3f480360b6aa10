package preset_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/sametick/sametick/sim/preset"
)

const tick = 1.0 / 30

func near(got float32, want float64) bool { return math.Abs(float64(got)-want) < 1e-4 }

func TestASecondOfStickCoversTheSpeedTimesTheCap(t *testing.T) {
	diagonal := 6 / math.Sqrt2
	for name, c := range map[string]struct {
		moveX, moveY, cap float32
		x, y              float64
	}{
		"full stick":                  {1, 0, 1, 6, 0},
		"half stick":                  {0, -0.5, 1, 0, -3},
		"a diagonal is scaled back":   {-1, 1, 1, -diagonal, diagonal},
		"a short diagonal is not":     {0.5, 0.5, 1, 3, 3},
		"a stick past 1 is no faster": {50, 0, 1, 6, 0},
		"a low cap":                   {1, 0, 0.1, 0.6, 0},
		"a cap past 4 is 4":           {0.5, 0, 9, 12, 0},
		"a cap of 0 roots":            {1, 1, 0, 0, 0},
		"a negative cap roots":        {1, 1, -1, 0, 0},
	} {
		p, body := topdown(t, nil), preset.Body{Cap: c.cap}
		for range 30 {
			p.Step(&body, preset.Input{MoveX: c.moveX, MoveY: c.moveY}, tick)
		}
		if !near(body.X, c.x) || !near(body.Y, c.y) || !near(body.VX, c.x) || !near(body.VY, c.y) {
			t.Errorf("%s: got %+v, want a position and velocity of (%v, %v)", name, body, c.x, c.y)
		}
	}
}

func TestTheEdgeStopsOneAxisAndTheOtherSlidesOn(t *testing.T) {
	body := preset.Body{X: -19.9, Cap: 1}
	topdown(t, nil).Step(&body, preset.Input{MoveX: -0.6, MoveY: 0.8}, 0.1)
	if body.X != -20 || body.VX != 0 || !near(body.Y, 0.48) || !near(body.VY, 4.8) {
		t.Errorf("got %+v", body)
	}
}

func TestABodyPlacedOutsideIsBroughtIn(t *testing.T) {
	body := preset.Body{X: 99, Y: -99, Cap: 1}
	topdown(t, preset.Params{"arena": 5}).Step(&body, preset.Input{}, tick)
	if body.X != 5 || body.Y != -5 {
		t.Errorf("got %+v", body)
	}
}

func TestAStepLastsATenthOfASecondAtMostAndNeverRunsBackward(t *testing.T) {
	for _, c := range []struct{ dt, x float64 }{{5, 0.6}, {math.Inf(1), 0.6}, {0, 0}, {-1, 0}, {math.NaN(), 0}} {
		body := preset.Body{Cap: 1}
		topdown(t, nil).Step(&body, preset.Input{MoveX: 1}, c.dt)
		if !near(body.X, c.x) {
			t.Errorf("a dt of %v moves to %v, want %v", c.dt, body.X, c.x)
		}
	}
}

func TestReleasingTheStickStopsAndAimsAndTouchesNothingElse(t *testing.T) {
	body := preset.Body{X: 1, Y: 2, Z: 3, VX: 4, VY: 5, VZ: 6, Pitch: 0.5, Duck: 1, Cap: 1, Spin: 7, Fuel: 1, MState: 8}
	want := body
	want.VX, want.VY, want.Yaw = 0, 0, 2
	topdown(t, nil).Step(&body, preset.Input{MoveZ: 1, Yaw: 2, Pitch: 1, Buttons: 255}, tick)
	if body != want {
		t.Errorf("got %+v, want %+v", body, want)
	}
}

func TestNoInputOutrunsTheSpeedOrLeavesTheArena(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	p, body := topdown(t, preset.Params{"arena": 2}), preset.Body{Cap: 1}
	for range 50_000 {
		before, input := body, anyInput(r)
		p.Step(&body, input, tick)
		moved := math.Hypot(float64(body.X-before.X), float64(body.Y-before.Y))
		if sound := moved <= 6*tick+1e-6 && max(body.X, -body.X, body.Y, -body.Y) <= 2; !sound {
			t.Fatalf("%+v moves %+v to %+v", input, before, body)
		}
	}
}

func TestAStepAllocatesNothing(t *testing.T) {
	p, body := topdown(t, nil), preset.Body{Cap: 1}
	if n := testing.AllocsPerRun(100, func() { p.Step(&body, preset.Input{MoveX: 1, MoveY: 1, Yaw: 9}, tick) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}
