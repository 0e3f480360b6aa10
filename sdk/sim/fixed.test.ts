import { expect, test } from "vitest";
import { Stream } from "../../conformance/testing/stream.ts";
import { createMath } from "./fixed.ts";

const MAX = Number.MAX_SAFE_INTEGER;
const SCALES = [1, 7, 360, 1000, 65536, 1e6, 1e9];
const WITHIN = "within ±9007199254740991";

/** Draws every length of integer up to so many bits, with either sign. */
function anySize(stream: Stream, bits: number): number {
  return Math.trunc(stream.within(2 ** (stream.word() % (bits + 1)) - 1)) + 0;
}

function outcome(call: () => unknown): unknown {
  try {
    return call();
  } catch (error) {
    return error instanceof RangeError ? error.message : error;
  }
}

function exactRoot(square: bigint): bigint {
  let root = 0n;
  for (let bit = 1n << 56n; bit > 0n; bit >>= 1n) if ((root + bit) ** 2n <= square) root += bit;
  return root;
}

test.each(SCALES)("arithmetic at scale %d is exact, or overflows", (scale) => {
  const m = createMath(scale);
  const stream = new Stream(scale);
  let overflows = 0;
  for (let i = 0; i < 1000; i++) {
    const drawn = [0, 0, 0, 0].map(() => anySize(stream, 53));
    const [a, b, c, d] = drawn;
    const [A, B, C, D, S] = [...drawn, scale].map(BigInt);
    const [u, v, size] = [{ x: a, y: b }, { x: c, y: d }, Math.abs(a)];
    const apart = (A - C) ** 2n + (B - D) ** 2n;
    for (const [name, args, exact] of [
      ["add", [a, b], A + B],
      ["sub", [a, b], A - B],
      ["mul", [a, b], (A * B) / S],
      ["div", [a, b || 1], (A * S) / (B || 1n)],
      ["sqrt", [size], exactRoot(BigInt(size) * S)],
      ["integerSqrt", [size], exactRoot(BigInt(size))],
      ["hypot", [a, b], exactRoot(A * A + B * B)],
      ["vec2Length", [u], exactRoot(A * A + B * B)],
      ["vec2Distance", [u, v], exactRoot(apart)],
      ["vec2DistanceSq", [u, v], apart / S],
      ["vec2Dot", [u, v], (A * C + B * D) / S],
      ["vec2Cross", [u, v], (A * D - B * C) / S],
    ] as const) {
      const fits = exact <= MAX && exact >= -MAX;
      if (!fits) overflows++;
      const want = fits ? Number(exact) : `math.${name}: overflow; the result must be ${WITHIN}`;
      const got = outcome(() => m[name](...args));
      if (!Object.is(got, want)) expect(got, `${name} of ${drawn}`).toBe(want);
    }
  }
  expect(overflows).toBeGreaterThan(0);
});

test("integerSqrt steps at each square, up to 2^53 - 1", () => {
  const { integerSqrt } = createMath();
  const last = 94906265;
  const wrong = [];
  for (let n = last; n > 0; n -= 1 + Math.floor((last - n) / 5000)) {
    if (integerSqrt(n * n - 1) !== n - 1 || integerSqrt(n * n) !== n) wrong.push(n);
  }
  expect(wrong).toEqual([]);
  expect(integerSqrt(MAX)).toBe(last);
});

