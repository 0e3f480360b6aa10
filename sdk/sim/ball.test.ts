import { describe, expect, test } from "vitest";
import { seeded } from "../testing/random.ts";
import {
  BALL_DEFAULTS,
  type Ball,
  type Car,
  createWorld,
  resolveBallParams,
  stepBall,
  stepVehicle,
  VEHICLE_DEFAULTS,
} from "./index.ts";

const [SIDE, TOP, THIN] = [800, 900, 0.25];
const OUT = SIDE + THIN;
const WALLS = [
  [-OUT, -OUT, -THIN, OUT, OUT, 0],
  [-OUT, -OUT, TOP, OUT, OUT, TOP + THIN],
  [-OUT, -OUT, 0, -SIDE, OUT, TOP],
  [SIDE, -OUT, 0, OUT, OUT, TOP],
  [-OUT, -OUT, 0, OUT, -SIDE, TOP],
  [-OUT, SIDE, 0, OUT, OUT, TOP],
];
/** A closed room with paper walls, a block, and ramps that make a crease and a gutter. */
const ARENA = createWorld({
  boxes: [...WALLS, [-500, -500, 0, -300, -300, 120]],
  ramps: [
    [500, -SIDE, 0, SIDE, SIDE, 200, 0, 0, 200],
    [-SIDE, 500, 0, SIDE, SIDE, 200, 1, 0, 200],
    [-SIDE, -200, 0, -500, 300, 150, 0, 0, 150],
  ],
});
const FLOOR = createWorld({ boxes: [[-1e5, -1e5, -10, 1e5, 1e5, 0]] });
const { radius: R, gravity: G } = BALL_DEFAULTS;

const ballAt = (fields: Partial<Ball>): Ball => ({ x: 0, y: 0, z: R, vx: 0, vy: 0, vz: 0, g: 0, ...fields });
const speed = (ball: Ball) => Math.hypot(ball.vx, ball.vy, ball.vz);
/** As the height that the ball could climb to. */
const energy = (ball: Ball) => ball.z + speed(ball) ** 2 / (2 * G);
const parked = (x: number, y: number): Car => ({ from: { x, y, z: 0 }, body: { x, y, z: 0, vx: 0, vy: 0, vz: 0 } });

/** Returns how many of the ticks changed the flight. */
function run(ball: Ball, ticks: number, world = FLOOR, cars: Car[] = []): number {
  let changes = 0;
  for (let tick = 1; tick <= ticks; tick++) {
    changes += Number(stepBall({ tick, dt: 1 / 60, world }, ball, BALL_DEFAULTS, cars).changed);
  }
  return changes;
}

test("a free flight is a parabola, and needs no launch", () => {
  const ball = ballAt({ z: 1000, vx: 300, vz: 100, g: G });
  expect(run(ball, 60)).toBe(0);
  expect(ball).toMatchObject({ x: expect.closeTo(300), z: expect.closeTo(775), vz: expect.closeTo(-550) });
});

test("a bounce keeps 0.6 of the speed into a wall and 0.85 of that along it", () => {
  const ball = ballAt({ x: -SIDE + R + 5, y: -600, z: 600, vx: -1000, vy: 200, g: G });
  expect(run(ball, 1, ARENA)).toBe(1);
  expect(ball).toMatchObject({ vx: expect.closeTo(600), vy: expect.closeTo(170) });
});

test("a ramp's edge is round: a ball that clears it is not touched", () => {
  const world = createWorld({ ramps: [[0, -500, 0, 200, 500, 200, 0, 0, 200]] });
  expect(run(ballAt({ x: 200 + 0.8 * R, z: 200 + 0.8 * R, vy: 100, g: G }), 2, world)).toBe(0);
});

test("a rolling ball is launched ten times a second, and not at all once it has stopped", () => {
  const ball = ballAt({ vx: 500 });
  expect(run(ball, 60)).toBe(10);
  expect(ball).toMatchObject({ z: expect.closeTo(R), vz: 0, g: 0 });
  run(ball, 240);
  expect(speed(ball)).toBe(0);
  expect(run(ball, 60)).toBe(0);
});

test("a ball does not stick to a slope, and falls off a ledge", () => {
  const slope = createWorld({ ramps: [[0, -500, 0, 4000, 500, 3000, 0, 0, 3000]] });
  const ball = ballAt({ x: 3000 - 0.6 * R, z: 2250 + 0.8 * R });
  run(ball, 60, slope);
  expect(speed(ball)).toBeGreaterThan(0.65 * 0.6 * G);
  const rolling = ballAt({ x: -400, y: -400, z: 120 + R, vx: 300 });
  run(rolling, 600, ARENA);
  expect(rolling.z).toBeCloseTo(R, 0);
});

