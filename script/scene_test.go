//go:build !race

package script_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/sametick/sametick/room"
)

func TestBehavioursRunInAttachOrderAndABatchAtItsFirstInstance(t *testing.T) {
	r := stage(t, `behaviors: {
		one: {
			init(ctx) { log("init", ctx.entity.id, ctx.props, ctx.state, ctx.time.frame, !!ctx.world.find("d")) },
			update(ctx, dt) {
				log(ctx.entity.id, dt * 60, ctx.world.find("b").position[0]);
				if (ctx.time.frame === 1 && ctx.entity.id === "a") ctx.world.spawn({ id: "0", behaviors: [{ use: "one" }, { use: "all", props: { speed: 9 } }] });
			},
		},
		all: {
			init(ctx) { ctx.state.speed = ctx.props.speed },
			updateAll(ctx, dt, batch) {
				log("batch", ctx.entity.id, ctx.props.speed, ctx.state === batch.states[0], batch.count, batch.entities.map((e) => e.id), batch.states);
				batch.entities[0].moveToward([9, 0, 0], 1);
			},
		},
	}, entities: [
		{ id: "a", behaviors: [{ use: "one", props: { n: 1 } }] }, { id: "b", behaviors: [{ use: "all", props: { speed: 2 } }] },
		{ id: "c", behaviors: [{ use: "one" }] }, { id: "d", behaviors: [{ use: "all", props: { speed: 3 } }] }]`)
	logs(t, r, idle(), "init a { n: 1 } {} 0 true", "init c {} {} 0 true",
		"a 1 0", "init 0 {} {} 1 true", `batch b 2 true 2 ["b", "d"] [{ speed: 2 }, { speed: 3 }]`, "c 1 1")
	logs(t, r, idle(), "a 1 1", `batch b 2 true 3 ["b", "d", "0"] [{ speed: 2 }, { speed: 3 }, { speed: 9 }]`, "c 1 2", "0 1 2")
}

func TestSpawningAndDespawning(t *testing.T) {
	r := stage(t, `behaviors: {
		bolt: {
			init(ctx) { log("init", ctx.entity.id, ctx.entity.kind, ctx.entity.tags, ctx.entity.position, ctx.entity.hp, ctx.props) },
			update(ctx) { log("update", ctx.entity.id) },
			onEvent(ctx, ev) { log(ctx.entity.id, "heard", ev.name) },
			dispose(ctx) { log("dispose", ctx.entity.id, ctx.entity.alive, ctx.entity.position) },
		},
		gun: { update(ctx) {
			const { world, time } = ctx;
			if (time.frame === 1) {
				world.spawn("bolt", { position: [1, 2, 3], props: { by: 2 } });
				world.spawn({ prefab: "bolt", tags: ["big"], hp: 9 });
				time.after(0.05, "late", {}, { to: "bolt#1" });
			} else if (time.frame === 2) {
				const bolt = world.find("bolt#1");
				world.despawn(bolt);
				world.despawn("bolt#1");
				log(bolt.alive, world.find("bolt#1"), world.query({ tag: "shot" }).map((e) => e.id), world.positions([bolt]));
				world.despawn("bolt#3");
			} else if (time.frame === 3) world.spawn("bolt", { id: "bolt#1" });
		} },
	}, prefabs: { bolt: { tags: ["shot"], hp: 1, behaviors: [{ use: "bolt", props: { by: 0, speed: 5 } }] } },
	entities: [{ id: "gun", behaviors: [{ use: "gun" }] }, { id: "bolt#2" }]`)
	logs(t, r, idle(), `init bolt#1 bolt ["shot"] [1, 2, 3] 1 { by: 2, speed: 5 }`, `init bolt#3 bolt ["shot", "big"] [0, 0, 0] 9 { by: 0, speed: 5 }`)
	if got := r.Entities(); len(got) != 4 || got[0].ID != "bolt#1" || got[0].Kind != "bolt" || got[0].Z != 3 {
		t.Errorf("the room's entities are %+v", got)
	}
	logs(t, r, idle(), "dispose bolt#1 false [1, 2, 3]", `false undefined ["bolt#3"] [1, 2, 3]`, "dispose bolt#3 false [0, 0, 0]")
	logs(t, r, idle(), `init bolt#1 bolt ["shot"] [0, 0, 0] 1 { by: 0, speed: 5 }`)
	logs(t, r, idle(), "update bolt#1") // and the timer was the first one's
	logs(t, r, &room.Frame{Close: true}, "update bolt#1", "dispose bolt#1 true [0, 0, 0]")
}

