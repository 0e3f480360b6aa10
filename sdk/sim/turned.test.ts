import { expect, test } from "vitest";
import { cleanInput, createPreset } from "./preset.ts";

test.each([
  [1, 0, 0, 1, 0],
  [0, 1, 0, 0, 1],
  [1, 0, Math.PI / 2, 0, 1],
  [0, 1, Math.PI / 2, -1, 0],
  [1, -1, Math.PI / 4, 1, 0],
  [0.5, 0, Math.PI, -0.5, 0],
])("a turned stick of %d forward and %d left, at a yaw of %d, moves to %d, %d", (moveX, moveY, yaw, x, y) => {
  const body = {
    x: 0,
    y: 0,
    z: 0,
    vx: 0,
    vy: 0,
    vz: 0,
    yaw: 0,
    pitch: 0,
    duck: 0,
    cap: 1,
    spin: 0,
    fuel: 0,
    mstate: 0,
  };
  createPreset("topdown", { speed: 10, turnStick: 1 }).in(undefined).step(body, cleanInput({ moveX, moveY, yaw }), 0.1);
  expect(body).toMatchObject({ x: expect.closeTo(x, 6), y: expect.closeTo(y, 6) });
});

test("a vehicle's stick does not turn, and the others' turns or does not", () => {
  expect(() => createPreset("vehicle", { turnStick: 1 })).toThrow('unknown parameter "turnStick"');
  expect(() => createPreset("topdown", { turnStick: 2 })).toThrow('parameter "turnStick" is 2');
});
