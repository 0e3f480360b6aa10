//go:build !race

package script_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestEffectsReachThePageFromTheTickThatAsks(t *testing.T) {
	r := stage(t, solo(`init(ctx) { ctx.state.music = ctx.audio.play("theme", { loop: true }) }, update(ctx) {
		if (ctx.time.frame < 2) return;
		ctx.audio.stop(ctx.state.music);
		ctx.audio.play("shot", { at: [1, 2, 3], volume: 0.5, player: 2 });
		ctx.particles.emit("burst", { count: 9 });
		ctx.particles.stop(ctx.particles.play("smoke", { at: [0, 0, 1], to: ctx.entity }));
		ctx.page.emit("won", { by: 1 });
		ctx.page.emit("secret", 1, { player: 1 });
		ctx.page.emit("unheard", 1, { player: 3 });
	}`))
	same(t, eventsOf(logs(t, r, joins("a", "b"))), `e/b/theme scene:audio {"op":"play","name":"theme","loop":true,"handle":"e:1"}`)
	same(t, eventsOf(logs(t, r, idle())), `e:1 scene:audio {"op":"stop","handle":"e:1"}
[b] scene:audio {"op":"play","name":"shot","at":{"position":[1,2,3]},"volume":0.5,"handle":"e:2"}
e/b/burst scene:particles {"op":"emit","name":"burst","at":{"position":[0,0,0],"entity":"e"},"count":9}
e/b/smoke scene:particles {"op":"play","name":"smoke","at":{"position":[0,0,1]},"to":{"position":[0,0,0],"entity":"e"},"handle":"e:3"}
e:3 scene:particles {"op":"stop","handle":"e:3"}
e/b/won won {"by":1}
[a] secret 1`)
}

func TestTooManyEffectsAreLeftOutAndLeaveRoomForTheSave(t *testing.T) {
	r := stage(t, solo(`update(ctx) { for (let i = 0; i < 300; i++) ctx.particles.emit("burst"); ctx.save.set("k", 1) }`))
	for range 2 {
		out := logs(t, r, idle(), `this tick has 192 sounds and particles; "burst" and the rest are left out`)
		same(t, fmt.Sprint(len(out.Events), out.Events[192].Type), "193scene:save")
	}
}

func TestTheHUDAndTheScreensAreSharedData(t *testing.T) {
	r := stage(t, `meta: { strings: { goal: "Hold the core", again: "Again?" } },
	screens: [{ format: 1, screen: "results", root: { type: "button", id: "go", text: "again", command: "rematch" } }],`+solo(`init({ ui }) {
		ui.screen({ format: 1, screen: "corehud", clickThrough: true, root: { type: "row", children: [{ type: "text", id: "line", data: { literal: true } }, { type: "text", id: "key" }] } });
		if (!ui.stack().includes("corehud")) ui.push("corehud");
	}, update({ hud, ui, time, page }) {
		if (time.frame > 1) { ui.pop(); ui.pop("corehud"); ui.pop(); ui.pop("hud"); hud.timer(null); hud.set("hint", null); page.set("mode", undefined); return }
		hud.score(3); hud.timer(59.5); hud.objective("goal"); hud.set("hint", "Score: 3");
		ui.set("corehud:line", "text", "goal"); ui.set("corehud:key", "text", "goal"); ui.set("results:go", "disabled", true);
		ui.push("results"); ui.push("results"); ui.push("corehud");
		page.set("mode", { teams: 2 });
	}`))
	logs(t, r, joins("a"))
	says(t, asJSON(r.Shared()),
		`"hud":{"slots":{"hint":"[[Score: 3]]"},"score":3,"timer":59.5,"objective":"Hold the core"}`,
		`"results":{"format":1,"screen":"results","root":{"type":"button","id":"go","text":"Again?","command":"rematch","disabled":true}}`,
		`{"type":"text","id":"line","data":{"literal":true},"text":"goal"},{"type":"text","id":"key","text":"Hold the core"}]},"clickThrough":true}`,
		`"stack":["hud","corehud","results"]`, `"seats":[{"player":1,"id":"a","name":"Zoë","entity":""}]`, `"data":{"mode":{"teams":2}}`)
	logs(t, r, idle())
	says(t, asJSON(r.Shared()), `"hud":{"slots":{},"score":3,"objective":"Hold the core"}`, `"stack":["hud"]`, `"data":{}`)
}

func TestARestartKeepsOnlyTheSeats(t *testing.T) {
	r := stage(t, figures(`init(ctx) { if (ctx.entity.id === "p1") log("init", ctx.state, ctx.time.frame, ctx.time.now, ctx.entity.position, ctx.ui.stack()) },
		update(ctx) {
			if (ctx.entity.id !== "p1") return;
			log("frame", ctx.time.frame);
			if (ctx.time.frame < 3) return;
			ctx.state.n = 1;
			ctx.controller.enabled = false;
			ctx.entity.teleport([5, 5, 5]);
			ctx.world.spawn({ id: "litter" });
			ctx.time.after(0, "player-timer");
			ctx.ui.screen({ format: 1, screen: "results", root: { type: "panel" } });
			ctx.ui.push("results");
			ctx.hud.score(9);
			ctx.session.restart();
			ctx.events.emit("player-last", 1);
		},
		dispose(ctx) { log("dispose", ctx.entity.id); ctx.events.emit("player-lost") }`, ""))
	logs(t, r, joins("a"), `init {} 0 0 [0, 10, 0] ["hud"]`, "frame 1", joinedA)
	fresh := asJSON(r.Shared())
	logs(t, r, idle(), "frame 2")
	logs(t, r, idle(), "frame 3", "player-last 1", "dispose p1", "dispose p2", "seated [1]", `init {} 0 0 [0, 10, 0] ["hud"]`)
	logs(t, r, idle(), "frame 1")
	same(t, asJSON(r.Shared()), fresh)
	if body := r.Body("a"); len(r.Entities()) != 3 || body == nil || r.Players()[0].Frozen || strings.Contains(fresh, "results") {
		t.Errorf("the entities are %+v", r.Entities())
	}
}