func TestEventsArriveAtTheTicksEndInSendOrder(t *testing.T) {
	r := stage(t, `behaviors: { b: {
		init(ctx) { ctx.events.on("one", (ev) => { log(ctx.entity.id, "listener", ev.data); ctx.events.off("one") }) },
		update(ctx) {
			log(ctx.entity.id, "update");
			if (ctx.entity.id !== "a") return;
			ctx.events.emitTo("b", "one", 1);
			ctx.events.emit("all");
			ctx.events.emitTo("nobody", "lost");
		},
		onEvent(ctx, ev) {
			log(ctx.entity.id, ev.name, ev.from, ev.to || "-");
			if (ev.name === "one") ctx.events.emitTo(ctx.world.find("a"), "reply");
		},
	} }, entities: ["a", "b"].map((id) => ({ id, behaviors: [{ use: "b" }] }))`)
	logs(t, r, idle(), "a update", "b update", "b one a b", "b listener 1", "a all a -", "b all a -", "a reply b a")
	logs(t, r, idle(), "a update", "b update", "b one a b", "a all a -", "b all a -", "a reply b a")
}

func TestEventsPastEightRoundsWaitForTheNextTick(t *testing.T) {
	r := stage(t, solo(`init(ctx) { ctx.events.emit("n", 1) }, onEvent(ctx, { data }) { log(data); if (data < 10) ctx.events.emit("n", data + 1) }`))
	logs(t, r, idle(), "1", "2", "3", "4", "5", "6", "7", "8",
		`events still sent events after 8 rounds, such as "n" from "e"; they wait for the next tick`)
	restore(t, r, r)
	logs(t, r, idle(), "9", "10")
}

func TestSimultaneousHitsAddUpAndTheLowerPlayerScores(t *testing.T) {
	r := stage(t, `behaviors: {
		blaster: { update(ctx) { if (ctx.time.frame === 1) ctx.events.emitTo("drone", "hit", { by: ctx.props.player, damage: 1 }) } },
		drone: {
			init(ctx) { ctx.state = { damage: 0, by: 0 } },
			update(ctx) { log(ctx.state) },
			onEvent({ state: s }, { data: d }) { s.damage += d.damage; s.by = s.by === 0 ? d.by : Math.min(s.by, d.by) },
		},
	}, entities: [...[3, 2, 4].map((player) => ({ id: "p" + player, behaviors: [{ use: "blaster", props: { player } }] })), { id: "drone", behaviors: [{ use: "drone" }] }]`)
	logs(t, r, idle(), "{ damage: 0, by: 0 }")
	logs(t, r, idle(), "{ damage: 3, by: 2 }")
}

func TestTimersCountTicks(t *testing.T) {
	r := stage(t, `behaviors: { b: {
		init(ctx) {
			if (ctx.entity.id === "b") return;
			const data = { power: 3 };
			ctx.time.after(2, "fuse-done", data);
			data.power = 0;
			ctx.time.after(0.5, "stun-over", {}, { to: ctx.world.find("b") });
			ctx.time.after(0.1, "first", {}, { to: "a" });
			ctx.time.after(0.1, "second", {}, { to: "a" });
			ctx.time.after(0, "soon", {}, { to: "a" });
			ctx.time.cancel(ctx.time.after(1, "never"));
		},
		onEvent(ctx, ev) { log(ctx.entity.id, ev.name, ev.data, ctx.time.frame, ctx.time.now === ctx.time.frame / 60, Date.now(), performance.now()) },
	} }, entities: ["a", "b"].map((id) => ({ id, behaviors: [{ use: "b" }] }))`)
	var heard []string
	for range 130 {
		heard = append(heard, r.Step(idle()).Logs...)
	}
	same(t, strings.Join(heard, "\n"), `a soon {} 1 true 16 16
a first {} 6 true 100 100
a second {} 6 true 100 100
b stun-over {} 30 true 500 500
a fuse-done { power: 3 } 120 true 2000 2000
b fuse-done { power: 3 } 120 true 2000 2000`)
}

