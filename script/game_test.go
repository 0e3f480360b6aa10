package script_test

import (
	"bytes"
	"errors"
	"fmt"
	"testing"
	"testing/fstest"

	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/script"
	"github.com/sametick/sametick/sim/detmath"
)

func TestMathTheClockAndRandomNumbersAreTheRooms(t *testing.T) {
	source := "import { detmath } from 'sametick/sim';" + module(`config: { tickHz: 20 }, step(ctx) {
		console.log(Math.sin(1e22), Math.pow(1.1, 0.7), Math.hypot(1, 2, 3), detmath.sin(1e22), Date.now(), performance.now(), ctx.dt, ctx.room);
		ctx.shared.r = Math.random();
	}`)
	r, twin := open(t, mustLoad(t, source, patient)), play(t, `step(ctx) { ctx.shared.r = ctx.random() }`)
	logs(t, r, &room.Frame{}, fmt.Sprint(detmath.Sin(1e22), detmath.Pow(1.1, 0.7), detmath.Hypot(1, 2, 3), detmath.Sin(1e22))+` 50 50 0.05 { id: "r1", code: "CODE" }`)
	if logs(t, twin, &room.Frame{}); !bytes.Equal(r.Shared(), twin.Shared()) {
		t.Errorf("Math.random gave %s, and ctx.random %s", asJSON(r.Shared()), asJSON(twin.Shared()))
	}
}

func TestSortIsOneMergeSortAndTheRestOfTheLanguageIsLeftAlone(t *testing.T) {
	logs(t, play(t, `step(ctx) {
		const seen: string[] = [], up = (a: number, b: number) => a - b;
		const sorted = (ctx.state.none ?? [4, 3, , undefined, 2, 1]).slice().sort((a, b) => (seen.push(a + "" + b), a - b));
		ctx.log(sorted, 5 in sorted, seen.join());
		ctx.log(new Int8Array([3, 1, 2]).toSorted(up), Array.prototype.sort.call([2, 1], up), [10, 9].sort(), { sort: () => "own" }.sort(), ctx.state.none?.sort(up));
		class Foul extends Error { static #n = 1; constructor() { super("late"); this.name = "Foul" + Foul.#n } }
		const counts: any = {}; counts.constructor = 1; counts.toString = 2;
		function* upTo(n: number) { for (let i = 0; i < n; i++) yield up(i, 0) }
		ctx.log(new Foul(), counts, [...upTo(2)], ((a: number) => (b: number) => ({ n: up(a, b) }))(3)(1));
	}`), &room.Frame{},
		"[1, 2, 3, 4, undefined, undefined] false 43,21,31,32",
		"[1, 2, 3] [1, 2] [10, 9] own undefined",
		"Foul1: late { constructor: 1, toString: 2 } [0, 1] { n: 2 }")
}

func TestEntitiesAreLiveAndHaveTheGamesFields(t *testing.T) {
	r := play(t, `config: { fields: { stamina: {}, ammo: { type: "i32" } }, inputs: ["lean"] },
	onJoin(ctx, p) { ctx.entities.spawn({ id: "far", x: 9, cap: 0 }); ctx.entities.spawn({ id: p.id, kind: "k", owner: p.id, ammo: 3, visibleTo: [p.id] }) },
	onInput(ctx, id, input) {
		const me = ctx.entities.ownedBy(id), kept = { ...input };
		me.stamina = input.lean; me.x += 0.1; me.flags |= 1 << 31;
		try { ctx.entities.update(id, { hp: 5, y: Infinity }) } catch (e) { ctx.log(e instanceof RangeError, me.hp) }
		ctx.entities.update(id, { ammo: me.ammo - 1, t0: 4 });
		ctx.log(me === ctx.entities.bodyOf(id), me.x, me.flags, me.visibleTo, JSON.parse(JSON.stringify(me)).ammo, ctx.entities.get("far").cap, kept.count);
		ctx.log(ctx.entities.near({ x: 8, y: 0, z: 0 }, 20).map((e) => e.id), ctx.entities.all("k").length, ctx.entities.get("none"));
	}`)
	frame := joins("a")
	frame.Turns = []room.Turn{{Player: "a", Inputs: []room.Input{{Seq: 1, Axes: [8]float32{0.5}}}}}
	logs(t, r, frame, "true 0", `true 0.10000000149011612 2147483648 ["a"] 2 0 1`, `["far", "a"] 1 undefined`)
	if me := r.Entities()[0]; me.Float("stamina") != 0.5 || me.Int("ammo") != 2 || me.VisibleTo != room.Only("a") {
		t.Errorf("the entity is %+v", me)
	}
}