test.each(SCALES)("angles at scale %d are within one unit", (scale) => {
  const m = createMath(scale);
  const stream = new Stream(scale + 1);
  for (let i = 0; i < (scale > 65536 ? 0 : scale) + 5000; i++) {
    const turns = i < scale && scale <= 65536 ? i : anySize(stream, 53);
    let v = { x: anySize(stream, 40), y: anySize(stream, 40) };
    // Half a unit is the rounding's own.
    const near = (name: string, got: number, want: number) => {
      if (Math.abs(got - want) <= 0.6 && Number.isInteger(got) && !Object.is(got, -0)) return;
      expect.fail(`${name} of ${turns} and ${v.x}, ${v.y} is ${got}, want ${want}`);
    };
    const radians = (2 * Math.PI * (turns % scale)) / scale;
    const [sin, cos] = [Math.sin(radians), Math.cos(radians)];
    near("sin", m.sin(turns), scale * sin);
    near("cos", m.cos(turns), scale * cos);
    const [from, turned] = [m.vec2FromAngleTurns(turns, v.x), m.vec2Rotate(v, turns)];
    near("vec2FromAngleTurns.x", from.x, v.x * cos);
    near("vec2FromAngleTurns.y", from.y, v.x * sin);
    near("vec2Rotate.x", turned.x, v.x * cos - v.y * sin);
    near("vec2Rotate.y", turned.y, v.x * sin + v.y * cos);

    v = { x: anySize(stream, 53), y: anySize(stream, 53) };
    if (i % 2 === 0) v = m.vec2FromAngleTurns(turns, v.x);
    const [unit, length] = [m.vec2Normalize(v), Math.max(1, Math.hypot(v.x, v.y))];
    near("vec2Normalize.x", unit.x, (scale * v.x) / length);
    near("vec2Normalize.y", unit.y, (scale * v.y) / length);
    const want = (scale * Math.atan2(v.y, v.x)) / (2 * Math.PI);
    for (const [name, low] of [
      ["atan2", 0],
      ["atan2Signed", -scale / 2],
    ] as const) {
      const got = m[name](v.y, v.x);
      if (got < low || got >= low + scale) expect.fail(`${name} of ${v.x}, ${v.y} is out of range: ${got}`);
      near(name, got, want + scale * Math.round((got - want) / scale));
    }
  }
});

test("the edges of each range", () => {
  const m = createMath();
  expect(m.fixedScale).toBe(1000);
  expect([m.atan2(0, 0), m.atan2(0, -1), m.atan2(-1, 0), m.atan2(-1, MAX)]).toEqual([0, 500, 750, 0]);
  expect([m.atan2Signed(0, -1), m.atan2Signed(-1, 0), m.atan2Signed(1, -MAX)]).toEqual([-500, -250, -500]);
  expect([m.angleDeltaTurns(900, 100), m.angleDeltaTurns(100, 900)]).toEqual([200, -200]);
  expect([m.angleDeltaTurns(0, 500), m.angleDeltaTurns(-MAX, MAX)]).toEqual([-500, -18]);
  expect([0.0625, -0.0625, 1.2, -0.0001].map(m.fromNumber)).toEqual([63, -63, 1200, 0]);
  expect(m.toNumber(-1250)).toBe(-1.25);
  expect(m.vec2Normalize({ x: 0, y: -0 })).toEqual({ x: 0, y: 0 });
  expect(m.vec2Perp({ x: 3, y: 0 })).toEqual({ x: 0, y: 3 });
  expect(m.vec2Rotate({ x: MAX, y: 4 }, 250)).toEqual({ x: -4, y: MAX });
  expect([m.mul(MAX, 1000), m.mul(-1, 1), m.sqrt(-0)]).toEqual([MAX, 0, 0]);
});

test("what is no safe integer is refused by name", () => {
  const m = createMath();
  for (const bad of [0.5, Number.NaN, Number.POSITIVE_INFINITY, MAX + 1]) {
    const rule = `is ${bad}; it must be an integer ${WITHIN}`;
    expect(outcome(() => m.integerSqrt(bad))).toBe(`math.integerSqrt: value ${rule}`);
    expect(outcome(() => m.vec2Dot({ x: 1, y: 1 }, { x: 1, y: bad }))).toBe(`math.vec2Dot: b.y ${rule}`);
  }
  expect(outcome(() => m.mul(1, "2"))).toBe(`math.mul: b is not a number; it must be an integer ${WITHIN}`);
  expect(outcome(() => m.integerSqrt(-1))).toBe("math.integerSqrt: value is -1; it must not be negative");
  expect(outcome(() => m.sqrt(-1))).toBe("math.sqrt: value is -1; it must not be negative");
  expect(outcome(() => m.div(1, 0))).toBe("math.div: b is 0; it must not be 0");
  expect(outcome(() => m.fromNumber(Number.NaN))).toBe("math.fromNumber: number must be finite");
  expect(outcome(() => createMath(0))).toBe("fixedScale is 0; it must be an integer from 1 to 1000000000");
  for (const [name, ...args] of [
    ["add", MAX, 1],
    ["hypot", MAX, MAX],
    ["vec2Rotate", { x: MAX, y: MAX }, 125],
    ["fromNumber", 1e13],
  ]) {
    expect(outcome(() => m[name](...args))).toBe(`math.${name}: overflow; the result must be ${WITHIN}`);
  }
});
