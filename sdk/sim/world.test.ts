import { expect, test } from "vitest";
import {
  createWorld,
  FIRSTPERSON_DEFAULTS,
  resolveVehicleParams,
  stepFirstperson,
  stepVehicle,
  WorldError,
} from "./index.ts";
import { createPreset } from "./preset.ts";

const FLOOR = [-9999, -9999, -64, 9999, 9999, 0];
const DOWN = { x: 0, y: 0, z: -1 };

test.each([
  [null, "it must be an object with boxes and ramps"],
  [{ boxes: new Array(1) }, "boxes[0] must be [minX"],
  [{ boxes: [new Array(6)] }, "boxes[0][0] (minX) is undefined; it must be a number"],
  [{ boxes: [[0, 0, 0, 1, NaN, 1]] }, "boxes[0][4] (maxY) is NaN; it must be a finite float32"],
  [{ boxes: [[0, 0, 0, 1, Infinity, 1]] }, "boxes[0][4] (maxY) is Infinity; it must be a finite float32"],
  [{ boxes: new Array(65537) }, "boxes has 65537 rows; it may have 65536"],
  [{ ramps: new Array(8193) }, "ramps has 8193 rows; it may have 8192"],
])("what JSON cannot hold is refused too, case %#", (spec, message) => {
  expect(() => createWorld(spec)).toThrow(WorldError);
  expect(() => createWorld(spec)).toThrow(message);
});

test("the largest world of like solids is built", () => {
  const world = createWorld({ boxes: Array(65536).fill(FLOOR), ramps: Array(8192).fill([...FLOOR, 0, -9, 0]) });
  expect(world.raycast({ x: 0, y: 0, z: 5 }, DOWN, 9)).toMatchObject({ dist: 5, solid: 0 });
});

test("neither its spec nor a result can change a world, and -0 is 0", () => {
  const box = [...FLOOR.slice(0, 5), -0];
  const world = createWorld({ boxes: [box] });
  box[5] = 3;
  world.raycast({ x: 0, y: 0, z: 5 }, DOWN, 9).normal.z = 7;
  expect(world.raycast({ x: 0, y: 0, z: 5 }, DOWN, 9)).toMatchObject({ dist: 5, normal: { z: 1 } });
  expect(world.hash).toBe(createWorld({ boxes: [FLOOR] }).hash);
  expect(createWorld(world)).toBe(world);
  expect(createWorld().hash).toBe(FIRSTPERSON_DEFAULTS.world);
});

test("a step needs only a position, and a built world", () => {
  const world = createWorld({ boxes: [FLOOR] });
  const [runner, car] = [
    { x: 0, y: 0, z: 0 },
    { x: 0, y: 0, z: 0 },
  ];
  for (let i = 0; i < 120; i++) {
    stepFirstperson(runner, { moveX: 1 }, FIRSTPERSON_DEFAULTS, 1 / 60, world);
    stepVehicle(car, { moveY: 1 }, resolveVehicleParams({ maxSpeed: 900 }), 1 / 60, world);
  }
  expect([runner, car]).toMatchObject([
    { vx: 250, mstate: 1 },
    { vx: 900, mstate: 1 },
  ]);
  expect(() => stepFirstperson(runner, {}, FIRSTPERSON_DEFAULTS, 1 / 60, { boxes: [FLOOR] })).toThrow("createWorld");
});

test("a preset gives a body's hull, and says whether it uses a world", () => {
  const ask = (name) => [createPreset(name).usesWorld, createPreset(name).hull({ duck: 0.5 })];
  expect(ask("topdown")).toEqual([false, undefined]);
  expect(ask("firstperson")).toEqual([true, { radius: 16, height: 63 }]);
  expect(ask("vehicle")).toEqual([true, { radius: 50, height: 36 }]);
});

test("a count must be whole", () => {
  expect(() => resolveVehicleParams({ substeps: 1.5 })).toThrow(
    '"substeps" is 1.5; it must be a whole number from 1 to 8',
  );
});