test.each([20, 30, 60])("at %i Hz a hit is the same wherever in the tick it falls", (hz) => {
  const params = resolveBallParams({ gravity: 0 });
  const move = 2000 / hz;
  // The hull's top edge is 54 below the centre, so it touches from 72 away, along (0.8, 0, 0.6).
  const gained = 2000 * 0.8 * (1 + 0.6 + 0.2);
  for (const share of [0.05, 0.5, 0.95]) {
    const ball = ballAt({});
    const x = -50 - 72 - share * move;
    const car = { from: { x, y: 0, z: 0 }, body: { x: x + move, y: 0, z: 0, vx: 2000, vy: 0, vz: 0 } };
    const step = stepBall({ tick: 1, dt: 1 / hz, world: FLOOR }, ball, params, [parked(900, 0), car]);
    expect(step).toEqual({ changed: true, struckBy: [1] });
    expect(ball).toMatchObject({ vx: expect.closeTo(0.8 * gained, 1), vz: expect.closeTo(0.6 * gained, 1) });
  }
});

test("a car that crosses the ball within one tick still hits it", () => {
  const ball = ballAt({});
  const car = { from: { x: -200, y: 0, z: 0 }, body: { x: 200, y: 0, z: 0, vx: 2300, vy: 0, vz: 0 } };
  run(ball, 1, FLOOR, [car]);
  expect(ball.vx).toBeGreaterThan(2300);
});

test("a ball rests on a parked car's roof, and drops when the car has gone", () => {
  const ball = ballAt({ z: 400, g: G });
  run(ball, 600, FLOOR, [parked(0, 0)]);
  expect(ball).toMatchObject({ z: expect.closeTo(36 + R, 0), vz: 0, g: 0 });
  run(ball, 300);
  expect(ball).toMatchObject({ z: expect.closeTo(R, 0), vz: 0, g: 0 });
});

test("a bad parameter is refused by name", () => {
  expect(() => resolveBallParams({ restitution: 2 })).toThrow(
    /^ball: parameter "restitution" is 2; it must be from 0 to 1/,
  );
});

describe.each([30, 60])("fuzzed at %i Hz", (hz) => {
  const dt = 1 / hz;

  test.each([90, 6])("cars never drive a ball of radius %i out of the arena, into it or past its cap", (radius) => {
    const params = resolveBallParams({ radius });
    for (let seed = 0; seed < 3; seed++) {
      const random = seeded(seed);
      const ball = ballAt({ z: 300, g: G });
      const bodies = [0, 1, 2, 3].map((i) => ({ x: 100 * i, y: -200, z: 0, vx: 0, vy: 0, vz: 0, yaw: i, fuel: 1 }));
      let [hits, deepest, furthest, fastest] = [0, 0, 0, 0];
      for (let tick = 1; tick <= 4000; tick++) {
        const cars = bodies.map((body) => ({ body, from: { ...body } }));
        for (const body of bodies) {
          body.fuel = 1;
          if (random() < 0.1) body.yaw = Math.atan2(ball.y - body.y, ball.x - body.x);
          const input = { moveY: 1, buttons: (random() < 0.01 ? 1 : 0) | (random() < 0.7 ? 2 : 0) };
          // Jitter brings a tick no input, or several.
          for (let n = Math.floor(random() * 3); n > 0; n--) stepVehicle(body, input, VEHICLE_DEFAULTS, dt, ARENA);
        }
        hits += stepBall({ tick, dt, world: ARENA }, ball, params, cars).struckBy.length;
        deepest = Math.max(deepest, ARENA.sphereContacts(ball, radius)[0]?.depth ?? 0);
        furthest = Math.max(furthest, Math.abs(ball.x), Math.abs(ball.y), Math.abs(ball.z - TOP / 2) + SIDE - TOP / 2);
        fastest = Math.max(fastest, speed(ball));
      }
      expect(hits, `seed ${seed}`).toBeGreaterThan(20);
      expect(furthest, `seed ${seed}`).toBeLessThan(SIDE);
      expect(deepest, `seed ${seed}`).toBeLessThan(radius / 100);
      expect(fastest, `seed ${seed}`).toBeLessThan(params.maxSpeed + 0.1);
    }
  });

  test("among parked cars a ball gains no energy, and comes to rest", () => {
    for (let seed = 0; seed < 150; seed++) {
      const random = seeded(seed);
      const around = (reach: number) => (2 * random() - 1) * reach;
      const cars = Array.from({ length: 8 }, () => parked(around(750), around(750)));
      const { x, y } = cars[0].from;
      const throwing = seed % 2 ? 2000 : 30;
      const ball = ballAt({ x: 0.9 * x, y: 0.9 * y, z: 600, vx: around(throwing), vy: around(throwing), g: G });
      let [least, gain, quiet] = [energy(ball), 0, 0];
      for (let tick = 1; tick <= 40 * hz && quiet < hz; tick++) {
        const { changed } = stepBall({ tick, dt, world: ARENA }, ball, BALL_DEFAULTS, cars);
        quiet = changed || speed(ball) > 0 ? 0 : quiet + 1;
        gain = Math.max(gain, energy(ball) - least);
        least = Math.min(least, energy(ball));
      }
      expect(gain, `seed ${seed}`).toBeLessThan(R / 100);
      expect(quiet, `seed ${seed}: ${JSON.stringify(ball)}`).toBe(hz);
    }
  });
});