func TestWhatAScriptKeepsOrChangesIsNotFilledAgain(t *testing.T) {
	r := play(t, `init(ctx) { ctx.state.kept = [] }, onInput(ctx, id, input) {
		if (input.extra || !Object.isExtensible(input)) throw new Error("used");
		if (input.seq % 3 === 0) ctx.state.kept.push(input); else if (input.seq % 3 === 1) input.extra = 1; else Object.preventExtensions(input);
	}, step(ctx) { ctx.log(ctx.state.kept.map((input) => input.seq)) }`)
	frame := joins("a")
	frame.Turns = []room.Turn{{Player: "a"}}
	for seq := 1; seq <= 12; seq++ {
		frame.Turns[0].Inputs = append(frame.Turns[0].Inputs, room.Input{Seq: seq})
	}
	logs(t, r, frame, "[3, 6, 9, 12]")
}

func TestProjectilesAndTheWorldAnswerAsInPresets(t *testing.T) {
	r := play(t, `config: { tickHz: 10 }, world: { boxes: [[5, -1, -1, 6, 1, 1]] },
	init(ctx) { for (const x of [3, 8]) ctx.entities.spawn({ id: "t" + x, kind: "target", x }) },
	onCommand(ctx, id, name, data) {
		const shot = { kind: "bolt", x: 0, y: 0, z: 0, vx: data.speed, vy: 0, vz: 0 };
		try { ctx.projectiles.launch({ ...shot, id: "mine" }) } catch (e) { ctx.log(e.name) }
		ctx.state.shot = ctx.projectiles.launch({ ...shot, g: 2, hp: 7 });
		try { for (;;) ctx.entities.remove(ctx.projectiles.launch(shot)) } catch (e) { ctx.log(e.name) }
	},
	step(ctx) {
		if (ctx.tick === 1) return;
		const { shot } = ctx.state, zero = { x: 0, y: 0, z: 0 }, east = { x: 1, y: 0, z: 0 };
		ctx.log(shot, ctx.entities.get(shot).hp, ctx.projectiles.at(shot, 11), ctx.projectiles.at("t3"), ctx.projectiles.sweep(shot, { kinds: ["target"], radius: 1 }).map((h) => h.id));
		ctx.log(ctx.rewind.hitscan(zero, east, { range: 20, radius: 1 }), ctx.world.raycast(zero, east, 9), ctx.world.raycast(zero, east, 4));
		ctx.log(ctx.world.sweepSphere(zero, 1, east, 9).dist, ctx.world.sweepHull({ radius: 2, height: 1 }, zero, east, 9).dist, ctx.world.sphereContacts({ ...zero, x: 4.5 }, 1)[0].depth);
	}`)
	frame := joins("a")
	frame.Turns = []room.Turn{{Player: "a", Commands: []room.Command{{Name: "fire", Data: data(`{"speed": 30}`)}}}}
	logs(t, r, frame, "TypeError", "RangeError")
	logs(t, r, &room.Frame{},
		`a.c1.0 7 { x: 30, y: 0, z: -1, vx: 30, vy: 0, vz: -2 } undefined ["t3"]`,
		`[{ id: "t3", dist: 2 }] { dist: 5, point: { x: 5, y: 0, z: 0 }, normal: { x: -1, y: 0, z: 0 }, solid: 0 } undefined`,
		"4 3 0.5")
}