func TestEachInstanceHasItsOwnRandomStream(t *testing.T) {
	program := func(others string) string {
		return scene(`behaviors: {
			b: { update(ctx) { log(Math.random()) } }, twin: { update() { log(Math.random()) } }, greedy: { update() { Math.random() } },
		}, entities: [` + others + `{ id: "e", behaviors: [{ use: "b" }, { use: "twin" }] }, { id: "f", behaviors: [{ use: "b" }] }]`)
	}
	draws := func(source string, seed uint64) (all []string) {
		r, err := room.New(mustLoad(t, source, unhurried).New(), room.Header{Seed: seed})
		if err != nil {
			t.Fatal(err)
		}
		defer r.Release()
		for range 200 {
			all = append(all, r.Step(idle()).Logs...)
		}
		return all
	}
	alone := draws(program(""), 1)
	same(t, fmt.Sprint(draws(program(`{ id: "g", behaviors: [{ use: "greedy" }] },`), 1)), fmt.Sprint(alone))
	seen, sum := map[float64]bool{}, 0.0
	for _, text := range append(alone, draws(program(""), 2)...) {
		var n float64
		if _, err := fmt.Sscan(text, &n); err != nil || n < 0 || n >= 1 || seen[n] {
			t.Fatalf("drew %s, which is out of range or was drawn before", text)
		}
		seen[n], sum = true, sum+n
	}
	if mean := sum / 1200; mean < 0.47 || mean > 0.53 {
		t.Errorf("the mean is %v", mean)
	}
}

func TestAThrowNamesItsBehaviourAndStopsNoOther(t *testing.T) {
	r := stage(t, `behaviors: {
		bad: { update(ctx) { ctx.state.missing.x = 1 } },
		worse: { update() { throw "a word" } },
		good: { update(ctx) { ctx.events.emit("still") }, onEvent(ctx, ev) { log(ev.name) } },
	}, entities: [{ id: "x", behaviors: [{ use: "bad" }, { use: "worse" }, { use: "good" }] }]`)
	out := r.Step(idle())
	same(t, fmt.Sprint(len(out.Faults)), "1")
	says(t, out.Faults, "room.ts:3:", `TypeError: behaviour "bad" of entity "x", in update: `)
	same(t, strings.Join(out.Logs, "\n"), `room.ts:4: another fault: behaviour "worse" of entity "x", in update: a word`+"\nstill")

	says(t, stage(t, solo("\nupdate() { throw 7 }")).Step(idle()).Faults, `behaviour "b" of entity "e", in update, at room.ts:3`)
	says(t, stage(t, solo("update() { const f = () => { f() }; f() }")).Step(idle()).Faults, `RangeError: behaviour "b"`, "nested more than 256 deep")
	_, err := room.New(mustLoad(t, scene(solo("\ninit(ctx) { ctx.session.restart() }")), unhurried).New(), room.Header{})
	says(t, err, "room.ts:3", `behaviour "b" of entity "e", in init: restart: the round is only just starting`)
}

func TestASceneGoesOnAfterAHookRunsOutOfSteps(t *testing.T) {
	r := open(t, mustLoad(t, scene(`behaviors: { b: { update(ctx) {
		if (ctx.time.frame > 1) return log(ctx.world.query().map((e) => e.id));
		ctx.world.despawn("x");
		ctx.world.spawn({ id: "y" });
		for (;;) {}
	} } }, entities: [{ id: "e", behaviors: [{ use: "b" }] }, { id: "x", behaviors: [{ use: "b" }] }]`), patient))
	says(t, r.Step(idle()).Faults, "room.ts:6", "budget")
	logs(t, r, idle(), `["e", "y"]`)
}

