//go:build !race

package script_test

import "testing"

func TestQueriesRankByDistanceAndThenByID(t *testing.T) {
	// The same answers must come with few candidates, which are measured, and with many, which are looked up.
	for _, crowd := range []string{"0", "40"} {
		r := stage(t, `behaviors: { b: { update({ world }) {
			const ids = (query) => log(world.query(query).map((e) => e.id).join(" "));
			const near = [0, 0, 0], tag = "crawler";
			ids({ tag, near, radius: 14, sort: "distance", limit: 1 });
			ids({ tag, near, radius: 5 });
			ids({ tag, near, radius: 4.999 });
			ids({ tag, near, radius: 14, sort: "id", limit: 2 });
			ids({ tag, near: world.find("far"), limit: 2 });
			ids({ tag, limit: 3 });
			ids({ near, radius: 1 });
			world.find("crawler#10").removeTag(tag);
			world.find("e").addTag(tag);
			world.find("far").position = [0, 0, 2];
			ids({ tag, near, radius: 5 });
		} } }, entities: [
			{ id: "e", behaviors: [{ use: "b" }] },
			...[["far", 9, 0], ["crawler#2", 3, 4], ["crawler#10", -5, 0]].map(([id, x, y]) => ({ id, tags: ["crawler"], position: [x, y, 0] })),
			...Array.from({ length: `+crowd+` }, (_, i) => ({ id: "z" + i, tags: ["crawler"], position: [100 + i, 0, 0] })),
		]`)
		logs(t, r, idle(), "crawler#10", "crawler#10 crawler#2", "", "crawler#10 crawler#2", "far crawler#2", "far crawler#2 crawler#10", "e", "e far crawler#2")
	}
}

func TestMovingTowardAndTeleporting(t *testing.T) {
	r := stage(t, `behaviors: { b: { update({ entity, controller, world }) {
		log(entity.moveToward([0, 6, 8], 5), entity.position, entity.moveToward([0, 6, 8], 50), entity.position, entity.moveToward(entity, 0));
		entity.velocity = [1, 1, 1];
		controller.teleport([0, 0, 0], 2);
		log(entity.velocity, entity.yaw, entity.field("epoch"));
		log(controller.moveToward([6, 8, 0], 5), entity.position, controller.moveToward([0, 4, 0], 5), entity.position);
		controller.enabled = false;
		log(controller.moveToward([0, 0, 0], 5), entity.position);
		entity.face([0, 9, 0]);
		log(entity.yaw === Math.fround(Math.PI / 2));
	} } }, world: { boxes: [[-9, -9, -1, 9, 9, 0], [2, -9, 0, 3, 9, 3]] },
	entities: [{ id: "e", components: [{ type: "controller", input: "script", radius: 0.5 }], behaviors: [{ use: "b" }] }]`)
	logs(t, r, idle(), "false [0, 3, 4] true [0, 6, 8] true", "[0, 0, 0] 2 1", "false [1.5, 4, 0] true [0, 4, 0]", "false [0, 4, 0]", "true")
}

func TestTheSimPoseFollowsTheClipAndTheDrawnOneOnlyPlacesEffects(t *testing.T) {
	r := stage(t, `config: { tickHz: 10 }, behaviors: { b: { update(ctx) {
		const { animator, time, entity } = ctx;
		const show = (name) => animator.bone(name, { pose: "sim" }).position.map((n) => Math.round(n * 1000) / 1000 + 0);
		if (time.frame === 1) {
			const drawn = animator.bone("hand", { pose: "drawn" });
			log(drawn, Reflect.ownKeys(drawn), animator.bone("chest").position);
			ctx.particles.emit("spark", { at: drawn });
			for (const steer of [() => entity.teleport(drawn), () => ctx.world.query({ near: drawn }), () => ctx.time.after(1, "x", drawn)]) {
				try { steer() } catch (error) { log(/is a drawn bone/.test(error.message)) }
			}
		}
		if (time.frame === 15) animator.play("turn");
		if (time.frame === 20) animator.play("turn");
		if (time.frame === 40) entity.yaw = Math.PI / 2;
		if (time.frame % 5 === 0 && time.frame !== 15) log(animator.clip, animator.time, show("hand"));
	} } }, rigs: { figure: {
		bones: [{ name: "chest", position: [0, 0, 1] }, { name: "hand", parent: "chest", position: [1, 0, 0] }],
		clips: {
			bob: { duration: 1, loop: true, tracks: { chest: { position: [[0.25, 0, 0, 1], [0.75, 0, 0, 2]] } } },
			turn: { duration: 1, tracks: { chest: { rotation: [[0, 0, 0, 0, 1], [1, 0, 0, -1, -1]] } } },
		},
	} }, entities: [{ id: "e", position: [10, 0, 0], components: [{ type: "animator", rig: "figure", clip: "bob" }], behaviors: [{ use: "b" }] }]`)
	out := logs(t, r, idle(), "{} [] [10, 0, 1]", "true", "true", "true")
	same(t, eventsOf(out), `e/b/spark scene:particles {"op":"emit","name":"spark","at":{"position":[11,0,1],"entity":"e","bone":"hand"}}`)
	for tick, want := 2, map[int][]string{
		5: {"bob 0.5 [11, 0, 1.5]"}, 10: {"bob 0 [11, 0, 1]"}, 20: {"turn 0.5 [10.707, 0.707, 1]"},
		25: {"turn 1 [10, 1, 1]"}, 30: {"turn 1 [10, 1, 1]"}, 35: {"turn 1 [10, 1, 1]"}, 40: {"turn 1 [9, 0, 1]"},
	}; tick <= 40; tick++ {
		logs(t, r, idle(), want[tick]...)
	}
	says(t, asJSON(r.Shared()), `"animations":{"e":{"clip":"turn","start":15,"speed":1}}`)
}