func TestAMatchRunsFromItsOptionsToItsReport(t *testing.T) {
	program := mustLoad(t, module(`config: { maxPlayers: 4, precision: 0 },
	setup(options) {
		if (options.mode === "none") throw new Error("there is no such mode");
		if (options.mode) return { config: { maxPlayers: 2 }, world: { boxes: [[0, 0, 0, 1, 1, 1]] } };
	},
	init(ctx) { ctx.log("init", ctx.options, ctx.state, ctx.frame); ctx.state.old = true; ctx.setMetadata({ open: true }) },
	onAdmit(ctx, p) { ctx.state.asked = p.private.asked = true; if (p.id === "c") return "not you" },
	onJoin(ctx, p) { p.team = p.seat; p.private.gold = p.seat; ctx.shared.names = ctx.players.map((q) => q.name) },
	onMessage(ctx, name, data) {
		if (name === "again") return ctx.restart(data);
		ctx.log(ctx.state); ctx.emit("team", new Set([1]), { team: 2 }); ctx.emit("one", { gone: undefined }, "a"); ctx.kick("b"); ctx.lock(true);
	},
	onLeave(ctx, p, reason) { ctx.log(p.id, reason, p.private) },
	onClose(ctx) { ctx.report("result", { left: ctx.players.length }) }`), patient)
	if _, err := room.New(program.New(), room.Header{Options: data(`{"mode": "none"}`)}); !errors.Is(err, room.ErrOptions) {
		t.Errorf("bad options gave %v", err)
	}
	r := open(t, program)
	out := logs(t, r, joins("a", "b", "c"), "init {} {} 0")
	says(t, fmt.Sprint(out.Leaves, asJSON(r.Shared()), asJSON(r.Private(out.Players[1])), r.Config().Precision), `[{c refused not you}]{"names":["Zoë","Zoë"]}{"gold":2}-1`)
	out = logs(t, r, &room.Frame{Messages: []room.Message{{Name: "tell"}}}, "{ old: true }", "b revoked { gold: 2 }")
	says(t, fmt.Sprint(out.Events[0].To, asJSON(out.Events[0].Data), out.Events[1].To, asJSON(out.Events[1].Data), r.Listing().Locked), "[b][1][a]{}true")
	logs(t, r, &room.Frame{Messages: []room.Message{{Name: "again", Data: data(`{"mode": "duel"}`)}}}, `init { mode: "duel" } {} 0`)
	if c := r.Config(); c.MaxPlayers != 2 || c.Precision != room.Exact || c.World == nil {
		t.Errorf("the second round's config is %+v", c)
	}
	out = logs(t, r, &room.Frame{Close: true}, "a closing { gold: 1 }")
	says(t, asJSON(out.Reports[0].Data), `{"left":1}`)
}

func TestARestoreIntoAFreshRuntimeKeepsAllThatAScriptCanSee(t *testing.T) {
	program := mustLoad(t, "let ball;"+module(`init(ctx) { ball = ctx.entities.spawn({ id: "ball" }) },
	onJoin(ctx, p) {
		const map = new Map([[{ k: 1 }, 1], ["gone", 2], ["z", new Set(["é", "\ud800"])]]); map.delete("gone");
		ctx.state = { b: -0, a: NaN, 7: [1, , undefined, ,], map, floats: new Float32Array([0.5]), bytes: new Uint8Array([1]), fake: { $Set: 1 }, bare: Object.create(null), u: undefined };
		p.private.hand = [1]; ball.x = 4;
	},
	step(ctx) {
		const s = ctx.state;
		if (ctx.tick === 3) s.floats[0] = 2; else if (ctx.tick === 4) s.map.set("e", ball);
		if (ctx.tick !== 2) return;
		ctx.log(Object.keys(s).join(), s.b, s.a, Object.keys(s[7]), s[7].length, [...s.map.keys()], s.map.get("z").has("\ud800"));
		ctx.log(s.floats.constructor.name, s.bytes.constructor.name, s.bytes, s.fake, Object.getPrototypeOf(s.bare), ctx.players[0].private, ball.x);
	}`), patient)
	first, second := open(t, program), open(t, program)
	logs(t, first, joins("a"))
	saved, err := first.Snapshot()
	if err = errors.Join(err, second.Restore(saved)); err != nil {
		t.Fatal(err)
	}
	if again, _ := second.Snapshot(); !bytes.Equal(again, saved) {
		t.Error("the restored room has another snapshot")
	}
	for _, r := range []*room.Room{first, second} {
		logs(t, r, &room.Frame{}, `7,b,a,map,floats,bytes,fake,bare,u -0 NaN ["0", "2"] 4 [{ k: 1 }, "z"] true`, "Float32Array Uint8Array [1] { $Set: 1 } null { hand: [1] } 4")
	}
	logs(t, second, &room.Frame{})
	later, _ := second.Snapshot()
	differences, _ := room.Diff(saved, later)
	says(t, differences, "{state.state.floats.$Float32Array[0] 0.5 2}")
	logs(t, second, &room.Frame{})
	_, err = second.Hash()
	says(t, err, "state.map[e] is an entity")
}

