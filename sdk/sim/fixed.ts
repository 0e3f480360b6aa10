// Fixed-point maths on integers, to the same bits as Go's sim/fixed.

import { centred, heading, wave, wrapped } from "./fixed/angle.ts";
import { mixed, normalized, type Vec2 } from "./fixed/vec.ts";
import { MAX, over, result, root, scaled, signed } from "./fixed/wide.ts";

export type { Vec2 };

/**
 * A value `v` stands for `v / fixedScale`. An angle is in turns, so `fixedScale` is one revolution, from +x toward +y.
 * Every argument and result is a safe integer, and anything else throws a `RangeError` that names it.
 */
export interface FixedMath {
  /** The value that stands for 1, and for one turn. */
  readonly fixedScale: number;
  /** The value nearest to an ordinary number. A half goes away from zero. */
  fromNumber(number: number): number;
  /** The ordinary number that a value stands for. */
  toNumber(value: number): number;
  add(a: number, b: number): number;
  sub(a: number, b: number): number;
  /** Cuts toward zero. */
  mul(a: number, b: number): number;
  /** Cuts toward zero. */
  div(a: number, b: number): number;
  /** The fixed-point square root, rounded down. */
  sqrt(value: number): number;
  /** The square root of a plain integer, rounded down. It knows no scale. */
  integerSqrt(value: number): number;
  /** The length of (dx, dy), rounded down. */
  hypot(dx: number, dy: number): number;
  sin(turns: number): number;
  cos(turns: number): number;
  /** In `[0, fixedScale)`. The angle of (0, 0) is 0. */
  atan2(dy: number, dx: number): number;
  /** In `[-fixedScale / 2, fixedScale / 2)`. */
  atan2Signed(dy: number, dx: number): number;
  /** The shortest turn from one angle to another, in the range of `atan2Signed`. */
  angleDeltaTurns(from: number, to: number): number;
  /** The vector with this angle and length. */
  vec2FromAngleTurns(turns: number, speed: number): Vec2;
  /** Rounds down. */
  vec2Length(v: Readonly<Vec2>): number;
  /** Rounds down. */
  vec2Distance(a: Readonly<Vec2>, b: Readonly<Vec2>): number;
  /** The fixed-point square of the distance, rounded down. Compare it with `mul(r, r)`. */
  vec2DistanceSq(a: Readonly<Vec2>, b: Readonly<Vec2>): number;
  /** `v` at length 1, however short it is. The zero vector stays as it is. */
  vec2Normalize(v: Readonly<Vec2>): Vec2;
  vec2Rotate(v: Readonly<Vec2>, turns: number): Vec2;
  /** `v` after a quarter turn. */
  vec2Perp(v: Readonly<Vec2>): Vec2;
  /** Cuts toward zero. */
  vec2Dot(a: Readonly<Vec2>, b: Readonly<Vec2>): number;
  /** Positive when `b` is to the left of `a`. Cuts toward zero. */
  vec2Cross(a: Readonly<Vec2>, b: Readonly<Vec2>): number;
}

const MAX_SCALE = 1_000_000_000;

