import { EXP_RANGE, scaledExp } from "./exp.ts";
import { exponent, oddly, scale } from "./float.ts";
import { WIDE_THIRD, wideLog } from "./log.ts";
import { add, multiply, product, widen } from "./wide.ts";

/** x^y, within 1 ulp, and exact when a double can hold it. `pow(x, 2)` is `x * x`. */
export function pow(x: number, y: number): number {
  if (y === 0) return 1;
  if (y === 2) return x * x;
  const whole = y === Math.floor(y);
  if (Number.isNaN(x) || Number.isNaN(y) || (x < 0 && Number.isFinite(x) && !whole)) return NaN;
  const size = positivePow(Math.abs(x), y);
  const half = y * 0.5;
  return whole && half !== Math.floor(half) ? oddly(x, size) : size;
}

function positivePow(x: number, y: number): number {
  if (x === 1) return Number.isFinite(y) ? 1 : NaN;
  if (y === 0.5) return Math.sqrt(x);
  if (x !== 0 && Number.isFinite(x)) {
    const log = wideLog(widen(x));
    if (Math.abs(y * log.hi) < EXP_RANGE) return scaledExp(multiply(log, widen(y)), 0);
  }
  return x > 1 === y > 0 ? Infinity : 0;
}

/** The cube root of x, within 1 ulp, and exact for a cube. */
export function cbrt(x: number): number {
  if (x === 0 || !Number.isFinite(x)) return x;
  return oddly(x, scaledExp(multiply(wideLog(widen(Math.abs(x))), WIDE_THIRD), 0));
}

/**
 * The square root of the sum of the arguments' squares, within 1 ulp, and exact when a double can hold it. No square
 * overflows on the way. An infinite argument gives Infinity, even beside a NaN.
 */
export function hypot(...sides: number[]): number {
  let longest = 0;
  for (const side of sides) {
    if (Math.abs(side) === Infinity) return Infinity;
    longest = Math.max(longest, Math.abs(side));
  }
  if (!(longest > 0)) return longest;
  const k = exponent(longest);
  let squares = widen(0);
  for (const side of sides) {
    const scaled = scale(side, -k);
    squares = add(squares, product(scaled, scaled));
  }
  // One step of Newton's method takes in the digits that the square root did not see.
  const root = Math.sqrt(squares.hi);
  return scale(root + add(squares, product(root, -root)).hi / (root + root), k);
}
