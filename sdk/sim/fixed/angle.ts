import { MAX, ONE, ratio, signed, times } from "./wide.ts";

// Fractions: π/2, and the turns in a radian.
const HALF_PI = 442139859501778;
const PER_RADIAN = 44798133900177;

export function wrapped(turns: number, scale: number): number {
  const rest = turns % scale;
  return rest < 0 ? rest + scale : rest + 0;
}

export function centred(turns: number, scale: number): number {
  return 2 * turns >= scale ? turns - scale : turns;
}

/** The sine of an angle plus so many quarter turns, as a fraction. */
export function wave(turns: number, quarters: number, scale: number): number {
  const inQuarters = 4 * wrapped(turns, scale);
  const quadrant = Math.floor(inQuarters / scale) + quarters;
  let rest = inQuarters % scale;
  let cosine = (quadrant & 1) === 1;
  if (2 * rest > scale) {
    rest = scale - rest;
    cosine = !cosine;
  }
  // Taylor's series, from its last term. The angle is at most π/4.
  const x = times(HALF_PI, ratio(rest, scale));
  const square = times(x, x);
  let sum = ONE;
  for (let power = cosine ? 14 : 15; power > 1; power -= 2) {
    sum = ONE - Math.floor(times(square, sum) / (power * (power - 1)));
  }
  return signed(cosine ? sum : times(x, sum), (quadrant & 2) === 2);
}

export function heading(dy: number, dx: number, scale: number): number {
  if (dx === 0 && dy === 0) return 0;
  const x = Math.abs(dx);
  const y = Math.abs(dy);
  let angle = y > x ? ONE / 4 - octant(x, y) : octant(y, x);
  if (dx < 0) angle = ONE / 2 - angle;
  return wrapped(signed(times(scale, angle), dy < 0), scale);
}

/** The arctangent of short ÷ long, as a fraction of a turn. */
function octant(short: number, long: number): number {
  if (2 * short > long) {
    const by = 2 * long > MAX ? 2 : 1; // their sum must stay exact
    const less = Math.floor(short / by);
    const more = Math.floor(long / by);
    return ONE / 8 - octant(more - less, more + less);
  }
  // Gregory's series, from its last term. The tangent is at most 1/2.
  const tangent = ratio(short, long);
  const square = times(tangent, tangent);
  let sum = 0;
  for (let power = 33; power > 0; power -= 2) sum = Math.floor(ONE / power) - times(square, sum);
  return times(times(tangent, sum), PER_RADIAN);
}