func TestAStepOfTheGamesOwnMovesTheLiveBody(t *testing.T) {
	program, err := script.Load(fstest.MapFS{
		"src/sim/step.ts": {Data: []byte(`import type { InputData } from "sametick/module";
			export function step(body: { x: number }, input: InputData, dt: number): void { body.x = Math.fround(body.x + input.moveX * 8 * dt) }`)},
		"server/room.js": {Data: []byte(`import { createWorld } from "sametick/sim"; import { step } from "../src/sim/step";
			export default { contract: 1, config: { tickHz: 16 }, world: createWorld({ boxes: [[0, 0, -1, 1, 1, 0]] }),
				onJoin(ctx, p) { ctx.entities.spawn({ id: p.id, owner: p.id }); ctx.log(ctx.world.hash === this.world.hash) },
				onInput(ctx, playerId, input) { const me = ctx.entities.ownedBy(playerId); if (me) step(me, input, ctx.dt); ctx.log(me.x) } };`)},
	}, "server/room.js", patient)
	if err != nil {
		t.Fatal(err)
	}
	frame := joins("a")
	frame.Turns = []room.Turn{{Player: "a", Inputs: []room.Input{{Seq: 1, MoveX: 1}}}}
	logs(t, open(t, program), frame, "true", "0.5")
}

// The expected values are V8's.
func TestAStringGivesItsCharactersWhereverAnObjectIsCopied(t *testing.T) {
	r := play(t, `step(ctx) {
		const ab = "ab", été = { 名: "c" }, none = ctx.tick < 0, { 0: first, ...rest } = ab;
		let others;
		({ length: ctx.state.n, ...others } = ab);
		ctx.log(JSON.stringify([
			{ ...ab }, { 0: 1, ...ab, 1: 2 }, { ...(none || ab).slice(1) }, { ...(none ? 1 : (ctx.state.n++, ab)) }, { ...{ ...ab + "c" } },
			{ .../* so... */ ab }, { ...[2, 1].sort((a, b) => a - b).join("") }, { ...ab.split("").map((c) => ({ ...c }))[1] }, { ...`+"`${ab}`"+` },
			{ ...null, ...undefined, ...5, ...none, ...Symbol(), ...1n, ..."", ...() => 1, ...new Map, ...-ctx.tick, ...ctx.state.n++, ...ctx.no?.pe },
			{ ...été.名 }, { ...été }.名, { ...({ é: ["b", "a"] }).é.sort() }, rest, others, Object.assign({}, ab), Object.entries(ab),
		]).replaceAll('"', ""));
	}`)
	logs(t, r, &room.Frame{}, "[{0:a,1:b},{0:a,1:2},{0:b},{0:a,1:b},{0:a,1:b,2:c},{0:a,1:b},{0:1,1:2},{0:b},{0:a,1:b},{},"+
		"{0:c},c,{0:a,1:b},{1:b},{0:a,1:b},{0:a,1:b},[[0,a],[1,b]]]")
}