/** Makes what a room has as `ctx.math`. */
export function createMath(fixedScale = 1000): FixedMath {
  const scale = fixedScale;
  if (!Number.isInteger(scale) || scale < 1 || scale > MAX_SCALE) {
    throw new RangeError(`fixedScale is ${shown(scale)}; it must be an integer from 1 to ${MAX_SCALE}`);
  }
  return Object.freeze<FixedMath>({
    fixedScale,
    fromNumber(number) {
      if (!Number.isFinite(number)) throw new RangeError("math.fromNumber: number must be finite");
      return result("fromNumber", signed(Math.round(Math.abs(number * scale)), number < 0));
    },
    toNumber: (value) => argument("toNumber", "value", value) / scale + 0,
    add: (a, b) => result("add", argument("add", "a", a) + argument("add", "b", b)),
    sub: (a, b) => result("sub", argument("sub", "a", a) - argument("sub", "b", b)),
    mul: (a, b) => over("mul", argument("mul", "a", a), argument("mul", "b", b), 0, 0, scale),
    div(a, b) {
      argument("div", "a", a);
      if (argument("div", "b", b) === 0) refuse("div", "b", b, "not be 0");
      return over("div", a, scale, 0, 0, b);
    },
    sqrt: (value) => root("sqrt", notNegative("sqrt", value), scale, 0),
    integerSqrt: (value) => root("integerSqrt", notNegative("integerSqrt", value), 1, 0),
    hypot: (dx, dy) => root("hypot", argument("hypot", "dx", dx), dx, argument("hypot", "dy", dy)),
    sin: (turns) => scaled(scale, wave(argument("sin", "turns", turns), 0, scale)),
    cos: (turns) => scaled(scale, wave(argument("cos", "turns", turns), 1, scale)),
    atan2: (dy, dx) => heading(argument("atan2", "dy", dy), argument("atan2", "dx", dx), scale),
    atan2Signed: (dy, dx) =>
      centred(heading(argument("atan2Signed", "dy", dy), argument("atan2Signed", "dx", dx), scale), scale),
    angleDeltaTurns(from, to) {
      const start = argument("angleDeltaTurns", "from", from) % scale;
      return centred(wrapped((argument("angleDeltaTurns", "to", to) % scale) - start, scale), scale);
    },
    vec2FromAngleTurns(turns, speed) {
      argument("vec2FromAngleTurns", "turns", turns);
      argument("vec2FromAngleTurns", "speed", speed);
      return { x: scaled(speed, wave(turns, 1, scale)), y: scaled(speed, wave(turns, 0, scale)) };
    },
    vec2Length(v) {
      checkOne("vec2Length", v);
      return root("vec2Length", v.x, v.x, v.y);
    },
    // A difference too large to be exact overflows either result anyway.
    vec2Distance(a, b) {
      checkTwo("vec2Distance", a, b);
      return root("vec2Distance", a.x - b.x, a.x - b.x, a.y - b.y);
    },
    vec2DistanceSq(a, b) {
      checkTwo("vec2DistanceSq", a, b);
      return over("vec2DistanceSq", a.x - b.x, a.x - b.x, a.y - b.y, a.y - b.y, scale);
    },
    vec2Normalize(v) {
      checkOne("vec2Normalize", v);
      return normalized(v, scale);
    },
    vec2Rotate(v, turns) {
      checkOne("vec2Rotate", v);
      const sin = wave(argument("vec2Rotate", "turns", turns), 0, scale);
      const cos = wave(turns, 1, scale);
      return { x: mixed(v.x, -v.y, cos, sin), y: mixed(v.y, v.x, cos, sin) };
    },
    vec2Perp(v) {
      checkOne("vec2Perp", v);
      return { x: 0 - v.y, y: v.x + 0 };
    },
    vec2Dot(a, b) {
      checkTwo("vec2Dot", a, b);
      return over("vec2Dot", a.x, b.x, a.y, b.y, scale);
    },
    vec2Cross(a, b) {
      checkTwo("vec2Cross", a, b);
      return over("vec2Cross", a.x, b.y, -a.y, b.x, scale);
    },
  });
}

function shown(value: unknown): string {
  return typeof value === "number" ? String(value) : "not a number";
}

function refuse(call: string, name: string, value: unknown, rule: string): never {
  throw new RangeError(`math.${call}: ${name} is ${shown(value)}; it must ${rule}`);
}

function argument(call: string, name: string, value: number): number {
  return Number.isSafeInteger(value) ? value : refuse(call, name, value, `be an integer within ±${MAX}`);
}

function notNegative(call: string, value: number): number {
  return argument(call, "value", value) < 0 ? refuse(call, "value", value, "not be negative") : value;
}

function checkOne(call: string, v: Readonly<Vec2>): void {
  argument(call, "v.x", v?.x);
  argument(call, "v.y", v.y);
}

function checkTwo(call: string, a: Readonly<Vec2>, b: Readonly<Vec2>): void {
  argument(call, "a.x", a?.x);
  argument(call, "a.y", a.y);
  argument(call, "b.x", b?.x);
  argument(call, "b.y", b.y);
}
