package script_test

import (
	"testing"
	"testing/fstest"

	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/script"
)

// These are the ways in which games for an authority server are commonly written: by ids, and with no types.

func presses(player string, input room.Input) *room.Frame {
	return &room.Frame{Turns: []room.Turn{{Player: player, Inputs: []room.Input{input}}}}
}

func TestAModuleSharesItsStepAndItsWorldWithThePage(t *testing.T) {
	program, err := script.Load(fstest.MapFS{
		"src/sim/step.ts": {Data: []byte(`import type { InputData } from "sametick/module";
			export function glide(body: { x: number; yaw: number }, input: InputData, dt: number): void {
				body.x = Math.fround(body.x + input.moveX * 40 * dt);
				body.yaw = Math.fround(input.yaw);
			}`)},
		"src/sim/level.js": {Data: []byte(`export const LEVEL = { boxes: [[-99, -99, -8, 99, 99, 0]], ramps: [[20, -4, 0, 28, 4, 2, 0, 0, 2]] };`)},
		"server/room.ts": {Data: []byte(`import { defineRoom } from "sametick/module";
			import { glide } from "../src/sim/step";
			import { LEVEL } from "../src/sim/level";
			export default defineRoom({
				contract: 1, config: { tickHz: 20 }, world: LEVEL,
				onJoin(ctx, player) { ctx.entities.spawn({ id: "body", owner: player.id }) },
				onInput(ctx, playerId, input) {
					glide(ctx.entities.ownedBy(playerId), input, ctx.dt);
					const { x, yaw } = ctx.entities.get("body");
					ctx.log(x, yaw, ctx.world.raycast({ x: 24, y: 0, z: 5 }, { x: 0, y: 0, z: -1 }, 9).dist.toFixed(3));
				},
			});`)},
	}, "server/room.ts", patient)
	if err != nil {
		t.Fatal(err)
	}
	r := open(t, program)
	logs(t, r, joins("a"))
	logs(t, r, presses("a", room.Input{Seq: 1, MoveX: 0.5, Yaw: 0.25}), "1 0.25 4.000")
}

func TestAPresetReadsWhatAModuleWritesToABody(t *testing.T) {
	for preset, want := range map[string]string{
		`{ name: "firstperson", params: {} }`:                     "800 true",
		`{ name: "vehicle", params: { radius: 40, height: 30 } }`: "650 true",
	} {
		r := play(t, `config: { tickHz: 60, maxPlayers: 4, preset: `+preset+`, lagComp: { buttons: 8 } },
		world: { boxes: [[-999, -999, -64, 999, 999, 0]] },
		onJoin(ctx, player) {
			ctx.entities.spawn({ id: "body", owner: player.id });
			ctx.entities.update("body", { x: 5, z: 100, vx: 0, vy: 0, vz: 0, duck: 0, mstate: 0, cap: 0.5, epoch: 2 });
			const { params } = ctx.config.preset;
			ctx.log(params.gravity, params.world === ctx.world.hash);
		},
		onInput(ctx, playerId) {
			const body = ctx.entities.ownedBy(playerId);
			ctx.log(body.x, body.z < 100, body.vz < 0, body.cap, body.epoch);
		}`)
		logs(t, r, joins("a"), want)
		logs(t, r, presses("a", room.Input{Seq: 1}), "5 true true 0.5 2")
	}
}

