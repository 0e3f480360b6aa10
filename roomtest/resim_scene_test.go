//go:build !race

// One goroutine plays these matches, so the race detector would only add time.

package roomtest_test

import "testing"

func TestResimNamesAFaultPlantedInABehaviour(t *testing.T) {
	const place = `entity "drone#2" state.n (behaviour planted) was `
	for name, c := range map[string][]string{
		"a module variable":  {"let shots = 0", "update(ctx) { if (ctx.time.frame > 2) ctx.state.n = ++shots }", "resim-mismatch: tick 3 differs", place + "1, and is now 2"},
		"state on this":      {"", "shots: 0, update(ctx) { ctx.state.n = ++this.shots }", "resim-mismatch: tick 1 differs", place + "1, and is now 2"},
		"a branch on wallMs": {"", "update(ctx) { ctx.state.n = 0; if (ctx.debug.wallMs() % 2 < 1) ctx.state.n = 1 }", "resim-mismatch", place},
		"a generous time limit": {"", "update(ctx) { const began = ctx.debug.wallMs(); ctx.state.n = ctx.debug.wallMs() - began > 6e5 ? 1 : 0 }",
			"resim-mismatch: tick 1 differs", place + "0, and is now 1"},
		"wallMs only logged": {"", "update(ctx) { const began = ctx.debug.wallMs(); if (ctx.debug.wallMs() - began > 6e5) console.log(began) }"},
		"an entity's field":  {"let hits = 0", "update(ctx) { ctx.entity.hp = ++hits }", `entity "drone#2" hp (behaviour fly, planted) was 1`},
		"an effect":          {"let n = 0", `update(ctx) { ctx.particles.emit("spark", { count: ++n }) }`, `entity "drone#2" events[0].data.count (behaviour planted) was 1`},
		"a stored handle": {"", `update(ctx) { if (ctx.time.frame === 4) ctx.state.target = ctx.world.find("drone#1") }`,
			`script-state-handle: at tick 4, entity "drone#2" state.target (behaviour planted) is `},
		"a handle stored by init": {"", `init(ctx) { ctx.state.all = [ctx.entity] }`, `script-state-handle: at tick 0, entity "drone#2" state.all[0] (behaviour planted) is `},
		"a stored ctx":            {"", `update(ctx) { ctx.state.ctx = ctx }`, "script-state-handle: at tick 1, ", "state.ctx"},
		"a stored part of ctx":    {"", `update(ctx) { ctx.state.world = ctx.world }`, "script-state-handle: at tick 1, ", "state.world"},
	} {
		t.Run(name, func(t *testing.T) { wantVerdict(t, plantedScene(t, c[0], c[1]), 8, c[2:]...) })
	}
}

func TestABehavioursLatchShowsAtDepth8AndNotAtDepth1(t *testing.T) {
	latch := plantedScene(t, "let hit = 0", "update(ctx) { if (ctx.time.frame === 10) ctx.state.seen = hit; if (ctx.time.frame === 17) hit = 1 }")
	wantVerdict(t, latch, 1)
	wantVerdict(t, latch, 8, "tick 10 differs when 8 ticks", `entity "drone#2" state.seen (behaviour planted) was 0, and is now 1`)
}

func TestResimPassesASceneThatPushesAScreenAndRestarts(t *testing.T) {
	m := wantVerdict(t, plantedScene(t, "", `confirmedOnly: true,
		init(ctx) {
			const s = (ctx.state = { heard: 0 });
			ctx.events.on("beep", () => { s.heard++ });
			ctx.ui.screen({ format: 1, screen: "results", root: { type: "text", id: "title" } });
			ctx.time.after(0.3, "beep");
		},
		update(ctx) {
			if (ctx.time.frame === 6) { ctx.ui.push("results"); ctx.audio.play("win"); ctx.session.report("heard", ctx.state.heard) }
			if (ctx.time.frame === 9) ctx.session.restart();
		}`), 8)
	if rounds := len(m.Reports()); rounds != 3 {
		t.Errorf("it played %d rounds", rounds)
	}
}
