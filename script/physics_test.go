//go:build !race

package script_test

import (
	"bytes"
	"fmt"
	"testing"
	"time"

	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/script"
	"github.com/sametick/sametick/sim/physics"
)

// physical is a module whose members can use World, ball, and hills, which is a heightfield of 1 MB.
func physical(t *testing.T, members string, options script.Options) *room.Room {
	t.Helper()
	return open(t, mustLoad(t, `import { PhysicsWorld3D as World } from "sametick/movers";
		const ball = { type: "sphere", radius: 0.5 };
		const hills = () => ({ type: "static", shape: { type: "heightfield", columns: 500, rows: 500, cellSize: 1, heights: new Float32Array(250000) } });`+
		module(members), options))
}

func TestAWorldInStateIsGosToTheByteAndIsRestored(t *testing.T) {
	const members = `init(ctx) {
		ctx.state.world = new World();
		ctx.state.world.addBody({ type: "static", shape: ball });
		ctx.state.world.addBody({ shape: ball, position: { x: 0.01, y: 1.1, z: 0 } });
	}, step(ctx) { ctx.state.world.step() }`
	want, _ := physics.New3D(physics.Options{})
	ball := physics.Shape{Radius: 0.5}
	_, _ = want.AddBody(physics.BodySpec{Type: physics.Static, Shape: ball})
	_, _ = want.AddBody(physics.BodySpec{Shape: ball, Motion: physics.Motion{Position: physics.Vec3{X: 0.01, Y: 1.1}}})
	straight, restored := physical(t, members, unhurried), physical(t, members, unhurried)
	for tick := range 40 {
		if logs(t, straight, idle()); tick == 20 { // the two touch by now
			restore(t, restored, straight)
		} else if tick > 20 {
			logs(t, restored, idle())
		}
		want.Step()
	}
	encoded, _ := want.MarshalBinary()
	if !bytes.Contains(snapshotOf(t, straight), encoded) {
		t.Error("the snapshot lacks the bytes of the same world in Go")
	}
	same(t, string(snapshotOf(t, restored)), string(snapshotOf(t, straight)))
}

func TestPhysicsIsChargedToTheBudget(t *testing.T) {
	for name, members := range map[string]string{
		"a pile in one place": `init(ctx) { ctx.state.w = new World(); for (let i = 0; i < 3000; i++) ctx.state.w.addBody({ shape: ball }) },
			step(ctx) { try { ctx.state.w.step() } catch {} for (let i = 0; i < 99; i++); }`,
		"many steps": `init(ctx) { ctx.state.w = new World({ noSleep: true }); for (let x = 0; x < 500; x++) ctx.state.w.addBody({ shape: ball, position: { x: 2 * x, y: 0, z: 0 } }) },
			step(ctx) { for (let i = 0; i < 1000; i++) ctx.state.w.step() }`,
		"a cast over every triangle": `init(ctx) { ctx.state.w = new World(); ctx.state.w.addBody(hills()) },
			step(ctx) { ctx.state.w.shapeCast({ shape: { type: "sphere", radius: 900 }, position: { x: 0, y: 901, z: 0 } }, { x: 0, y: -1, z: 0 }, 9) }`,
	} {
		t.Run(name, func(t *testing.T) {
			r, twin := physical(t, members, unhurried), physical(t, members, unhurried)
			says(t, r.Step(idle()).Faults, "used up its budget of 1000000 steps")
			restore(t, twin, r) // a world that was cut short is still a world
		})
	}
}

func TestWorldsCountAsMemoryUntilTheyAreDropped(t *testing.T) {
	for keep, want := range map[string]string{
		"": "[]", "const ring = { w }; ring.ring = ring": "[]", "ctx.state.kept.push(w)": "ran out of memory",
	} {
		r := physical(t, `init(ctx) { ctx.state = { model: new World(), kept: [] }; ctx.state.model.addBody(hills()) },
			step(ctx) { for (let i = 0; i < 300; i++) { const w = new World(); w.copyFrom(ctx.state.model); `+keep+` } }`, unhurried)
		says(t, r.Step(idle()).Faults, want)
	}
}

func TestARestoreFreesTheWorldsThatItReplaces(t *testing.T) {
	r := physical(t, `init(ctx) { ctx.state.w = new World(); ctx.state.w.addBody(hills()) }, step(ctx) { ctx.log(ctx.state.w.bodies()) }`, script.Options{Watchdog: time.Hour})
	for range 80 {
		restore(t, r, r)
	}
	logs(t, r, idle(), "[1]")
}

func TestWhatOnlyLooksLikeAWorldIsRefused(t *testing.T) {
	for _, value := range []string{"Object.create(World.prototype)", "new (class Mine extends World {})()", "Object.assign(new World(), { kept: 1 })"} {
		r := physical(t, `step(ctx) { ctx.state.w = `+value+` }`, unhurried)
		r.Step(idle())
		_, err := r.Snapshot()
		says(t, fmt.Sprint(err), "state.w is an instance of", "not plain data")
	}
	r := physical(t, `step(ctx) { Object.assign(new World(), { kept: ctx }).step() }`, unhurried)
	says(t, r.Step(idle()).Faults, "physics: step was called on what is not a world")
}