func TestCtxAndItsHandlesAreFrozen(t *testing.T) {
	r := stage(t, `behaviors: { b: { update(ctx) {
		const parts = ["entity", "props", "controller", "animator", "input", "camera", "world", "events", "time", "math", "players", "audio", "particles", "hud", "ui", "page", "save", "session", "debug"];
		const patches = [() => { Math.random = () => 0 }, () => { Math.sin = 0 }, () => { Array.prototype.at = 0 }, () => { ctx.world = 0 }, () => { ctx.mine = 0 },
			() => { ctx.props.path[0] = 0 }, () => { Object.getPrototypeOf(ctx.entity).teleport = 0 }, ...parts.map((name) => () => { ctx[name].patched = 0 })];
		log(parts.every((name) => ctx[name]), patches.filter((patch) => { try { patch() } catch (error) { return !(error instanceof TypeError) } return true }).length);
		ctx.state.path[0]++;
		log(ctx.state.path, ctx.props.path, typeof ctx.debug.wallMs());
	}, init(ctx) { ctx.state.path = ctx.props.path } } }, rigs: { r: { bones: [] } },
	entities: [{ id: "e", components: [{ type: "controller" }, { type: "animator", rig: "r" }], behaviors: [{ use: "b", props: { path: [1] } }] }]`)
	logs(t, r, idle(), "true 0", "[2] [1] number")
}

func TestAnEngineObjectInStateIsNamedByTheNextSnapshot(t *testing.T) {
	for kept, what := range map[string]string{
		"ctx.entity": "an entity handle", "ctx": "a behaviour's ctx", "ctx.world": "ctx.world", "ctx.input": "ctx.input",
	} {
		r := stage(t, solo("update(ctx) { ctx.state.list = [{ target: "+kept+" }] }"))
		r.Step(idle())
		_, err := r.Snapshot()
		says(t, err, "state.list[0].target is "+what, `script-state-handle in behaviour "b" of entity "e"`)
	}
}

func TestBadScenesAreRefusedAtLoadByField(t *testing.T) {
	entity := func(members string) string {
		return `behaviors: { drone: {} }, entities: [{ id: "a", ` + members + ` }]`
	}
	figure := `components: [{ type: "spawn", for: "player", player: 1 }]`
	cases := map[string]string{
		`entites: []`:                                `the scene has the unknown member "entites"; did you mean "entities"?`,
		entity(`positon: [0, 0, 0]`):                 `entities[0] has the unknown member "positon"; did you mean "position"?`,
		entity(`position: [0, NaN, 0]`):              `entities[0].position[1] is NaN`,
		entity(`position: { x: 1 }`):                 `entities[0].position is an object; it must be [x, y, z]`,
		entity(`behaviors: [{ use: "dron" }]`):       `entities[0].behaviors[0].use is "dron", which is unknown; did you mean "drone"?`,
		entity(`components: [{ type: "sphear" }]`):   `entities[0].components[0].type is "sphear", which is unknown; did you mean "sphere"?`,
		entity(`prefab: "x"`):                        `entities[0].prefab is "x", which is unknown; there are none`,
		entity(`}, { id: "a"`):                       `entities[1].id is "a", which an earlier entity has`,
		entity(figure + `}, { id: "b", ` + figure):   `entities[1] is the figure of player 1, and so is "a"`,
		entity(strings.Replace(figure, "1", "5", 1)): `entities[0].components[0].player is 5; it must be a whole number from 1 to 4`,
		`behaviors: { b: { onEvnet() {} } }`:         `behaviors.b has the unknown member "onEvnet"; did you mean "onEvent"?`,
		`behaviors: { b: { confirmOnly: true } }`:    `did you mean "confirmedOnly"?`,
		`behaviors: { b: undefined }`:                `behaviors.b is undefined; it must be an object`,
		`players: { join: "pres" }`:                  `players.join is "pres", which is unknown; did you mean "press"?`,
		`meta: { strings: { a: 1 } }`:                `meta.strings.a is 1; it must be a string`,
		`rigs: { r: { bones: [{ name: "chest" }], clips: { c: { duration: 1, tracks: { chets: {} } } } } }`: `did you mean "chest"?`,
		`screens: [{ format: 1, screen: "s", root: { type: "panel", children: [{ type: "txt" }] } }]`:       `screens[0].root.children[0].type is "txt"`,
	}
	// One load holds them all, and a scene whose members are only like the engine's.
	tries, scenes := "", slices.Sorted(maps.Keys(cases))
	for _, members := range scenes {
		tries += "try { defineScene({ " + members + " }); log('passed') } catch (error) { log(error.message) }\n"
	}
	out := stage(t, `behaviors: { b: { count: 0, updateHud() {}, hit() {}, update() { `+tries+` } } },
		meta: { title: "Mine" }, entities: [{ id: "e", behaviors: [{ use: "b" }] }]`).Step(idle())
	for i, members := range scenes {
		says(t, out.Logs[i], cases[members])
	}
	_, err := load(scene(`entites: []`), unhurried)
	says(t, err, "room.ts:1", `did you mean "entities"?`)
	_, err = load(scene(`config: { tickhz: 60 }`), unhurried)
	says(t, err, "room.ts:2", `did you mean "tickHz"?`)
}

