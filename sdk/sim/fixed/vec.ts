import { ONE, ratio, result, scaled, signed, times } from "./wide.ts";

/** A point or a direction, in fixed-point values. */
export interface Vec2 {
  x: number;
  y: number;
}

export function normalized(v: Readonly<Vec2>, scale: number): Vec2 {
  const x = Math.abs(v.x);
  const y = Math.abs(v.y);
  if (x === 0 && y === 0) return { x: 0, y: 0 };
  const tangent = ratio(Math.min(x, y), Math.max(x, y));
  // Newton's method for 1/√(1 + tangent²). It comes from below, so it stays a fraction.
  const square = ONE + times(tangent, tangent);
  let long = (ONE / 4) * 3;
  for (let i = 0; i < 6; i++) {
    long = Math.min(ONE, Math.floor(times(3 * ONE - times(square, times(long, long)), long) / 2));
  }
  const short = times(long, tangent);
  return {
    x: signed(times(scale, x >= y ? long : short), v.x < 0),
    y: signed(times(scale, x >= y ? short : long), v.y < 0),
  };
}

/** a × cos + b × sin. Spare bits, where there is room, keep the two products' roundings from adding up. */
export function mixed(a: number, b: number, cos: number, sin: number): number {
  const spare = Math.max(Math.abs(a), Math.abs(b)) < 8796093022208 ? 256 : 1;
  const sum = result("vec2Rotate", scaled(a * spare, cos) + scaled(b * spare, sin));
  return signed(Math.floor((Math.abs(sum) + (spare >> 1)) / spare), sum < 0);
}
