// What only the SDK's room shows. The rules themselves are tested in script, on the server's room.

import { expect, test } from "vitest";
import { checkTrace } from "../../conformance/testing/trace.ts";
import restless from "../../script/testdata/restless.ts";
import { compile } from "../room/game.ts";
import { diff, Room } from "../room/room.ts";
import { tracesOf } from "../testing/traces.ts";
import { defineScene } from "./index.ts";

test.each([
  ["restless", "scene:audio"],
  ["swarm", "scene:particles"],
])("the scene %s gives the server's bits without the server's queries", (name, heard) => {
  const { code, traces } = tracesOf(`script/testdata/${name}.ts`, 1, name === "swarm" ? 240 : 160);
  checkTrace(compile(code), traces[0]);
  const lines = traces[0].ticks.flatMap(({ lines }) => lines).join("\n");
  expect(lines).toContain(heard);
  expect(lines).not.toContain("fault in");
});

/** Makes `into` equal `from`, and keeps every object that it can. */
function copyInPlace(into, from) {
  if (!into || !from || typeof into !== "object" || into.constructor !== from.constructor) return from;
  const old = { ...into };
  if (Array.isArray(into)) into.length = 0;
  else for (const key of Object.keys(into)) delete into[key];
  for (const key of Object.keys(from)) into[key] = copyInPlace(old[key], from[key]);
  return into;
}

test("rooms share one instance of a scene, and one is restored into its own objects", () => {
  const contexts = [];
  const game = {
    ...restless,
    init(ctx) {
      contexts.push(ctx);
      restless.init(ctx);
    },
  };
  const pagesRandom = Math.random;
  const [serial, rolled] = [new Room(game, { seed: 3 }), new Room(game, { seed: 3 })];
  const ctx = contexts[1];
  const frameOf = (tick: number, guess: number, predicted: boolean) => ({
    joins: tick === 1 ? [{ id: "a" }] : [],
    turns: [{ player: "a", inputs: [{ moveX: (((tick * 7 + guess * 3) % 11) - 5) / 5 }] }],
    predicted,
  });
  for (let tick = 1; tick <= 160; tick++) {
    // Some guesses end on the tick that is then restored, with other entities under the same ids.
    for (let ahead = 0; ahead < tick % 4; ahead++) rolled.step(frameOf(rolled.tick + 1, tick, true));
    if (tick % 2) serial.step(frameOf(serial.tick + 1, 0, false));
    const { state } = ctx;
    rolled.copyFrom(serial);
    ctx.state = copyInPlace(state, ctx.state);
    const frame = frameOf(serial.tick + 1, 0, false);
    const outcome = serial.step(frame);
    expect(outcome.faults).toEqual([]);
    expect(rolled.step(frame)).toEqual(outcome);
    expect(diff(rolled.snapshot(), serial.snapshot())).toEqual([]);
  }
  expect(Math.random).toBe(pagesRandom);
});

test.each([
  ["an entity handle", (ctx) => ctx.entity],
  ["a behaviour's ctx", (ctx) => ctx],
  ["ctx.world", (ctx) => ctx.world],
])("a snapshot refuses %s in the server's words", (what, kept) => {
  const keeper = { init: (ctx) => Object.assign(ctx.state, { target: kept(ctx) }) };
  const scene = defineScene({ behaviors: { keeper }, entities: [{ id: "e", behaviors: [{ use: "keeper" }] }] });
  expect(() => new Room(scene).snapshot()).toThrow(
    `behaviors[0].state.target is ${what}, which is live and not plain data; keep an id, and look it up with ` +
      'ctx.world.find (script-state-handle in behaviour "keeper" of entity "e")',
  );
});

test("a behaviour has ctx.math, at the scene's scale", () => {
  const seen = [];
  const turret = { init: (ctx) => void seen.push(ctx.math.atan2(1, 0), ctx.math.sqrt(4 * 360)) };
  const entities = [{ id: "e", behaviors: [{ use: "turret" }] }];
  new Room(defineScene({ config: { fixedScale: 360 }, behaviors: { turret }, entities }));
  expect(seen).toEqual([90, 720]);
});

test("a seat that has yet to press waits through a restart, which leaves the room's options as they were", () => {
  const seated = [];
  const match = {
    init: (ctx) => void seated.push(ctx.players.list().map(({ id }) => id)),
    update: (ctx) => ctx.session.restart(),
  };
  const entities = [{ id: "e", behaviors: [{ use: "match" }] }];
  const scene = defineScene({ players: { join: "press" }, behaviors: { match }, entities });
  const options = [];
  const room = new Room({
    ...scene,
    init(ctx) {
      options.push(ctx.options);
      scene.init(ctx);
    },
  });
  room.step({ joins: [{ id: "a" }, { id: "b" }], turns: [{ player: "b", inputs: [{ buttons: 1 }] }] });
  expect(seated).toEqual([[], ["b"]]);
  expect(options).toEqual([{}, {}]);
});

test("a member named $engine is ordinary data", () => {
  const keeper = { init: (ctx) => Object.assign(ctx.state, { car: { $engine: "V8" } }) };
  const scene = defineScene({ behaviors: { keeper }, entities: [{ id: "e", behaviors: [{ use: "keeper" }] }] });
  expect(new TextDecoder().decode(new Room(scene).snapshot())).toContain("V8");
});
