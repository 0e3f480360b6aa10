//go:build !race

package validate

import (
	"testing"

	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/sim/kcc"
)

const movers = `import { stepDeterministicKcc2D as run, stepDeterministicKcc3D as walk, stepDeterministicTopDownMover as glide } from "sametick/movers"; ` +
	`const body = { x: 0, y: 0, z: 0, vx: 0, vy: 0, vz: 0, grounded: true, coyoteFrames: 0, jumpBufferFrames: 0 }, ` +
	`world = (size) => ({ minX: 0, maxX: size, minY: 0, maxY: size, minZ: 0, maxZ: size });`

// moving makes a call on line 5, for each input.
func moving(t *testing.T, call string) *checker {
	return steady(module(t, movers, "onInput(ctx, id, input) { "+call+" }"))
}

func TestAStickScaledByFixedScaleIsWarnedOf(t *testing.T) {
	for call, words := range map[string]string{
		"run(body, { moveX: ctx.math.fromNumber(input.moveX) }, world(3000), 0)":               "1000, which looks like a stick scaled by fixedScale (1000)",
		"run(body, { moveX: Math.round(input.moveX * 1000) * 3 }, world(1e9), 0)":              "3000, which",
		"glide(body, { dx: 0, dy: Math.sign(input.moveY) * ctx.math.fixedScale }, world(256))": "a mover's dy is ",
		"walk(body, { moveX: 0, moveZ: input.moveY * 1000 }, world(Infinity), { frame: 0 })":   "a mover's moveZ is ",
	} {
		expect(t, moving(t, call), Problem{Severity: Warning, Code: "scaled-stick", File: "room.ts", Line: 5, Message: words})
	}
	world := &kcc.World{MaxX: 3000, MaxY: 300, MaxZ: 3000}
	for _, move := range []func(int){
		func(n int) { kcc.Step2D(kcc.Body2D{}, kcc.Input2D{MoveX: n}, world, 0, nil) },
		func(n int) { kcc.Step3D(kcc.Body3D{}, kcc.Input3D{MoveZ: float64(n)}, world, kcc.Options3D{}) },
		func(n int) { kcc.StepTopDown(kcc.TopDownBody{}, kcc.TopDownInput{DX: n}, kcc.Bounds{MaxX: 256}, nil) },
	} {
		expect(t, steady(with(plants{input: func(_ *room.Player, in room.Input) { move(int(in.MoveX * 1000)) }})),
			Problem{Severity: Warning, Code: "scaled-stick", File: "sticks_test.go", Line: -1, Message: "fixedScale (1000)"})
	}
}

func TestRightMovesAreNotWarnedOf(t *testing.T) {
	for name, call := range map[string]string{
		"a small speed":           "run(body, { moveX: Math.sign(input.moveX) * 10 }, world(300), 0)",
		"a speed of its own":      "run(body, { moveX: Math.round(input.moveX * 150) }, world(3000), 0)",
		"a world in small units":  "run(body, { moveX: ctx.math.fromNumber(input.moveX) }, world(256000), 0, { gravity: 100, jump: { impulse: 2000 } })",
		"a teleport now and then": "run(body, { moveX: input.count % 30 ? 1 : 1000 }, world(3000), 0)",
	} {
		t.Run(name, func(t *testing.T) { expect(t, moving(t, call)) })
	}
	world := &kcc.World{MaxX: 256_000, MaxY: 256_000}
	expect(t, steady(with(plants{input: func(_ *room.Player, in room.Input) {
		kcc.Step2D(kcc.Body2D{}, kcc.Input2D{MoveX: int(in.MoveX * 1000)}, world, 0, &kcc.Tuning[int]{JumpImpulse: new(2000)})
	}})))
}
