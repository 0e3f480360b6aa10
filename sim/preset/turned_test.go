package preset_test

import (
	"math"
	"testing"

	"github.com/sametick/sametick/sim/preset"
)

func TestATurnedStickMovesRelativeToTheView(t *testing.T) {
	turned, err := preset.New("topdown", preset.Params{"speed": 10, "turnStick": 1})
	if err != nil {
		t.Fatal(err)
	}
	turned = turned.In(nil)
	for _, c := range []struct{ forward, left, yaw, x, y float32 }{
		{1, 0, 0, 1, 0}, {0, 1, 0, 0, 1}, {1, 0, math.Pi / 2, 0, 1}, {0, 1, math.Pi / 2, -1, 0}, {1, -1, math.Pi / 4, 1, 0}, {0.5, 0, math.Pi, -0.5, 0},
	} {
		body := preset.Body{Cap: 1}
		turned.Step(&body, preset.Input{MoveX: c.forward, MoveY: c.left, Yaw: c.yaw}, 0.1)
		if math.Hypot(float64(body.X-c.x), float64(body.Y-c.y)) > 1e-6 {
			t.Errorf("%+v: the body is at %v, %v", c, body.X, body.Y)
		}
	}
	if turned.Params()["turnStick"] != 1 {
		t.Error("a client would not hear that the stick turns")
	}
	if _, err := preset.New("vehicle", preset.Params{"turnStick": 1}); err == nil {
		t.Error("a vehicle took the parameter")
	}
}
