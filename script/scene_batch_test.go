// Of the scenes' tests only these run under the race detector, which checks the pointers
// that Go's queries take. The rest is script, which starts no goroutine.

package script_test

import "testing"

func TestBatchReads(t *testing.T) {
	r := stage(t, `behaviors: { b: { update({ world }) {
		const at = world.positions(world.query({ tag: "drone" }));
		const nearest = world.nearestMany(at, world.positions(world.query({ tag: "player" })), 30);
		log(at instanceof Float32Array, at, nearest instanceof Int32Array, nearest);
		log(world.nearestMany(at, [], 30), world.nearestMany([[50, 0, 0]], [0, 0, 0]));
	} } }, entities: [
		{ id: "e", behaviors: [{ use: "b" }] },
		...[0, -2, 31, 31.5].map((x) => ({ id: "d" + x, tags: ["drone"], position: [x, 0, 0] })),
		...[1, -1].map((x) => ({ id: "p" + x, tags: ["player"], position: [x, 0, 0] })),
	]`)
	logs(t, r, idle(), "true [0, 0, 0, -2, 0, 0, 31, 0, 0, 31.5, 0, 0] true [0, 1, 0, -1]", "[-1, -1, -1, -1] [0]")
}

func TestRaysMeetShapesAndWalls(t *testing.T) {
	r := stage(t, `behaviors: { b: { update({ world, entity }) {
		const show = (hits) => log(hits.map((hit) => hit ? (hit.entity?.id ?? "wall") + " " + hit.distance + " " + hit.point : "-").join("; "));
		const from = [[0, 0, 1], [0, 0, 1], [0, 0, 1], [0, 0, 1], [0, 0, 9]], along = [[2, 0, 0], [0, 1, 0], [-1, 0, 0], [1, 0, 0], [0, 0, -1]];
		const excludeEach = [entity, "e", entity, undefined, undefined];
		show(world.raycastMany(from, along, 20, { excludeEach }));
		show(world.raycastMany(from, along, 20, { excludeEach, throughWalls: true, tag: "prey" }));
		world.despawn("ball");
		world.find("crate").position = [0, 30, 1];
		show(world.raycastMany(from, along, 4, { excludeEach }));
	} } }, world: { boxes: [[-7, -1, 0, -6, 1, 3]] }, entities: [
		{ id: "e", components: [{ type: "controller", radius: 0.5, height: 2 }], behaviors: [{ use: "b" }] },
		{ id: "ball", position: [5, 0, 1], components: [{ type: "sphere", radius: 1 }] },
		{ id: "also", position: [5, 0, 0], tags: ["prey"], components: [{ type: "capsule", radius: 1, height: 4, offset: [0, 0, -1] }] },
		{ id: "crate", position: [0, 4, 1], components: [{ type: "box", size: [1, 2, 1] }] },
		{ id: "hidden", position: [-10, 0, 1], tags: ["prey"], components: [{ type: "sphere", radius: 1 }] },
		{ id: "ghost", position: [2, 0, 1] },
	]`)
	logs(t, r, idle(),
		"ball 4 4,0,1; crate 3 0,3,1; wall 6 -6,0,1; e 0 0,0,1; e 7 0,0,2",
		"also 4 4,0,1; -; hidden 9 -9,0,1; also 4 4,0,1; -",
		"also 4 4,0,1; -; -; e 0 0,0,1; -")
}
