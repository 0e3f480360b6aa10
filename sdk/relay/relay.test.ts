import { afterEach, expect, test, vi } from "vitest";
import { PhysicsWorld3D } from "../movers/index.ts";
import { newBody } from "../netcode/relay/state.ts";
import { bundle } from "../testing/bundle.ts";
import { connectRelay, listLobbies, ProxyBodies } from "./index.ts";

const fetch = vi.fn();
vi.stubGlobal("fetch", fetch);
afterEach(() => expect(fetch).not.toHaveBeenCalled());

test("a page pays for neither the relay nor the physics unless it imports them", () => {
  const [relay, physics] = ["missingBaselines", "angularDamping"];
  expect(bundle('export * from "sametick";', "esm")).not.toContain(relay);
  expect(bundle('export * from "sametick/movers";', "esm")).toContain(physics);
  const own = bundle('export * from "sametick/relay";', "esm");
  expect(own).toContain(relay);
  expect(own).not.toContain(physics);
});

test.each([
  [{ game: "" }, 'option "game" is needed'],
  [{ layout: { bodies: 129 } }, '"layout.bodies" must be a whole number from 0 to 128'],
  [{ radii: [1, 2] }, "there are 2 radii for 1 bodies"],
  [{ idlePose: [{}] }, '"idlePose" must be an array of finite poses'],
  [{ name: "é".repeat(33) }, '"name" must be text of at most 64 bytes'],
  [{ name: "\ud800" }, '"name" must be text of at most 64 bytes'],
  [{ physic: "1" }, 'unknown option "physic"; did you mean "physics"?'],
  [{ create: {} }, 'give either "code"'],
  [{ code: undefined }, 'give either "code"'],
  [{ code: undefined, create: { maxPlayers: 0 } }, '"create.maxPlayers" must be a whole number from 1 to 64'],
  [{ urls: ["ftp://127.0.0.1"] }, '"ftp://127.0.0.1" is not a server\'s address'],
])("connectRelay refuses %j before it asks any server", async (change, says) => {
  const options = { game: "g", layout: { bodies: 1, anchors: 0 }, code: "1", ...change };
  await expect(connectRelay(options as never)).rejects.toThrow(says);
});

test("listLobbies refuses a page past the limit", async () => {
  await expect(listLobbies({ game: "g", layout: { bodies: 1, anchors: 0 }, limit: 101 })).rejects.toThrow("1 to 100");
});

test("proxy bodies follow their proxies, go with them, and take whatever the wire allows", () => {
  const world = new PhysicsWorld3D();
  const proxyBodies = new ProxyBodies(world, [{ id: "own", shape: { type: "sphere", radius: 0.5 } }]);
  const proxy = (id: number, key: number, x: number, speed = 0) => {
    const [position, velocity] = [x, speed].map((value) => ({ x: value, y: 0, z: 0 }));
    return { ...newBody(), id, key, index: 0, radius: 0.5, flags: 0, position, velocity, spin: velocity };
  };
  const held = () => world.bodies().map((body) => [proxyBodies.proxyOf(body)?.id, world.getBody(body).position.x]);
  proxyBodies.update([proxy(1, 1, 0), proxy(2, 2, 0.5)]);
  world.step();
  expect(held()).toEqual([
    [1, 0],
    [2, 0.5],
  ]);
  const [first] = world.bodies();
  proxyBodies.update([proxy(1, 1, 3, 65_536), proxy(4, 4, 2e6)]);
  expect(held()).toEqual([[1, 3]]);
  expect(world.getBody(first)).toMatchObject({ velocity: { x: 500 }, angularVelocity: { x: 200 } });
  expect(() => proxyBodies.update([{ ...proxy(1, 1, 0), index: 1 }])).toThrow("body 1 has no part; there are 1");
  proxyBodies.update([]);
  expect(held()).toEqual([]);
});
