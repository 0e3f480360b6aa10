import { expect, test } from "vitest";
import { Stream } from "../../../conformance/testing/stream.ts";
import { PhysicsWorld3D, stepDeterministicKcc3D } from "../../movers/index.ts";
import { AT_REST } from "./testing/scenes.ts";

const vec = (x: number, y: number, z: number) => ({ x, y, z });

/** A character in metres at 60 Hz, on a static floor at y = 0. */
class Yard {
  physics = new PhysicsWorld3D();
  world = { minX: -1e4, maxX: 1e4, minY: -1e4, maxY: 1e4, minZ: -1e4, maxZ: 1e4 };
  options = {
    frame: 0,
    physics: this.physics,
    gravity: 0.006,
    jump: { impulse: 0.14 },
    groundOnStaticBodies: true,
    standOnDynamicBodies: true,
  };
  body = { ...AT_REST, z: 0, vz: 0 };

  constructor() {
    this.box("floor", "static", vec(0, -1, 0), vec(100, 1, 100));
  }

  box(id, type, position, halfExtents) {
    return this.physics.addBody({ id, type, position, mass: 10, shape: { type: "box", halfExtents } });
  }

  crate(x) {
    return this.box("crate", "dynamic", vec(x, 0.5, 0), vec(0.5, 0.5, 0.5));
  }

  play(frames, input = {}) {
    for (let left = frames; ; left--) {
      this.physics.step();
      this.options.frame++;
      const result = stepDeterministicKcc3D(this.body, { moveX: 0, moveZ: 0, ...input }, this.world, this.options);
      this.body = result.body;
      for (const push of result.physicsImpulses) {
        this.physics.applyImpulse(this.physics.resolveBody(push.bodyId), push.impulse, push.point);
      }
      if (left === 1) return result;
    }
  }
}

test.each([0.3, 1.5, 6])("a character stands exactly where a ray meets hills of height %d", (height) => {
  const yard = new Yard();
  const heights = Array.from(
    { length: 65 * 65 },
    (_, i) => height * (2.5 + Math.sin((i % 65) * 0.5) + Math.cos(Math.floor(i / 65) * 0.4)),
  );
  yard.physics.addBody({
    type: "static",
    position: vec(-32, 0, -32),
    shape: { type: "heightfield", columns: 65, rows: 65, cellSize: 1, heights },
  });
  yard.body.y = 40;
  yard.play(200);
  const stream = new Stream(1);
  let stood = 0;
  for (let i = 0; i < 100; i++) {
    const { x, y, z, grounded } = yard.play(5, { moveX: stream.within(0.15), moveZ: stream.within(0.15) }).body;
    if (!grounded) continue;
    expect(y).toBeCloseTo(yard.physics.raycast(vec(x, 100, z), vec(0, -1, 0), 200).point.y, 11);
    stood++;
  }
  expect(stood).toBeGreaterThan(height < 2 ? 99 : 50);
  yard.options.groundOnStaticBodies = false;
  yard.world.minY = -20;
  expect(yard.play(200).body.y).toBe(-20);
});

test.each([
  [0.4, 0.2, 0.3],
  [0.5, 0.25, 0.25],
  [0.5, 0.25, 0.4],
])("a character of radius %d walks up and down stairs of %d by %d", (radius, rise, run) => {
  const yard = new Yard();
  yard.options.radius = radius;
  for (let i = 0; i < 8; i++) yard.box(`step ${i}`, "static", vec(22 + run * i, 0, 0), vec(20, rise * (i + 1), 20));
  for (const way of [1, -1]) {
    for (let i = 0; i < 90; i++) expect(yard.play(1, { moveX: 0.08 * way, moveZ: 0.02 }).body.grounded).toBe(true);
    expect(yard.body.y).toBeCloseTo(Math.max(0, way) * 8 * rise, 9);
  }
});

test("a character crosses gaps and stands at an edge without sinking", () => {
  const yard = new Yard();
  for (let i = 0; i < 6; i++) yard.box(`plank ${i}`, "static", vec(i, 1, 0), vec(0.45, 1, 2));
  yard.body.y = 2;
  for (let i = 0; i < 100; i++) expect(yard.play(1, { moveX: i < 72 ? 0.08 : 0 }).body.y).toBeCloseTo(2, 9);
  expect(yard.play(40, { moveX: 0.08 }).body.y).toBeCloseTo(0, 9);
});

