import { expect, test } from "vitest";
import { PRESET_MAX_DT_S, resolveTopdownParams, stepTopdown, TOPDOWN_DEFAULTS } from "./index.ts";
import { cleanInput, createPreset } from "./preset.ts";

const NEUTRAL = { moveX: 0, moveY: 0, moveZ: 0, yaw: 0, pitch: 0, buttons: 0 };

test("what is missing or not a finite number reads 0", () => {
  expect(cleanInput({})).toEqual(NEUTRAL);
  for (const bad of [NaN, Infinity, -Infinity, -0, "1", true, null, undefined, {}, [1], 1n]) {
    const input = Object.fromEntries(Object.keys(NEUTRAL).map((key) => [key, bad]));
    expect(cleanInput(input), String(bad)).toEqual(NEUTRAL);
  }
});

test("a double is rounded to float32, and one too big for it is held like any large value", () => {
  expect(cleanInput({ moveX: 0.1, moveY: -1e-300 })).toEqual({ ...NEUTRAL, moveX: Math.fround(0.1) });
  const { yaw } = cleanInput({ yaw: 3.4028234663852886e38 });
  expect(cleanInput({ moveX: 1e300, moveY: -1e300, yaw: 1e300, pitch: 1e300 })).toEqual({
    ...NEUTRAL,
    moveX: 1,
    moveY: -1,
    yaw,
    pitch: Math.fround(Math.PI / 2),
  });
});

test("yaw wraps, and buttons keep their low 24 bits", () => {
  expect(cleanInput({ yaw: 2 * Math.PI + 1 }).yaw).toBeCloseTo(1, 6);
  expect(cleanInput({ buttons: 2 ** 24 + 5.5 }).buttons).toBe(5);
});

test("parameters left out take their defaults", () => {
  expect(TOPDOWN_DEFAULTS).toEqual({ speed: 6, arena: 20 });
  expect(resolveTopdownParams()).toEqual({ speed: 6, arena: 20 });
  expect(resolveTopdownParams({ speed: 0, arena: undefined })).toEqual({ speed: 0, arena: 20 });
  expect(resolveTopdownParams({ speed: 1000, arena: 1e6 })).toEqual({ speed: 1000, arena: 1e6 });
});

test.each([
  [{ speed: -1 }, 'parameter "speed" is -1; it must be from 0 to 1000'],
  [{ speed: 1000.5 }, 'parameter "speed" is 1000.5; it must be from 0 to 1000'],
  [{ speed: NaN }, 'parameter "speed" is NaN; it must be from 0 to 1000'],
  [{ speed: "6" }, 'parameter "speed" is "6"; it must be from 0 to 1000'],
  [{ speed: null }, 'parameter "speed" is null; it must be from 0 to 1000'],
  [{ arena: 0 }, 'parameter "arena" is 0; it must be above 0 and at most 1000000'],
  [{ sped: 6 }, 'unknown parameter "sped"; did you mean "speed"?'],
  [{ RAENA: 6 }, 'unknown parameter "RAENA"; did you mean "arena"?'],
  [{ sxxxd: 6 }, 'unknown parameter "sxxxd"; choose from speed, arena'],
  [{ zoom: 1, toString: 1 }, 'unknown parameter "toString"; choose from speed, arena'],
])("wrong parameters are refused by name, case %#", (params, message) => {
  expect(() => createPreset("topdown", params)).toThrow(new RangeError(`preset topdown: ${message}`));
});

test("an unknown preset is refused with a hint", () => {
  expect(() => createPreset("top-down", {})).toThrow('unknown preset "top-down"; did you mean "topdown"?');
});

test("a preset steps with its own parameters", () => {
  const preset = createPreset("topdown", { speed: 8, arena: 1 });
  const body = { x: 0, y: 0.75, z: 3, vx: 0, vy: 0, yaw: 0, cap: 1 };
  preset.step(body, { ...NEUTRAL, moveX: -0.5, moveY: 0.75, yaw: 2 }, 1 / 16);
  expect(body).toEqual({ x: -0.25, y: 1, z: 3, vx: -4, vy: 0, yaw: 2, cap: 1 });
  expect(preset.topSpeed).toBe(8);
});

test("a body without cap runs at full speed, and a diagonal is no faster", () => {
  const body = { x: 0, y: 0 };
  for (let i = 0; i < 30; i++) stepTopdown(body, { moveX: 1, moveY: 1 }, TOPDOWN_DEFAULTS, 1 / 30);
  expect(Math.hypot(body.x, body.y)).toBeCloseTo(6, 4);
});

test("a step lasts a tenth of a second at most", () => {
  const body = { x: 0, y: 0 };
  stepTopdown(body, { moveX: 1 }, TOPDOWN_DEFAULTS, 5);
  expect(PRESET_MAX_DT_S).toBe(0.1);
  expect(body.x).toBe(Math.fround(0.6));
});
