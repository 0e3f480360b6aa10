import { describe, expect, test } from "vitest";
import { Stream } from "../../../conformance/testing/stream.ts";
import {
  movingPlatformAt,
  runDeterministicMovementCrowdSimulation as runCrowd,
  stepDeterministicKcc2D as step,
  stepDeterministicKcc3D as step3D,
  stepDeterministicFpsAim as stepAim,
  stepDeterministicTopDownMover as stepTopDown,
} from "../../movers/index.ts";
import { AT_REST, FLAT, playScenes } from "./testing/scenes.ts";

describe("scenes in 2D", () => playScenes("2d", AT_REST, step));

const BOUNDS = { minX: 0, maxX: 256, minY: 0, maxY: 256 };
const STILL = { x: 10, y: 10, vx: 0, vy: 0 };
const LEVEL = { yaw: 0, pitch: 0, originX: 0, originY: 0, recoil: 0 };
const FERRY = { id: "ferry", minX: -200, maxX: 0, y: 8, dxPerFrame: 9, dyPerFrame: 1, travelFrames: 30, waitFrames: 2 };

test.each([
  [-1000, -61],
  [-59, 89],
  [91, 91],
  [93, 199],
  [201, 1000],
])("a body stays from %d to %d, between its walls, at any speed", (low, high) => {
  const slopes = [{ id: "over", minX: 70, maxX: 120, baseY: 0, risePerUnit: 1 }];
  const world = { ...FLAT, minX: -1000, maxX: 1000, walls: [90, -60, 200, 92], slopes, movingPlatforms: [FERRY] };
  const stream = new Stream(high);
  let body = { ...AT_REST, x: low, y: 100 };
  let deep = { ...body, z: 0, vz: 0 };
  for (let frame = 0; frame < 5000; frame++) {
    const moveX = Math.trunc(stream.within(2 ** (stream.word() % 53)));
    body = step(body, { moveX, jumpPressed: stream.word() % 9 === 0 }, world, frame).body;
    if (body.x < low || body.x > high) expect.fail(`frame ${frame}: x is ${body.x}`);
    deep = step3D(deep, { moveX: moveX / 3, moveZ: 0, jumpPressed: frame % 9 === 0 }, world, { frame }).body;
    if (deep.x < low || deep.x > high) expect.fail(`frame ${frame}: in 3D, x is ${deep.x}`);
  }
});

test("a platform can be drawn between two frames", () => {
  expect(movingPlatformAt(FERRY, 0.5)).toEqual({ id: "ferry", minX: -195.5, maxX: 4.5, y: 8.5 });
  expect([30, 32, 33, 62, 64, 65, -3].map((frame) => movingPlatformAt(FERRY, frame).y)).toEqual([
    38, 38, 37, 8, 8, 9, 9,
  ]);
});

test("the top-down mover", () => {
  const result = (x, y, vx, vy, slid = false) => ({ body: { x, y, vx, vy }, slid, navSteered: slid });
  const moving = { x: 50, y: 50, vx: 9, vy: -9 };
  expect(stepTopDown(STILL, { dx: 2, dy: -1 }, BOUNDS)).toEqual(result(12, 9, 2, -1));
  expect(stepTopDown(moving, { dx: 0, dy: 0 }, BOUNDS)).toEqual(result(56, 44, 6, -6));
  expect(stepTopDown({ ...STILL, vx: -1 }, { dx: -0, dy: 0, navDx: -0 }, BOUNDS)).toEqual(result(10, 10, 0, 0));
  expect(stepTopDown({ ...STILL, x: 255 }, { dx: 2, dy: 1, navDy: 3 }, BOUNDS)).toEqual(result(256, 14, 0, 4, true));
  expect(stepTopDown(moving, { dx: 0, dy: 0 }, BOUNDS, { frictionPercent: 0 })).toEqual(result(59, 41, 9, -9));
});