test("a character pushes a crate, but not by default", () => {
  const yard = new Yard();
  const crate = yard.crate(2);
  expect(yard.play(60, { moveX: 0.05 })).toMatchObject({ physicsImpulses: [], events: ["physics-contact"] });
  expect(yard.body.x).toBeCloseTo(1, 2);
  yard.options.maxPushImpulse = 4;
  const before = yard.physics.toBytes();
  expect(
    stepDeterministicKcc3D(yard.body, { moveX: 0.05, moveZ: 0 }, yard.world, yard.options).physicsImpulses,
  ).toHaveLength(1);
  expect(yard.physics.toBytes(), "a step only reads the physics").toEqual(before);
  const [push] = yard.play(1, { moveX: 0.05 }).physicsImpulses;
  expect(push).toMatchObject({ bodyId: "crate", impulse: { x: expect.closeTo(4, 5), y: 0 } });
  yard.play(120, { moveX: 0.05 });
  expect(yard.physics.getBody(crate).position.x).toBeCloseTo(7.6, 0);
});

test("a character jumps on a crate, rides it, and falls when it is removed", () => {
  const yard = new Yard();
  const crate = yard.crate(1.5);
  yard.play(1, { jumpPressed: true });
  yard.play(30, { moveX: 0.05 });
  expect(yard.play(30).body).toMatchObject({ grounded: true, platformId: "crate", y: expect.closeTo(1, 1) });
  for (let i = 0; i < 60; i++) {
    yard.physics.setMotion(crate, { velocity: vec(3, 0, 0) });
    expect(yard.play(1).events).toEqual(["physics-ride"]);
  }
  expect(yard.body.x).toBeCloseTo(yard.physics.getBody(crate).position.x, 0.9);
  expect(yard.body.vx).toBeCloseTo(0.05, 2);
  yard.physics.removeBody(crate);
  expect(yard.play(30).body).toMatchObject({ grounded: true, y: expect.closeTo(0, 8) });
});

test("a character never tunnels out of a cage", () => {
  const yard = new Yard();
  for (const side of [-4, 4]) {
    yard.box(undefined, "static", vec(side, 0, 0), vec(0.01, 9, 9));
    yard.box(undefined, "kinematic", vec(0, 0, side), vec(9, 9, 0.01));
  }
  yard.box("lid", "static", vec(0, 4, 0), vec(9, 0.01, 9));
  yard.box("post", "static", vec(-2, 0, 2), vec(0.4, 1, 0.4));
  const stream = new Stream(2);
  const speed = () => stream.within(10 ** ((stream.word() % 9) - 2));
  for (let i = 0; i < 2000; i++) {
    yard.body.vy += speed();
    const { x, y, z } = yard.play(1, { moveX: speed(), moveZ: speed(), jumpPressed: i % 9 === 0 }).body;
    if (Math.max(Math.abs(x), Math.abs(z)) > 3.5 || y < -1e-9 || y > 2) expect.fail(`frame ${i}: at ${x}, ${y}, ${z}`);
  }
});

test("bodies can be ignored or filtered", () => {
  const yard = new Yard();
  for (const [i, id] of ["trigger-1", "ghost", "wall"].entries())
    yard.box(id, "static", vec(2 + 2 * i, 0, 0), vec(0.5, 5, 5));
  yard.world.minY = 0;
  yard.options = {
    frame: 0,
    physics: yard.physics,
    ignoredPhysicsBodyIds: ["trigger-1"],
    collisionFilters: [(hit) => hit.id !== "ghost"],
  };
  expect(yard.play(1, { moveX: 50 })).toMatchObject({
    body: { x: expect.closeTo(5, 3) },
    physicsQueryCount: 3,
    collisionFilterCalls: 2,
    collisionFilterRejectedHits: 1,
    correctionCount: 2,
  });
});

test("a character with no floor falls on past the edge of the physics world", () => {
  const yard = new Yard();
  yard.world.minY = -Infinity;
  yard.options.gravity = 1;
  yard.body = { ...yard.body, x: 200, grounded: false };
  expect(yard.play(1500).body).toMatchObject({ y: -(1500 * 1501) / 2, vy: -1500 });
});

test.each([
  [{ collisionFilters: [() => {}] }, "collisionFilters' answer must be true or false, got undefined"],
  [{ collisionFilters: ["floor"] }, 'collisionFilters[0] must be a function, got "floor"'],
  [{ ignoredPhysicsBodyIds: [1] }, "ignoredPhysicsBodyIds[0] must be a string, got 1"],
  [{ ignoredPhysicsBodyIds: "floor" }, 'ignoredPhysicsBodyIds must be an array, got "floor"'],
  [{ physics: 1 }, "physics must be a PhysicsWorld3D, got 1"],
  [{ externalImpulses: [{ vx: 1, vy: 0, vz: 0 }] }, "externalImpulses[0].id must be a string, got undefined"],
  [{ externalImpulses: { id: "a", vx: 1, vy: 0, vz: 0 } }, "externalImpulses must be an array, got [object Object]"],
  [{ processors: [{ id: "p", order: 0 }] }, "processors[0].process must be a function, got undefined"],
])("an option of the wrong type is refused by name: %j", (options, message) => {
  const yard = new Yard();
  Object.assign(yard.options, options);
  expect(() => yard.play(1)).toThrow(new RangeError(`KCC ${message}`));
});