func TestBadCallsSayWhatWouldBeRight(t *testing.T) {
	calls := [][2]string{
		{`ctx.world.query({ tags: "a" })`, `did you mean "tag"?`},
		{`ctx.world.query({ sort: "distance" })`, "needs near"},
		{`ctx.world.positions([ctx.entity, { id: "e" }])`, "entities[1] is an object; it must be an entity"},
		{`ctx.world.nearestMany([1, 2], [])`, "three for each point"},
		{`ctx.world.raycastMany([0, 0, 0], [1, 0, 0], 1, { excludeEach: [] })`, "one for each of 1 rays"},
		{`ctx.world.spawn({ id: "e" })`, `"e"`},
		{`ctx.world.spawn({ props: { at: ctx.entity } })`, "props.at is an entity handle; it must be plain data, such as an id"},
		{`ctx.entity.moveToward([0, 0, 0], NaN)`, "the distance is NaN"},
		{`ctx.entity.field("cp")`, `did you mean "cap"?`},
		{`ctx.events.emitTo(undefined, "x")`, "it must be an entity or its id"},
		{`ctx.events.on("x", () => {})`, "add listeners in init"},
		{`ctx.time.after(1, "x", { who: ctx.entity })`, "data.who is an entity handle"},
		{`ctx.audio.play("x", { volme: 1 })`, `did you mean "volume"?`},
		{`ctx.page.emit("scene:save")`, "neither $ nor scene:"},
		{`ctx.ui.push("nope")`, `the screen is "nope", which is unknown`},
		{`ctx.input.held("fire")`, "its bit"},
	}
	body := ""
	for _, call := range calls {
		body += "try { " + call[0] + "; log('passed') } catch (error) { log(error.message) }\n"
	}
	r := stage(t, solo("update(ctx) { "+body+" log(ctx.world.query().length) }"))
	out := r.Step(idle())
	for i, call := range calls {
		says(t, out.Logs[i], call[1])
	}
	same(t, out.Logs[len(calls)], "1")
}

func TestWhatIsDespawnedBeforeItsInitIsNotDisposed(t *testing.T) {
	r := stage(t, `behaviors: { b: { init(ctx) { log("init", ctx.entity.id); ctx.world.despawn("y") }, dispose(ctx) { log("dispose", ctx.entity.id) } } },
		entities: ["x", "y"].map((id) => ({ id, behaviors: [{ use: "b" }] }))`)
	logs(t, r, &room.Frame{Close: true}, "init x", "dispose x")
}