test("the aim step", () => {
  const fire = { yawDelta: 2, pitchDelta: -1, fire: true };
  const idle = { yawDelta: 0, pitchDelta: 0 };
  const aim = (yaw, pitch, recoil, originX = 0) => ({ yaw, pitch, recoil, originX, originY: 0 });
  expect(stepAim(LEVEL, fire, 1234, 0)).toEqual(aim(7, -3, 5));
  expect(stepAim(aim(7, -3, 5, 1.5), idle, 1234, 1)).toEqual(aim(11, -5, 4, 1.5));
  expect(stepAim(LEVEL, { yawDelta: -721, pitchDelta: 200 }, 0, 0)).toEqual(aim(359, 89, 0));
  expect(stepAim(aim(359, 0, 0), { yawDelta: 1, pitchDelta: -200 }, 0, 0)).toEqual(aim(0, -89, 0));
  expect(stepAim(LEVEL, fire, 1234, 0, { maxRecoil: 0 })).toEqual(aim(2, -1, 0));
  expect(stepAim(aim(0, 0, 5), idle, 0, 0, { recoilDecay: 3 })).toEqual(aim(2, -1, 2));
  for (const seed of [-1, -1234, Number.MAX_SAFE_INTEGER, Number.MIN_SAFE_INTEGER]) {
    const exact = (((BigInt(seed) * 31n - 17n) % 5n) + 5n) % 5n;
    expect(stepAim(LEVEL, fire, seed, -1).recoil).toBe(Number(exact) + 1);
  }
});

test("the crowd is the same after any restore", () => {
  const first = runCrowd(10, 200, 7);
  expect(first).toMatchObject({ players: 10, frames: 200, humanInputSlots: 3, botInputSlots: 7 });
  expect(first.predictionCorrections).toBeGreaterThan(0);
  for (const restore of [0, 77, 200]) {
    expect(runCrowd(10, 200, 7, restore)).toMatchObject({ checksum: first.checksum, rollbackEquivalent: true });
  }
  expect(runCrowd(10, 200, 8).checksum).not.toBe(first.checksum);
});

test.each([
  ["KCC input.moveX must be an integer, got 0.5", () => step(AT_REST, { moveX: 0.5 }, FLAT, 0)],
  ["KCC input.moveX must be an integer, got undefined", () => step(AT_REST, {}, FLAT, 0)],
  ["KCC body.y must be an integer, got NaN", () => step({ ...AT_REST, y: Number.NaN }, { moveX: 0 }, FLAT, 0)],
  ['KCC frame must be an integer, got "1"', () => step(AT_REST, { moveX: 0 }, FLAT, "1")],
  [
    "KCC jump.impulse must be an integer, got 0.35",
    () => step(AT_REST, { moveX: 0 }, FLAT, 0, { jump: { impulse: 0.35 } }),
  ],
  ['KCC options has no "gravty"; did you mean "gravity"?', () => step(AT_REST, { moveX: 0 }, FLAT, 0, { gravty: 2 })],
  ["top-down input.dx must be an integer, got 0.5", () => stepTopDown(STILL, { dx: 0.5, dy: 0 }, BOUNDS)],
  ["top-down input.dy must be an integer, got 0.5", () => stepTopDown(STILL, { dx: 0, dy: 0.5 }, BOUNDS)],
  [
    "top-down input.navDx must be an integer, got NaN",
    () => stepTopDown(STILL, { dx: 0, dy: 0, navDx: Number.NaN }, BOUNDS),
  ],
  [
    "top-down frictionPercent must be an integer from 0 to 100, got 101",
    () => stepTopDown(STILL, { dx: 0, dy: 0 }, BOUNDS, { frictionPercent: 101 }),
  ],
  [
    "top-down bounds.maxX must be at least minX, got -1",
    () => stepTopDown(STILL, { dx: 0, dy: 0 }, { ...BOUNDS, maxX: -1 }),
  ],
  ["aim input.yawDelta must be an integer, got 0.5", () => stepAim(LEVEL, { yawDelta: 0.5, pitchDelta: 0 }, 0, 0)],
  ["aim input.pitchDelta must be an integer, got 0.5", () => stepAim(LEVEL, { yawDelta: 0, pitchDelta: 0.5 }, 0, 0)],
  [
    "aim maxRecoil must be an integer from 0 to 360, got -1",
    () => stepAim(LEVEL, { yawDelta: 0, pitchDelta: 0 }, 0, 0, { maxRecoil: -1 }),
  ],
  ["crowd restoreFrame must be an integer from 0 to 10, got 11", () => runCrowd(1, 10, 0, 11)],
])("%s", (message, call) => expect(call).toThrow(new RangeError(message)));