func TestShotsAreKeptInStateByTheirIDs(t *testing.T) {
	r := play(t, `config: { tickHz: 10 },
	init(ctx) { ctx.state.flying = []; ctx.entities.spawn({ id: "post", kind: "target", x: 3, hp: 9 }) },
	onJoin(ctx, player) { ctx.entities.spawn({ id: "body", kind: "target", owner: player.id }) },
	onInput(ctx, playerId, input) {
		const id = ctx.projectiles.launch({ kind: "dart", x: 0, y: 0, z: 0, vx: 20 * input.moveX, vy: 0, vz: 0, g: 0, hp: 4, data: "red" });
		ctx.state.flying.push({ id, by: playerId });
		ctx.log(id, ctx.entities.get(id).src, ctx.rewind.hitscan({ x: 0, y: 0, z: 0 }, { x: 1, y: 0, z: 0 }, { kinds: ["target"], radius: 1 }));
	},
	step(ctx) {
		ctx.state.flying = ctx.state.flying.filter(({ id, by }) => {
			const hit = ctx.projectiles.sweep(id, { kinds: ["target"], radius: 0.5 }).find((h) => ctx.entities.get(h.id).owner !== by);
			if (!hit && Math.abs(ctx.projectiles.at(id).x) < 3) return true;
			if (hit) ctx.entities.update(hit.id, { hp: ctx.entities.get(hit.id).hp - ctx.entities.get(id).hp });
			ctx.entities.remove(id);
			ctx.log(hit, ctx.projectiles.at(id), ctx.entities.get("post").hp);
			return false;
		});
	}`)
	logs(t, r, joins("a"))
	logs(t, r, presses("a", room.Input{Seq: 1, MoveX: 1}), `a.1.0 a [{ id: "post", dist: 2 }]`)
	logs(t, r, presses("a", room.Input{Seq: 2, MoveX: -1}), `a.2.0 a [{ id: "post", dist: 2 }]`)
	logs(t, r, &room.Frame{}, `{ id: "post", dist: 0.5 } undefined 5`)
	logs(t, r, &room.Frame{}, `undefined undefined 5`)
}

func TestABallIsOneProjectileLaunchedAgain(t *testing.T) {
	r := play(t, `config: { tickHz: 10 }, step(ctx) {
		const now = ctx.projectiles.at("ball");
		if (!now) ctx.projectiles.launch({ id: "ball", kind: "ball", x: 0, y: 0, z: 0, vx: 0, vy: 0, vz: -10, g: 100, flags: 3 });
		else ctx.projectiles.launch({ id: "ball", kind: "ball", ...now, vz: -now.vz / 2 });
		const ball = ctx.entities.update("ball", { t0: 99, g: 1, src: "someone", hp: 6 });
		ctx.log(ball.t0, ball.g, ball.src === "", ball.flags, ball.hp, ball.z, ctx.projectiles.at("ball", ctx.tick + 5).vz);
	}`)
	logs(t, r, &room.Frame{}, "1 100 true 3 6 0 -60")
	logs(t, r, &room.Frame{}, "2 0 true 0 6 -1.5 10")
}

func TestARefusedLaunchCanBeToldByItsClass(t *testing.T) {
	r := open(t, mustLoad(t, module(`init(ctx) { ctx.state.early = attempt(ctx, { id: "early" }) },
	onInput(ctx) {
		let count = 0, refusal = attempt(ctx, { id: "mine" });
		ctx.log(ctx.state.early !== undefined, refusal);
		while (!(refusal = attempt(ctx, {}))) count++;
		ctx.log(count, refusal, ctx.entities.all().length);
	}`)+`
	function attempt(ctx, more) {
		try { ctx.projectiles.launch({ kind: "pellet", x: 0, y: 0, z: 0, vx: 1, vy: 0, vz: 0, ...more }) }
		catch (error) { return error instanceof RangeError ? "range" : error instanceof TypeError && "type" }
	}`, patient))
	logs(t, r, joins("a"))
	logs(t, r, presses("a", room.Input{Seq: 1}), "true type", "224 range 224")
}

func TestHooksReadTheRoundsConfig(t *testing.T) {
	r := play(t, `config: { precision: 0, fields: { mana: { type: "i32" } }, inputs: ["lean"], lagComp: { buttons: 2 } },
	setup: () => ({ config: { maxPlayers: 2, reconnectSeconds: 0 } }),
	step(ctx) {
		ctx.config.inputs.pop();
		const c = ctx.config;
		ctx.log(c.tickHz, c.maxPlayers, c.precision, c.reconnectSeconds, c.inputs, c.fields.mana.type, c.lagComp, c.preset, c.viewRadius);
	}`)
	logs(t, r, &room.Frame{}, `30 2 0 0 ["lean"] i32 { buttons: 2, maxMs: 600 } undefined undefined`)
}
