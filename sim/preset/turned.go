package preset

import (
	"fmt"
	"maps"
	"math"

	"github.com/sametick/sametick/sim/collide"
)

// turnStick is a parameter of the presets whose stick is a direction. No step knows of it.
const turnStick = "turnStick"

// Turned returns the input with its stick turned by its yaw, so that MoveX, which
// meant forward, and MoveY, which meant left, are in the world's axes.
func (in Input) Turned() Input {
	in = in.Clean()
	x, y, sin, cos := float64(in.MoveX), float64(in.MoveY), PSin(float64(in.Yaw)), PCos(float64(in.Yaw))
	shrink := max(1, math.Sqrt(float64(x*x)+float64(y*y))) // or each axis would be held to ±1 on its own
	in.MoveX, in.MoveY = float32((float64(x*cos)-float64(y*sin))/shrink), float32((float64(x*sin)+float64(y*cos))/shrink)
	return in.Clean()
}

// turned is a preset whose stick is relative to the view.
type turned struct{ Preset }

func newTurned(name string, params Params) (Preset, error) {
	rest := maps.Clone(params)
	delete(rest, turnStick)
	plain, err := New(name, rest)
	switch on := params[turnStick]; {
	case err != nil || on == 0:
		return plain, err
	case on != 1:
		return nil, fmt.Errorf("preset %s: parameter %q is %v; it must be a whole number from 0 to 1", name, turnStick, on)
	}
	return turned{plain}, nil
}

func (t turned) Step(body *Body, input Input, dt float64) { t.Preset.Step(body, input.Turned(), dt) }

func (t turned) In(world *collide.World) Preset { return turned{t.Preset.In(world)} }

func (t turned) Params() Params {
	params := t.Preset.Params()
	params[turnStick] = 1
	return params
}
