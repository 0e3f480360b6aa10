import { expect, test } from "vitest";
import { PhysicsWorld3D } from "./world.ts";

const g = 9.81;
const v = (x: number, y: number, z = 0) => ({ x, y, z });
const ball = { type: "sphere", radius: 0.5 } as const;
const cube = { type: "box", halfExtents: v(0.5, 0.5, 0.5) } as const;

function floored(options = {}, angle = 0) {
  const w = new PhysicsWorld3D(options);
  w.addBody({ type: "static", angle, shape: { type: "box", halfExtents: v(50, 0.5, 50) } });
  return w;
}

function run(w: PhysicsWorld3D, steps: number) {
  for (let i = 0; i < steps; i++) w.step();
}

test("a ball falls freely, and bounces to the square of its restitution", () => {
  const w = floored();
  const b = w.addBody({ shape: ball, restitution: 0.5, position: v(0, 5) });
  run(w, 30);
  expect(w.getBody(b).velocity.y).toBeCloseTo(-g / 2, 9);
  expect(w.getBody(b).position.y).toBeCloseTo(5 - g / 8, 1);
  run(w, 52);
  expect(w.getBody(b).position.y).toBeCloseTo(2, 1);
});

test("an elastic collision keeps momentum and energy", () => {
  const w = new PhysicsWorld3D({ gravity: v(0, 0) });
  const a = w.addBody({ shape: ball, restitution: 1, position: v(-3, 0), velocity: v(8, 0) });
  const b = w.addBody({ shape: ball, mass: 3 });
  run(w, 30);
  expect([a, b].map((body) => w.getBody(body).velocity.x)).toEqual([expect.closeTo(-4, 9), expect.closeTo(4, 9)]);
});

test.each([-0.01, 0.01])("a box slides only past the angle of friction: %f", (past) => {
  const angle = Math.atan(0.5) + past;
  const w = floored({}, angle);
  const b = w.addBody({ shape: cube, angle, position: v(-Math.sin(angle), Math.cos(angle)) });
  run(w, 120);
  const { x, y } = w.getBody(b).velocity;
  expect(Math.hypot(x, y)).toBeCloseTo(Math.max(0, 2 * g * (Math.sin(angle) - Math.cos(angle) / 2)), 1);
});

test.each([false, true])("a stack of ten stands for a minute, with noSleep %s", (noSleep) => {
  const w = floored({ noSleep });
  const boxes = Array.from({ length: 10 }, (_, i) => w.addBody({ shape: cube, position: v((i % 2) / 50, i + 1) }));
  run(w, 3600);
  const { sleeping, position } = w.getBody(boxes[9]);
  expect(sleeping).toBe(!noSleep);
  expect(Math.hypot(position.x - 1 / 50, position.y - 10, position.z)).toBeLessThan(0.02);
});

test("a pendulum keeps its period until its joint is removed", () => {
  const w = new PhysicsWorld3D();
  const a = w.addBody({ type: "static", shape: ball });
  const b = w.addBody({ shape: ball, position: v(2 * Math.sin(0.1), -2 * Math.cos(0.1)) });
  const joint = w.addJoint({ a, b, anchor: v(0, 0) });
  const crossings: number[] = [];
  for (let step = 0; step < 1800 && crossings.length < 11; step++) {
    const was = w.getBody(b).position.x;
    w.step();
    const is = w.getBody(b).position.x;
    if (was > 0 && is <= 0) crossings.push((step + was / (was - is)) / 60);
  }
  const period = 2 * Math.PI * Math.sqrt(4.1 / (2 * g)) * (1 + 0.01 / 16);
  for (const i of [1, 10]) expect(Math.abs(crossings[i] - crossings[i - 1] - period)).toBeLessThan(0.003);
  w.removeJoint(joint);
  run(w, 60);
  expect(w.getBody(b).velocity.y).toBeCloseTo(-g, 1);
});

test("joints that cannot hold leave the world finite", () => {
  const w = new PhysicsWorld3D({ tickRate: 10, subSteps: 24 });
  const wild = (i: number, most: number) => v(most * Math.sin(i), most * Math.sin(7 * i), most * Math.cos(3 * i));
  const bodies = [1, 2, 3, 4, 5, 6].map((i) =>
    w.addBody({ shape: cube, mass: 10 ** (i - 3), velocity: wild(i, 200), angularVelocity: wild(-i, 100) }),
  );
  for (const [i, a] of bodies.entries()) {
    w.addJoint({ type: "hinge", a, b: bodies[(i + 1) % 6], anchor: wild(i + 9, 100), axis: wild(i, 1) });
  }
  run(w, 200);
  expect(PhysicsWorld3D.fromBytes(w.toBytes()).toBytes()).toEqual(w.toBytes());
});

test("a copy that gets the same impulses in another order has the same bytes", () => {
  const [w, twin] = [floored(), new PhysicsWorld3D()];
  w.addBody({ id: "crâte", shape: cube, position: v(0, 1) });
  run(w, 5);
  twin.copyFrom(w);
  const sizes = [0.1, 3.7, 1e-4, 0.33];
  for (const world of [w, twin]) {
    for (const k of sizes.reverse()) world.applyImpulse(world.resolveBody("crâte"), v(k, k / 3), v(k, 1, 0.2));
    run(world, 20);
  }
  expect(twin.toBytes()).toEqual(w.toBytes());
});

test("bad input is refused by name", () => {
  const w = floored();
  expect(() => new PhysicsWorld3D({ tickRate: 59.5 })).toThrow("tickRate must be an integer");
  expect(() => w.addBody({ shape: ball, position: v(0, NaN) })).toThrow("position.y must be a number");
  expect(() => w.addBody({ shape: { ...ball, radius: 0 } })).toThrow("shape.radius must be a number");
  expect(() => w.addBody({ shape: { ...cube, halfExtents: v(1, 0, 1) } })).toThrow(
    "shape.halfExtents.y must be a number",
  );
  expect(() => w.addBody({ shape: { type: "capsule", radius: 1, halfHeight: NaN } })).toThrow(
    "shape.halfHeight must be a number",
  );
  const field = { type: "heightfield", columns: 2, rows: 2, heights: [0, 0, 0, 0], cellSize: 0 } as const;
  expect(() => w.addBody({ type: "static", shape: field })).toThrow("shape.cellSize must be a number");
  expect(() => w.addBody({ shape: ball, layer: 0.5 })).toThrow("layer must be an integer");
  expect(() => w.applyImpulse(1, v(NaN, 0))).toThrow("impulse.x must be a number");
  expect(() => w.readPoses(1 as never)).toThrow("the bodies must be an array of handles");
  expect(() => w.getBody("crate" as never)).toThrow('"crate" is not a handle; resolveBody gives');
  expect(() => w.raycast(v(0, 5), v(0, -1), 9, { ignoreIds: [1 as never] })).toThrow("an array of ids, which are text");
  expect(() => w.getBody(2)).toThrow("no body has the handle 2");
  expect(() => PhysicsWorld3D.fromBytes(w.toBytes().subarray(0, 60))).toThrow("the fault is in the bodies");
});
